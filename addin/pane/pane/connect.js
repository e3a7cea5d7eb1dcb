// The screens before the pane: a team's token, and a server that does not answer.

/** @import { Session } from "../types.js" */
/** @import { Child } from "./dom.js" */

import { Backend, BackendError } from "./backend.js";
import { button, el, fill, prose } from "./dom.js";

/** A message that fills the page. @param {string} title @param {string} text @param {Child[]} more */
export function showGate(title, text, ...more) {
  const logo = el("img", { src: "/static/icons/icon.svg", alt: "", width: 44, height: 44 });
  const gate = el("main", { class: "gate" }, logo, el("h1", {}, title), el("p", {}, ...prose(text)), ...more);
  fill(document.body, gate);
  /** @type {HTMLElement | null} */ (gate.querySelector("input, button"))?.focus();
}

/** Keeps at it until the server answers. @param {Backend} backend @returns {Promise<Session>} */
export async function connect(backend) {
  if (!backend.hasToken) backend.useToken(await typedToken(""));
  for (;;) {
    try {
      return await backend.request("session");
    } catch (error) {
      if (!(error instanceof BackendError)) throw error;
      if (error.status === 401 && backend.isTeam)
        backend.useToken(await typedToken("That token was not accepted."));
      else await retried(error.message);
    }
  }
}

/** @param {string} text @returns {Promise<void>} */
function retried(text) {
  return new Promise((resolve) =>
    showGate("No connection", text, button("button primary", resolve, "Try again")),
  );
}

/** @param {string} complaint @returns {Promise<string>} */
function typedToken(complaint) {
  const input = el("input", {
    type: "password",
    "aria-label": "Team token",
    pattern: "[ -~]+",
    required: true,
  });
  return new Promise((resolve) => {
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      resolve(input.value.trim());
    };
    showGate(
      "Enter your team’s token",
      "Whoever runs this server has it. You need to enter it only once.",
      el("form", { submit }, input, el("button", { class: "button primary" }, "Connect")),
      complaint && el("p", { class: "complaint", role: "alert" }, complaint),
    );
  });
}
