// One drawing of part of a sheet: grid lines, cells with their looks, and highlights.

/** @import { Area, DrawnCell } from "../types.js" */
/** @import { Ruler } from "./ruler.js" */

import { cellAt, letters, overlap } from "../pane/address.js";
import { el } from "../pane/dom.js";
import { keyOf } from "./tiles.js";

export const LINE_HEIGHT = 16;
const PIXELS_AN_INDENT = 12;
const COLUMNS_OVERFLOWED = 12;
/** @type {Record<string, string>} */
const SIDES = { t: "top", l: "left", b: "bottom", r: "right" };

export class Painter {
  /**
   * Positions are from the first row and column drawn, since browsers lose precision millions of pixels down.
   * @param {Ruler} rows
   * @param {Ruler} columns
   * @param {number[]} rowLines
   * @param {number[]} columnLines
   * @param {string} sheet
   */
  constructor(rows, columns, rowLines, columnLines, sheet) {
    this.rows = rows;
    this.columns = columns;
    this.rowLines = rowLines;
    this.columnLines = columnLines;
    const [top = 1, left = 1] = [rowLines[0], columnLines[0]];
    /** @type {Area} */
    this.area = { sheet, top, left, bottom: rowLines.at(-1) ?? 1, right: columnLines.at(-1) ?? 1 };
    this.x = columns.start(left);
    this.y = rows.start(top);
  }

  /**
   * @param {string} classes
   * @param {Omit<Area, "sheet">} area
   * @param {(Node | string | undefined)[]} children
   */
  box(classes, { top, left, bottom, right }, ...children) {
    const box = el("div", { class: classes }, ...children);
    const [x, y] = [this.columns.start(left), this.rows.start(top)];
    const [width, height] = [this.columns.end(right) - x, this.rows.end(bottom) - y];
    box.style.cssText = `left:${x - this.x}px;top:${y - this.y}px;width:${width}px;height:${height}px`;
    return box;
  }

  lines() {
    return [
      ...this.rowLines.map((row) => this.box("row-line", { ...this.area, top: row, bottom: row })),
      ...this.columnLines.map((column) =>
        this.box("column-line", { ...this.area, left: column, right: column }),
      ),
    ];
  }

  /** @param {Area} selection */
  heads({ top, left, bottom, right }) {
    /** @param {boolean} isSelected */
    const classes = (isSelected) => (isSelected ? "head selected" : "head");
    return {
      rows: this.rowLines.map((row) =>
        this.box(classes(top <= row && row <= bottom), { ...this.area, top: row, bottom: row }, String(row)),
      ),
      columns: this.columnLines.map((column) =>
        this.box(
          classes(left <= column && column <= right),
          { ...this.area, left: column, right: column },
          letters(column),
        ),
      ),
    };
  }

  /** @param {Area | null} area @returns {area is Area} Whether it is not all in hidden rows or columns. */
  #shows(area) {
    const { rows, columns } = this;
    return (
      !!area &&
      rows.start(area.top) < rows.end(area.bottom) &&
      columns.start(area.left) < columns.end(area.right)
    );
  }

  /**
   * Fills apart from text, so that text can run on over a filled neighbour.
   * @param {Map<number, DrawnCell>} cells
   * @param {Area[]} marked
   */
  cells(cells, marked) {
    const near = { ...this.area, left: Math.max(1, this.area.left - COLUMNS_OVERFLOWED) };
    const shown = [...cells.values()].filter((cell) => this.#shows(overlap(areaOf(cell, near.sheet), near)));
    const isMarked = (/** @type {DrawnCell} */ cell) =>
      marked.some((area) => overlap(area, areaOf(cell, near.sheet)));
    // A header in white would vanish on a pale highlight.
    const colour = (/** @type {DrawnCell} */ cell) =>
      cell.style.color && !isMarked(cell) ? cell.style.color : "";
    const merges = shown.filter((cell) => cell.ends).map((cell) => areaOf(cell, ""));
    const backs = shown
      .filter(({ style, ends }) => style.fill || style.borders || ends)
      .map((cell) => this.#back(cell));
    return {
      backs,
      texts: shown.filter((cell) => cell.text).map((cell) => this.#text(cell, cells, merges, colour(cell))),
    };
  }

  /** @param {DrawnCell} cell */
  #back(cell) {
    const sides = [...cell.style.borders].map((side) => SIDES[side]);
    const back = this.box(["back", cell.style.fill ? "filled" : "", ...sides].join(" "), areaOf(cell, ""));
    if (cell.style.fill || cell.ends) back.style.backgroundColor = `#${cell.style.fill || "fff"}`;
    return back;
  }

  /**
   * @param {DrawnCell} cell
   * @param {Map<number, DrawnCell>} cells
   * @param {Area[]} merges
   * @param {string} colour
   */
  #text(cell, cells, merges, colour) {
    const { style, row } = cell;
    const area = areaOf(cell, "");
    const lines = Math.floor((this.rows.end(area.bottom) - this.rows.start(row)) / LINE_HEIGHT);
    const isAcross = style.align === "centerContinuous";
    const side = isAcross ? "center" : style.align || cell.side;
    const runsOn = isAcross || (side === "left" && cell.side === "left" && !cell.text.includes("\n"));
    for (let step = 0; runsOn && !cell.ends && step < COLUMNS_OVERFLOWED; step++) {
      const next = cells.get(keyOf(row, area.right + 1));
      const isMerged = () => merges.some((merge) => overlap(merge, cellAt("", row, area.right + 1)));
      if (next?.text || isMerged() || (isAcross && next?.style.align !== style.align)) break;
      area.right++;
    }
    const classes = ["cell", side, lines > 1 && "wraps", style.bold && "bold", style.italic && "italic"];
    const content = el("span", {}, cell.text, cell.mark && el("sup", {}, cell.mark));
    const text = this.box(classes.filter(Boolean).join(" "), area, content);
    if (lines > 1) content.style.webkitLineClamp = String(lines);
    if (colour) text.style.color = `#${colour}`;
    if (style.indent)
      content.style[side === "right" ? "marginRight" : "marginLeft"] = `${style.indent * PIXELS_AN_INDENT}px`;
    return text;
  }

  /**
   * What shows of cited areas, and of the merges that begin in them.
   * @param {Area[]} areas
   * @param {Map<number, DrawnCell>} cells
   */
  shownOf(areas, cells) {
    const merges = [...cells.values()]
      .filter((cell) => cell.ends)
      .map((cell) => areaOf(cell, this.area.sheet));
    const top = Math.min(this.area.top, ...merges.map((merge) => merge.top));
    const near = areas.filter((area) => area.bottom >= top && area.top <= this.area.bottom);
    const begun = merges.filter(({ sheet, top, left }) =>
      near.some((area) => overlap(area, cellAt(sheet, top, left))),
    );
    return [...near, ...begun].map((area) => overlap(area, this.area)).filter((area) => this.#shows(area));
  }
}

/** A cell with the rest of its merged area. @param {DrawnCell} cell @param {string} sheet @returns {Area} */
export function areaOf({ row, column, ends }, sheet) {
  const [bottom, right] = ends ?? [row, column];
  return { sheet, top: row, left: column, bottom, right };
}
