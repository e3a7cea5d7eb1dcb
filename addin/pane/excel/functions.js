// =CELLCITE.ASK(question, range). Calls are gathered, so that a range is read and sent once for them all.

/** @import { Answer, Plain, Snapshot, Source } from "../types.js" */
/** @import { Backend } from "../pane/backend.js" */

import { a1, parse } from "../pane/address.js";
import { choices } from "../pane/choices.js";
import { plain } from "./batch.js";
import { readExtent } from "./extent.js";
import { readSnapshot, readValues } from "./snapshot.js";

const MILLISECONDS_TO_GATHER = 100;
const QUESTIONS_A_BATCH = 200;
const SOURCES_LISTED = 20;

/**
 * @typedef {object} Call
 * @property {string} question
 * @property {string | undefined} address Of the range. An array typed into the formula has none.
 * @property {Plain[][]} values
 * @property {AbortSignal} cancelled
 * @property {(answer: Answer) => void} resolve
 * @property {(error: unknown) => void} reject
 */

/** @param {Backend} backend */
export function registerAsk(backend) {
  /** @type {Call[]} */
  let waiting = [];

  function flush() {
    /** @type {Map<string, Call[]>} */
    const byRange = new Map();
    for (const call of waiting.filter(({ cancelled }) => !cancelled.aborted)) {
      const key = call.address ?? JSON.stringify(call.values);
      if (!byRange.get(key)?.push(call)) byRange.set(key, [call]);
    }
    waiting = [];
    inOrder([...byRange.values()], backend);
  }

  /**
   * @param {Plain} question
   * @param {Plain[][]} values
   * @param {CustomFunctions.CancelableInvocation} invocation
   */
  async function ask(question, values, invocation) {
    const cancel = new AbortController();
    invocation.onCanceled = () => cancel.abort();
    const address = invocation.parameterAddresses?.[1] || undefined;
    /** @type {Answer} */
    const answer = await new Promise((resolve, reject) => {
      cancel.signal.addEventListener("abort", () => reject(cancel.signal.reason));
      const call = {
        question: String(question ?? ""),
        address,
        values,
        cancelled: cancel.signal,
        resolve,
        reject,
      };
      if (waiting.push(call) === 1) setTimeout(flush, MILLISECONDS_TO_GATHER);
    }).catch((error) => {
      throw new CustomFunctions.Error(
        CustomFunctions.ErrorCode.invalidValue,
        /** @type {Error} */ (plain(error)).message,
      );
    });
    if (answer.status === "answered") return spilled(answer, Boolean(address));
    const { notAvailable, invalidValue } = CustomFunctions.ErrorCode;
    throw new CustomFunctions.Error(answer.status === "unsure" ? notAvailable : invalidValue, answer.text);
  }

  CustomFunctions.associate("ASK", ask);
}

/**
 * One range after another, so that a full recalculation does not flood Excel.
 * @param {Call[][]} groups
 * @param {Backend} backend
 */
async function inOrder(groups, backend) {
  for (const calls of groups) {
    // A call that is never settled would show #BUSY! for good.
    await answerAll(calls, backend).catch((error) => calls.forEach((call) => call.reject(error)));
  }
}

/** @param {Call[]} calls All about one range. @param {Backend} backend */
async function answerAll(calls, backend) {
  if (!backend.hasToken) throw new Error("Open the Cellcite pane and enter your team’s token.");
  const stop = new AbortController();
  for (const { cancelled } of calls) {
    cancelled.addEventListener("abort", () => calls.every((call) => call.cancelled.aborted) && stop.abort());
  }
  const work = { signal: stop.signal };
  const [session, snapshot] = await Promise.all([
    backend.request("session", undefined, work),
    snapshotFor(calls[0]),
  ]);
  /** @type {Source} */
  const source = { kind: "sheets", parts: [{ content: () => snapshot }], fields: {} };
  for (let start = 0; start < calls.length; start += QUESTIONS_A_BATCH) {
    const batch = calls.slice(start, start + QUESTIONS_A_BATCH).filter((call) => !call.cancelled.aborted);
    const questions = [...new Set(batch.map((call) => call.question))];
    const { answers } = await backend.about("batch", source, { ...choices(session), questions }, work);
    for (const call of batch) call.resolve(answers[questions.indexOf(call.question)]);
  }
}

/**
 * The range with its merges and formats, from its own sheet and never the active one.
 * @param {Call} call
 * @returns {Promise<Snapshot>}
 */
async function snapshotFor({ address, values }) {
  if (!address)
    return {
      format: 1,
      name: "Array",
      rows: Object.fromEntries(values.map((row, index) => [index + 1, row])),
    };
  const area = parse(address);
  const sheet = new Excel.RequestContext().workbook.worksheets.getItem(area.sheet);
  const extent = await readExtent(sheet, area);
  return readSnapshot(sheet, area.sheet, extent, await readValues(sheet, extent, {}), {});
}

/**
 * The values down the first column, and the sources and any notes beside the first.
 * @param {Answer} answer
 * @param {boolean} hasAddress
 */
function spilled({ values, cells, notes, verified }, hasAddress) {
  const listed = cells.slice(0, SOURCES_LISTED).map((cell) => (hasAddress ? cell : a1(parse(cell))));
  const more =
    cells.length > listed.length ? `, and ${(cells.length - listed.length).toLocaleString("en")} more` : "";
  const sources = verified ? listed.join(", ") + more : "Unverified";
  const beside = notes.length ? [sources, notes.join(" ")] : [sources];
  return values.map((value, index) => [value ?? "", ...beside.map((text) => (index ? "" : text))]);
}
