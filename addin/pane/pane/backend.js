// The server's API. docs/http-api.md describes it.

/** @import { Source, Work } from "../types.js" */

import { stored, store } from "./storage.js";

const STREAM = "application/x-ndjson";
const STOPPED = "Cellcite is not running. Start it with `cellcite serve`, then try again.";
const UNREACHABLE = "The Cellcite server cannot be reached. Check your connection, then try again.";

export class BackendError extends Error {
  /** @param {string} text @param {number} status 0 when no reply came. @param {string[]} missing */
  constructor(text, status, missing = []) {
    super(text);
    this.status = status;
    this.missing = missing;
  }
}

/** @param {Document} page */
function tokenIn(page) {
  return page.querySelector('meta[name="cellcite-token"]')?.getAttribute("content") ?? "";
}

export class Backend {
  /** A team's server puts no token in the page: each user types it once. */
  isTeam = !tokenIn(document);
  #token = tokenIn(document) || stored("token", "");

  get hasToken() {
    return Boolean(this.#token);
  }

  /** @param {string} token */
  useToken(token) {
    this.#token = token;
    store("token", token);
  }

  /** @param {string} route @param {object} [body] @param {Work} work @returns {Promise<any>} */
  async request(route, body, work = {}) {
    return this.#result(await this.#send(route, body, work), work);
  }

  /**
   * A request about a workbook.
   * @param {string} route
   * @param {Source} source
   * @param {object} fields
   * @param {Work} work
   */
  async about(route, source, fields = {}, work = {}) {
    const result = await this.#result(await this.#sendAbout(route, source, fields, work), work);
    source.parts.forEach((part, index) => (part.id = result.ids[index]));
    return result;
  }

  /**
   * The same for a route that gives a file.
   * @param {string} route
   * @param {Source} source
   * @param {object} fields
   * @param {Work} work
   */
  async file(route, source, fields, work = {}) {
    return (await this.#sendAbout(route, source, fields, { signal: work.signal })).blob();
  }

  /**
   * Sends ids where it can, then whatever the server says it lacks. Another worker may get that second
   * try and lack something else, so the third sends everything.
   * @param {string} route @param {Source} source @param {object} fields @param {Work} work
   */
  async #sendAbout(route, source, fields, work) {
    /** @type {string[]} */
    let missing = [];
    for (let attempt = 1; ; attempt++) {
      const sent = await Promise.all(
        source.parts.map((part) =>
          part.id && attempt < 3 && !missing.includes(part.id) ? part.id : part.content(),
        ),
      );
      const workbook = source.kind === "file" ? { file: sent[0] } : { sheets: sent };
      try {
        return await this.#send(route, { ...workbook, ...source.fields, ...fields }, work);
      } catch (error) {
        if (!(error instanceof BackendError) || !error.missing.length || attempt === 3) throw error;
        missing = error.missing;
      }
    }
  }

  /** @param {string} route @param {object | undefined} body @param {Work} work */
  async #send(route, body, work) {
    const text = body && JSON.stringify(body);
    const attempt = () =>
      this.#reach(`/api/${route}`, {
        method: body ? "POST" : "GET",
        body: text,
        signal: work.signal,
        headers: {
          Authorization: `Bearer ${this.#token}`,
          Accept: work.onStep ? STREAM : "application/json",
          "Content-Type": "application/json",
        },
      });
    let response = await attempt();
    if (response.status === 401 && !this.isTeam) {
      // The server was restarted, and its page has the new token.
      const page = await (await this.#reach("/", {})).text();
      this.#token = tokenIn(new DOMParser().parseFromString(page, "text/html"));
      response = await attempt();
    }
    if (response.ok) return response;
    const failure = await response.json().catch(() => ({ text: UNREACHABLE }));
    throw new BackendError(failure.text, response.status, failure.missing);
  }

  /** @param {string} url @param {RequestInit} options */
  #reach(url, options) {
    return fetch(url, options).catch((error) => this.#lost(error));
  }

  /** @param {unknown} error @returns {never} */
  #lost(error) {
    throw error instanceof TypeError ? new BackendError(this.isTeam ? UNREACHABLE : STOPPED, 0) : error;
  }

  /** @param {Response} response @param {Work} work */
  async #result(response, work) {
    const isStream = response.headers.get("Content-Type")?.startsWith(STREAM);
    const result = await (isStream ? lastLine(response, work) : response.json()).catch((error) =>
      this.#lost(error),
    );
    if (result.status === "error") throw new BackendError(result.text, response.status);
    return result;
  }
}

/**
 * Reports each step of a stream, and gives the result that ends it.
 * @param {Response} response
 * @param {Work} work
 */
async function lastLine(response, work) {
  const reader = /** @type {ReadableStream} */ (response.body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let pending = "";
  let result;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    for (const line of lines.filter(Boolean).map((text) => JSON.parse(text))) {
      if ("step" in line) work.onStep?.(line.step);
      else result = line;
    }
  }
  if (!result) throw new TypeError("The stream broke off.");
  return result;
}
