// The answers that will be in the Answers sheet of the downloaded workbook.

/** @import { Answer, AnswerRow } from "../types.js" */

import { el, iconButton } from "../pane/dom.js";

/** @typedef {{ answer: Answer, row: AnswerRow, fingerprint: string }} Added */

export class AddedAnswers {
  /** @type {Added[]} */
  entries = [];
  isUnsaved = false;
  onChange = () => {};

  /**
   * It takes the place of an earlier answer to the same question from the same cells.
   * @param {Added} entry
   */
  add(entry) {
    const isRepeat = (/** @type {Added} */ { row }) =>
      row.question === entry.row.question && row.sources === entry.row.sources;
    this.#become([...this.entries.filter((old) => !isRepeat(old)), entry]);
  }

  clear() {
    this.#become([]);
  }

  /** @param {Added[]} entries */
  #become(entries) {
    this.entries = entries;
    this.isUnsaved = entries.length > 0;
    this.onChange();
  }

  /** @param {string[]} columns */
  table(columns) {
    /** @param {Added} entry */
    const line = (entry) => {
      const { question, answer, formula, reading, sources, time } = entry.row;
      const remove = iconButton("close", `Remove ${question}`, () =>
        this.#become(this.entries.filter((each) => each !== entry)),
      );
      const cells = [
        question,
        el("strong", {}, answer),
        el("code", {}, formula),
        reading,
        sources,
        time.slice(0, 16),
        remove,
      ];
      return el("tr", {}, ...cells.map((cell) => el("td", { dir: "auto" }, cell)));
    };
    const head = [...columns.map((name) => el("th", { scope: "col" }, name)), el("td")];
    return el(
      "table",
      {},
      el("caption", {}, "These rows go into the Answers sheet of the workbook that you download."),
      el("thead", {}, el("tr", {}, ...head)),
      el("tbody", {}, ...this.entries.map(line)),
    );
  }
}
