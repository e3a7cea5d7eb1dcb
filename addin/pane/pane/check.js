// The Check tab: totals that differ from their parts, skip some, or count some twice.

/** @import { Problem } from "../types.js" */
/** @import { Pane } from "./pane.js" */

import { chips } from "./chips.js";
import { button, counted, el, fill, icon } from "./dom.js";

const TITLES = {
  differs: "Differs from its parts",
  skips: "Skips a part",
  text: "Misses a number stored as text",
  repeats: "Counts parts twice",
};

export class CheckPanel {
  #content = el("div");
  element = el("div", {}, this.#content);

  /** @param {Pane} pane */
  constructor(pane) {
    this.pane = pane;
  }

  async open() {
    const { pane } = this;
    const done = await pane.feedback.during("look", (work) => pane.about("check", "sheet", {}, work));
    const again = button("button", () => this.open(), "Check again");
    if (!done) return fill(this.#content, again);
    /** @type {{sheet: string, totals: number, count: number, problems: Problem[]}} */
    const { sheet, totals, count, problems } = done.result;
    const title = count
      ? `${counted(count, "total")} to look at on ${sheet}`
      : totals
        ? "No problems found"
        : "No totals found";
    const scope = totals
      ? `Cellcite looked at ${counted(totals, "total")} on ${sheet}.`
      : `There is nothing to check on ${sheet}.`;
    pane.feedback.announce(title);
    const hadFocus = this.#content.contains(document.activeElement);
    fill(
      this.#content,
      count
        ? el("h2", { dir: "auto" }, title)
        : el(
            "div",
            { class: "all-clear" },
            totals > 0 && icon("check"),
            el("h2", {}, title),
            el("p", {}, scope),
          ),
      ...problems.map((problem) => this.#problem(problem, sheet)),
      count > problems.length && el("p", { class: "hint" }, `The first ${problems.length} are shown.`),
      el("div", { class: count ? "actions" : "actions centred" }, again),
    );
    if (hadFocus) again.focus();
  }

  /** @param {Problem} problem @param {string} sheet */
  #problem({ kind, message, cell, culprits }, sheet) {
    const parts = culprits.length
      ? [el("dt", {}, "Cause"), el("dd", {}, chips(culprits, "context", this.pane, sheet))]
      : [];
    return el(
      "article",
      { class: "card problem" },
      el("h3", {}, icon("warning"), TITLES[kind]),
      el("p", { class: "reading", dir: "auto" }, message),
      el(
        "dl",
        { class: "facts" },
        el("dt", {}, "Total"),
        el("dd", {}, chips([cell], "source", this.pane, sheet)),
        ...parts,
      ),
    );
  }
}
