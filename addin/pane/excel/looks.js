// The styles of a snapshot. Number formats are exact everywhere; other looks are sampled on a long sheet.

/** @import { Area, Style } from "../types.js" */

import { size } from "../pane/address.js";
import { bands, halving, rangeOf } from "./batch.js";

const CELLS_A_READ = 8_000; // a cell's properties take some 400 bytes
const CELLS_AT_THE_TOP = 40_000;
const CELLS_AT_THE_BOTTOM = 4_000;

/** @type {Record<string, string>} */
const ALIGNMENTS = {
  Left: "left",
  Center: "center",
  Right: "right",
  CenterAcrossSelection: "centerContinuous",
};
// Excel shows these two in the user's own locale. As for a file, they are given as ISO, which nobody misreads.
/** @type {Record<string, string>} */
const LOCAL_FORMATS = { "m/d/yyyy": "yyyy-mm-dd", "m/d/yyyy h:mm": "yyyy-mm-dd h:mm" };
const SIDES = /** @type {const} */ (["top", "left", "bottom", "right"]);

/** @type {Excel.CellPropertiesLoadOptions} */
const WANTED = {
  format: {
    font: { bold: true, italic: true, color: true },
    fill: { color: true, pattern: true },
    borders: { style: true },
    horizontalAlignment: true,
    indentLevel: true,
  },
};

/** @param {string | undefined} colour */
function hex(colour) {
  return /^#[0-9a-f]{6}$/i.test(colour ?? "") ? String(colour).slice(1).toUpperCase() : "";
}

/** A style less its number format, as JSON. @param {Excel.CellProperties} cell */
function lookOf({ format = {} }) {
  const { font = {}, fill = {}, borders = {} } = format;
  /** @type {Omit<Style, "number_format">} */
  const look = {
    bold: Boolean(font.bold),
    italic: Boolean(font.italic),
    indent: format.indentLevel ?? 0,
    align: ALIGNMENTS[format.horizontalAlignment ?? ""] ?? "",
    // No fill is reported as white.
    fill: fill.pattern === "Solid" || hex(fill.color) !== "FFFFFF" ? hex(fill.color) : "",
    color: hex(font.color).replace("000000", ""),
    borders: SIDES.flatMap((side) => ((borders[side]?.style ?? "None") === "None" ? [] : side[0])).join(""),
  };
  return JSON.stringify(look);
}

/** The first bands that hold `cells` between them. @param {Area[]} areas @param {number} cells */
function leading(areas, cells) {
  let total = 0;
  return areas.filter((area) => (total += size(area)) - size(area) < cells);
}

export class Looks {
  /** Numbers in `#looks`, by row, then by column from 0. @type {Map<number, number[]>} */
  #sampled = new Map();
  /** Each column's most common look, for rows that were not sampled. @type {number[]} */
  #usual = [];
  #looks = new Numbering("{}");
  #formats = new Numbering("General");
  /** Numbers in `#formats`. @type {Map<number, number[]>} */
  #formatsByRow = new Map();

  /** @param {Excel.Worksheet} sheet @param {Area[]} pieces */
  async sample(sheet, pieces) {
    const all = pieces.flatMap((piece) => bands(piece, CELLS_A_READ));
    for (const band of new Set([
      ...leading(all, CELLS_AT_THE_TOP),
      ...leading([...all].reverse(), CELLS_AT_THE_BOTTOM),
    ])) {
      await halving(band, async (area) => {
        const cells = rangeOf(sheet, area).getCellProperties(WANTED);
        await sheet.context.sync();
        place(this.#sampled, area, cells.value, (cell) => this.#looks.of(lookOf(cell)));
      });
    }
    /** @type {number[][]} */
    const counts = [];
    for (const row of this.#sampled.values()) {
      row.forEach((look, column) => {
        const count = (counts[column] ??= []);
        count[look] = (count[look] ?? 0) + 1;
        if (count[look] > (count[this.#usual[column]] ?? 0)) this.#usual[column] = look;
      });
    }
  }

  /** @param {Area} area @param {string[][]} formats */
  addFormats(area, formats) {
    place(this.#formatsByRow, area, formats, (format) => this.#formats.of(format));
  }

  /** The snapshot's `styles` and `looks`. A row that looks like the one above is left out. */
  toSnapshot() {
    const formatCount = this.#formats.items.length;
    const styles = new Numbering(0);
    /** @type {Record<number, number[]>} */
    const looks = {};
    let above = "";
    for (const [row, formats] of this.#formatsByRow) {
      const own = this.#sampled.get(row) ?? this.#usual;
      const numbers = Array.from(formats, (format, column) =>
        styles.of((own[column] ?? 0) * formatCount + (format ?? 0)),
      );
      if (numbers.join() !== above) above = (looks[row] = numbers).join();
      if (!this.#formatsByRow.has(row + 1) && row < 2 ** 20) above = (looks[row + 1] = []).join();
    }
    const style = (/** @type {number} */ pair) => {
      const format = this.#formats.items[pair % formatCount];
      const look = JSON.parse(this.#looks.items[Math.floor(pair / formatCount)]);
      return { ...look, number_format: LOCAL_FORMATS[format] ?? format };
    };
    return { styles: styles.items.map(style), looks };
  }
}

/**
 * Puts a block of cells where it belongs in rows that start at column A.
 * @template T
 * @param {Map<number, number[]>} rows
 * @param {Area} area
 * @param {T[][]} cells
 * @param {(cell: T) => number} number
 */
function place(rows, area, cells, number) {
  cells.forEach((line, down) => {
    const row = rows.get(area.top + down) ?? [];
    line.forEach((cell, across) => (row[area.left - 1 + across] = number(cell)));
    rows.set(area.top + down, row);
  });
}

/** Gives each different item a number. @template T */
class Numbering {
  /** @param {T} first */
  constructor(first) {
    this.items = [first];
    this.numbers = new Map([[first, 0]]);
  }

  /** @param {T} item */
  of(item) {
    if (!this.numbers.has(item)) this.numbers.set(item, this.items.push(item) - 1);
    return /** @type {number} */ (this.numbers.get(item));
  }
}
