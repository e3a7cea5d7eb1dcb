// The Structure tab: the tables and headers that Cellcite finds, each jumping to its cells, and tidy.

/** @import { TreeAxis, TreeNode, TreeTable } from "../types.js" */
/** @import { Pane } from "./pane.js" */

import { a1, parse } from "./address.js";
import { goTo } from "./chips.js";
import { choices } from "./choices.js";
import { button, counted, el, fill, icon } from "./dom.js";

const KINDS = { records: "List", sideways: "Sideways list", crosstab: "Cross-tab", form: "Form" };
const LINES_OPEN_AT_FIRST = 40;
const TABLES_OPEN_AT_FIRST = 3;

export class StructurePanel {
  #content = el("div");
  element = el("div", {}, this.#content);

  /** @param {Pane} pane */
  constructor(pane) {
    this.pane = pane;
  }

  async open() {
    fill(this.#content);
    const done = await this.pane.feedback.during("look", (work) =>
      this.pane.about("tree", "sheet", {}, work),
    );
    if (!done) return;
    /** @type {{sheet: string, count: number, tables: TreeTable[]}} */
    const { sheet, count, tables } = done.result;
    fill(
      this.#content,
      el("h2", { dir: "auto" }, `${count ? counted(count, "table") : "No table"} on ${sheet}`),
      count === 0 &&
        el("p", { class: "hint" }, "Cellcite looks for values that have labels above or beside them."),
      ...tables.map((table, number) => this.#table(table, number, sheet)),
      count > tables.length && el("p", { class: "hint" }, `The first ${tables.length} are shown.`),
    );
  }

  /** @param {TreeTable} table @param {number} number @param {string} sheet */
  #table(table, number, sheet) {
    const facts = [KINDS[table.kind], a1(parse(table.area)), table.unit].filter(Boolean).join(" · ");
    const mayOpen = number < TABLES_OPEN_AT_FIRST;
    return el(
      "article",
      { class: "card table" },
      button(
        "title",
        () => goTo(table.area, this.pane),
        el("strong", { dir: "auto" }, table.title || `Table ${number + 1}`),
        el("small", {}, facts),
      ),
      el(
        "ul",
        { class: "tree" },
        this.#axis(table.columns, "column", mayOpen),
        this.#axis(table.rows, "row", mayOpen && table.kind !== "records"),
      ),
      button("button", () => this.#tidy(number, sheet), this.pane.host.tidyLabel),
    );
  }

  /** @param {TreeAxis} axis @param {string} noun @param {boolean} mayOpen */
  #axis({ count, shown, nodes }, noun, mayOpen) {
    const isOpen = mayOpen && count <= LINES_OPEN_AT_FIRST;
    const rest =
      count > shown && el("li", { class: "rest" }, `and ${(count - shown).toLocaleString("en")} more`);
    const children = () => [...nodes.map((node) => this.#node(node, isOpen)), rest];
    const name = counted(count, noun);
    return branch(el("span", { class: "axis" }, name), name, children, isOpen);
  }

  /** @param {TreeNode} node @param {boolean} isOpen @returns {HTMLElement} */
  #node({ label, area, total, children }, isOpen) {
    const line = button(
      "node",
      () => goTo(area, this.pane),
      el("span", { class: "label", dir: "auto", title: label }, label),
      total && el("span", { class: "tag" }, "total"),
      el("span", { class: "address" }, a1(parse(area))),
    );
    if (!children.length) return el("li", { class: "leaf" }, line);
    return branch(line, label, () => children.map((child) => this.#node(child, isOpen)), isOpen);
  }

  /** @param {number} table @param {string} sheet */
  async #tidy(table, sheet) {
    const { host, feedback, session } = this.pane;
    const fields = { ...choices(session), table };
    const said = await feedback.during("file", async (work) =>
      host.saveTidy(await host.source({ sheet }, work), fields, work),
    );
    if (said) feedback.tell(said);
  }
}

/**
 * A line that folds. What is under it is made when it first opens.
 * @param {HTMLElement} line
 * @param {string} name
 * @param {() => (HTMLElement | false)[]} children
 * @param {boolean} isOpen
 */
function branch(line, name, children, isOpen) {
  const list = el("ul");
  const toggle = button("toggle", () => set(Boolean(list.hidden)), icon("chevron"));
  toggle.setAttribute("aria-label", `What is under ${name}`);

  /** @param {boolean} open */
  function set(open) {
    if (open && !list.hasChildNodes()) fill(list, ...children());
    list.hidden = !open;
    toggle.setAttribute("aria-expanded", String(open));
  }

  set(isOpen);
  return el("li", {}, el("div", { class: "branch" }, toggle, line), list);
}
