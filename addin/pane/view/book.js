// The workbook half of the browser view: the formula bar, the grid and the sheet tabs.

/** @import { Area, FileSummary, Own } from "../types.js" */
/** @import { AddedAnswers } from "./added.js" */
/** @import { FetchAbout } from "./tiles.js" */

import { a1 } from "../pane/address.js";
import { el, fill, markTab, moveAmongTabs } from "../pane/dom.js";
import { Grid } from "./grid.js";
import { Tiles } from "./tiles.js";

export class Book {
  /** The sheet in front, or the one that was before the new answers were. */
  sheet = "";
  #address = el("span", { class: "address" });
  #content = el("span", { class: "content", dir: "auto" });
  #bar = el(
    "div",
    { class: "formula-bar", id: "selected-cell", "aria-live": "polite", "aria-atomic": "true" },
    this.#address,
    this.#content,
  );
  #grid = new Grid(() => this.#drawBar());
  #answers = el("div", { class: "added", hidden: true });
  #tabs = el("div", { class: "sheet-tabs", role: "tablist", "aria-label": "Sheets", keydown: moveAmongTabs });
  /** @type {FileSummary | null} */
  #file = null;
  #shown = Promise.resolve();

  element = el(
    "section",
    { class: "book", "aria-label": "Workbook" },
    this.#bar,
    this.#grid.element,
    this.#answers,
    this.#tabs,
  );

  /**
   * @param {FetchAbout} fetchAbout @param {AddedAnswers} added @param {Own} own
   * @param {(error: Error) => void} onError @param {() => void} onSheet
   */
  constructor(fetchAbout, added, own, onError, onSheet) {
    this.fetchAbout = fetchAbout;
    this.added = added;
    this.own = own;
    this.onError = onError;
    this.onSheet = onSheet;
  }

  get selection() {
    return this.#grid.selection;
  }

  /** @param {FileSummary} file @param {boolean} isNewerCopy Then the view stays where it is. */
  open(file, isNewerCopy) {
    const stays = isNewerCopy && file.sheets.includes(this.sheet);
    this.#file = file;
    if (!isNewerCopy) this.#grid.mark([], []);
    return this.#load(stays ? this.sheet : file.active, stays).catch(this.onError);
  }

  /** @param {string} sheet @param {boolean} stays */
  #load(sheet, stays) {
    this.sheet = sheet;
    this.#showAnswers(false);
    const file = this.#file;
    this.#shown = this.fetchAbout("layout", { sheet }).then((layout) => {
      if (sheet !== this.sheet || file !== this.#file) return;
      this.#grid.show(sheet, layout, new Tiles(sheet, this.fetchAbout, this.onError), stays);
    });
    return this.#shown;
  }

  /** @param {string} sheet */
  async #show(sheet) {
    if (sheet === this.sheet) {
      this.#showAnswers(false);
      return this.#shown.catch(() => this.#load(sheet, false));
    }
    if (!this.#file?.sheets.includes(sheet))
      throw new Error(`The workbook no longer has a sheet named ${sheet}.`);
    await this.#load(sheet, false);
    this.onSheet();
  }

  /** @param {Area[]} sources @param {Area[]} context */
  async highlight(sources, context) {
    this.#grid.mark(sources, context);
    const first = sources.find((area) => area.sheet === this.sheet) ?? sources[0];
    if (!first) return;
    await this.#show(first.sheet);
    this.#grid.reveal(first);
  }

  /** @param {Area} area */
  async goTo(area) {
    await this.#show(area.sheet);
    this.#grid.select(area);
    this.#grid.reveal(area);
  }

  /** @param {boolean} isShown */
  #showAnswers(isShown) {
    this.#answers.hidden = !isShown;
    this.#grid.element.hidden = this.#bar.hidden = isShown;
    this.drawTabs();
  }

  drawTabs() {
    const { length } = this.added.entries;
    if (!length && !this.#answers.hidden) return this.#showAnswers(false);
    const hadFocus = this.#tabs.contains(document.activeElement);
    const tabs = (this.#file?.sheets ?? []).map((name) => {
      const isHidden = this.#file?.hidden.includes(name);
      const click = () => this.#show(name).catch(this.onError);
      const tab = el(
        "button",
        { type: "button", role: "tab", click },
        name,
        isHidden && el("span", { class: "tag" }, "hidden"),
      );
      markTab(tab, name === this.sheet && Boolean(this.#answers.hidden));
      return tab;
    });
    if (length) {
      const count = el("span", { class: "tag" }, String(length));
      tabs.push(
        el(
          "button",
          { type: "button", role: "tab", click: () => this.#showAnswers(true) },
          "New answers",
          count,
        ),
      );
      markTab(tabs[tabs.length - 1], !this.#answers.hidden);
    }
    fill(this.#tabs, ...tabs);
    fill(this.#answers, this.added.table(this.own.columns));
    if (hadFocus) tabs.find((tab) => tab.tabIndex === 0)?.focus();
  }

  #drawBar() {
    const cell = this.#grid.activeCell;
    const [address, content] = [a1(this.selection), cell?.formula ?? cell?.text ?? ""];
    // Each change is read aloud, so there is none when nothing has changed.
    if (this.#address.textContent !== address) fill(this.#address, address);
    if (this.#content.textContent !== content) fill(this.#content, content);
  }
}
