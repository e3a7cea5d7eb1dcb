// How the pane speaks up: progress with Cancel, a failure, a passing message, a question.

/** @import { Work } from "../types.js" */

import { button, el, fill, icon, iconButton, prose } from "./dom.js";

// Most work is done before a progress line could be read, and then it would only flicker.
const MILLISECONDS_BEFORE_PROGRESS = 250;
const MILLISECONDS_A_MESSAGE = 4_000;

export class Feedback {
  #step = el("span", { class: "step" });
  #progress = el(
    "div",
    { class: "progress", role: "status", hidden: true },
    el("span", { class: "spinner" }),
    this.#step,
    button("link", () => this.cancel(), "Cancel"),
  );
  #notice = el("div", { role: "alert" });
  #toast = el("div", { class: "toasts", role: "status" });
  #spoken = el("div", { class: "unseen", "aria-live": "polite" });
  #toastTimer = 0;
  /** @type {Map<string, AbortController>} */
  #running = new Map();

  element = el("div", { class: "feedback" }, this.#progress, this.#notice, this.#toast, this.#spoken);

  /**
   * Does slow work in place of any earlier work of its kind. A failure is shown and gives undefined.
   * @template T @param {"question" | "look" | "file"} kind @param {(work: Work) => Promise<T>} task
   */
  async during(kind, task) {
    const running = new AbortController();
    const { signal } = running;
    this.#running.get(kind)?.abort();
    this.#running.set(kind, running);
    const timer = setTimeout(
      () => signal.aborted || (this.#progress.hidden = false),
      MILLISECONDS_BEFORE_PROGRESS,
    );
    const onStep = (/** @type {string} */ step) => signal.aborted || fill(this.#step, step);
    onStep("Working");
    const result = await this.trying(() => task({ signal, onStep }));
    clearTimeout(timer);
    if (this.#running.get(kind) === running) this.#running.delete(kind);
    if (!this.#running.size) this.#progress.hidden = true;
    return signal.aborted ? undefined : result;
  }

  cancel() {
    if (this.#running.size) this.tell("Cancelled.");
    for (const running of this.#running.values()) running.abort();
    this.#running.clear();
    this.#progress.hidden = true;
  }

  /** @template T @param {() => Promise<T>} task */
  async trying(task) {
    fill(this.#notice);
    try {
      return await task();
    } catch (error) {
      const { name, message } = /** @type {Error} */ (error);
      if (name !== "AbortError") this.warn(message);
    }
  }

  /** Does something quick, and passes on what it has to say. @param {() => Promise<string | void>} task */
  async telling(task) {
    const text = await this.trying(task);
    if (text) this.tell(text);
  }

  /** Stays until it is dismissed or the next work starts. @param {string} text */
  warn(text) {
    const dismiss = iconButton("close", "Dismiss", () => fill(this.#notice));
    fill(this.#notice, el("div", { class: "notice" }, icon("warning"), el("p", {}, ...prose(text)), dismiss));
    this.#notice.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} text */
  tell(text) {
    clearTimeout(this.#toastTimer);
    fill(this.#toast, el("p", { class: "toast" }, text));
    this.#toastTimer = setTimeout(() => fill(this.#toast), MILLISECONDS_A_MESSAGE);
  }

  /** For screen readers alone. @param {string} text */
  announce(text) {
    fill(this.#spoken, text);
  }

  /**
   * Office blocks `window.confirm`.
   * @param {string} question
   * @param {string} action
   * @returns {Promise<boolean>}
   */
  confirm(question, action) {
    /** @type {HTMLDialogElement} */
    const dialog = el(
      "dialog",
      { "aria-labelledby": "dialog-question" },
      el("p", { id: "dialog-question" }, question),
      el(
        "div",
        { class: "actions" },
        button("button", () => dialog.close(), "Cancel"),
        button("button primary", () => dialog.close("yes"), action),
      ),
    );
    this.element.append(dialog);
    dialog.showModal();
    return new Promise((resolve) =>
      dialog.addEventListener("close", () => {
        dialog.remove();
        resolve(dialog.returnValue === "yes");
      }),
    );
  }
}
