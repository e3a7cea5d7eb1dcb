// The Ask tab: the question box, suggestions, the answer in front, and those before it.

/** @import { Answer, Entry, Place, Reading, Scope } from "../types.js" */
/** @import { Pane } from "./pane.js" */

import { areasOf } from "./address.js";
import { card } from "./card.js";
import { privacy } from "./choices.js";
import { button, el, fill, icon } from "./dom.js";
import { History } from "./history.js";
import { stored } from "./storage.js";

const SCOPES = { sheet: "This sheet", selection: "Selection", workbook: "Whole workbook" };
const QUESTION_CHARACTERS = 2_000;

export class AskPanel {
  #input = el("input", {
    type: "text",
    "aria-label": "Question",
    placeholder: "Ask a question",
    autocomplete: "off",
    maxlength: QUESTION_CHARACTERS,
    keydown: (event) => this.#recall(event),
  });
  #scope = el(
    "select",
    { class: "scope", "aria-label": "Where to look" },
    ...Object.entries(SCOPES).map(([value, label]) => el("option", { value }, label)),
  );
  #privacy = button("privacy", () => this.pane.show("Settings"));
  #front = el("div", { class: "front" });
  #suggestions = el("div", { class: "suggestions" });
  #earlier = el("div");
  #suggesting = new AbortController();
  /** @type {Entry | undefined} */
  #current;

  feedbackPlace = el("div");

  /** @param {Pane} pane */
  constructor(pane) {
    this.pane = pane;
    this.history = new History(pane.host, () => this.#draw());
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.ask(this.#input.value);
    };
    const send = el("button", { class: "send", "aria-label": "Ask", title: "Ask (Enter)" }, icon("arrow"));
    const form = el(
      "form",
      { class: "composer", submit },
      el("div", { class: "box" }, this.#input, send),
      el("div", { class: "under" }, this.#scope, this.#privacy),
    );
    this.element = el("div", {}, form, this.feedbackPlace, this.#front, this.#suggestions, this.#earlier);
    pane.host.events.addEventListener("sheet", () => this.#suggest());
  }

  open() {
    const { leaves, brief, full } = privacy(this.pane.session);
    fill(this.#privacy, icon(leaves ? "cloud" : "lock"), brief);
    this.#privacy.title = full;
    this.#privacy.classList.toggle("leaves", leaves);
    if (!this.#suggestions.hasChildNodes()) this.#suggest();
  }

  focus() {
    this.#input.focus();
  }

  /** @param {string} question @param {Place} [place] Where an earlier answer looked. */
  async ask(question, place) {
    if (!question.trim()) return this.focus();
    const last = this.#current?.answer;
    const previous =
      last && !place ? { question: last.question, status: last.status, plan: last.plan } : undefined;
    await this.#request("ask", { question, previous }, place);
  }

  /** @param {Entry} entry @param {Reading} chosen */
  choose(entry, { plan, reading }) {
    const fields = { plan, reading, question: entry.answer.question, remember: !this.pane.session.team };
    return this.#request("run", fields, entry.place, entry);
  }

  /** @param {Entry} entry */
  forget({ answer, place }) {
    return this.pane.feedback.telling(async () => {
      await this.pane.backend.request("forget", { question: answer.question });
      await this.ask(answer.question, place);
      return "Reading forgotten.";
    });
  }

  /**
   * @param {string} route
   * @param {{question: string} & Record<string, unknown>} fields
   * @param {Place} [place]
   * @param {Entry} [replaced]
   */
  async #request(route, fields, place, replaced) {
    const { pane } = this;
    this.#suggesting.abort(); // On a large sheet they would keep the question waiting.
    const where = place ?? /** @type {Scope} */ (this.#scope.value);
    const done = await pane.feedback.during("question", (work) => pane.about(route, where, fields, work));
    if (!done) return;
    const entry = this.history.add(done.result, done.source.fields, replaced);
    // An unsure question stays in the box, since the user may want to reword it.
    if (entry.answer.status === "answered" && this.#input.value.trim() === fields.question.trim())
      this.#input.value = "";
    await this.#bringToFront(entry);
    await this.history.watch(entry, done.source);
  }

  /** @param {Entry} entry */
  async #bringToFront(entry) {
    const { answer } = (this.#current = entry);
    this.#draw();
    this.element.scrollTo(0, 0);
    this.pane.feedback.announce(`${answer.text} ${answer.reading}`);
    this.#input.placeholder = "Ask another, or follow up";
    await this.#highlight(answer);
  }

  /** @param {Answer} answer */
  async #highlight(answer) {
    const { host, feedback } = this.pane;
    if (!stored("highlight", true)) return;
    const remark = await feedback.trying(() =>
      host.highlight(areasOf(answer.cells), areasOf(answer.context)),
    );
    if (remark) feedback.warn(remark);
  }

  #draw() {
    const current = this.#current;
    // A button that is about to go must not take the keyboard's place with it.
    if (
      [this.#front, this.#suggestions, this.#earlier].some((part) => part.contains(document.activeElement))
    ) {
      this.#input.focus({ preventScroll: true });
    }
    fill(this.#front, current && card(current, this));
    const earlier = this.history.entries.filter((entry) => entry !== current);
    const list = el("ul", { class: "history" }, ...earlier.map((entry) => this.#line(entry)));
    fill(this.#earlier, ...(earlier.length ? [el("h2", {}, "Earlier"), list] : []));
    this.#suggestions.hidden =
      current?.answer.status === "answered" || Boolean(current?.answer.candidates.length);
  }

  /** @param {Entry} entry */
  #line(entry) {
    const { question, text, status } = entry.answer;
    const line = button(
      "row",
      () => this.#bringToFront(entry),
      el("span", { class: "asked", dir: "auto" }, question),
      entry.stale && el("span", { class: "tag warn" }, "Stale"),
      el("span", { class: `said ${status}`, dir: "auto" }, status === "answered" ? text : "Not sure"),
    );
    return el("li", {}, line);
  }

  /** Up in an empty box brings back the last question. @param {KeyboardEvent} event */
  #recall(event) {
    if (event.key !== "ArrowUp" || this.#input.value || !this.#current) return;
    event.preventDefault();
    this.#input.value = this.#current.answer.question;
  }

  async #suggest() {
    this.#suggesting.abort();
    const { signal } = (this.#suggesting = new AbortController());
    // Nobody asked for these, so a failure is not worth a message: the next question will meet it too.
    const found = await this.pane.about("suggest", "sample", {}, { signal }).catch(() => null);
    if (signal.aborted) return;
    /** @type {string[]} */
    const questions = found?.result.questions ?? [];
    const offer = (/** @type {string} */ question) =>
      el(
        "li",
        {},
        button("option", () => this.ask(question), el("span", { dir: "auto" }, question), icon("arrow")),
      );
    fill(
      this.#suggestions,
      ...(questions.length
        ? [el("h2", {}, "Try asking"), el("ul", { class: "options" }, ...questions.map(offer))]
        : []),
      el(
        "p",
        { class: "hint" },
        "Every answer shows the cells it came from. When Cellcite is not sure, it says so.",
      ),
    );
  }
}
