// A live sheet, unsaved edits included, as the JSON that the server takes. Nothing here writes to Excel.

/** @import { Area, Plain, Snapshot, Work } from "../types.js" */
/** @import { Extent } from "./extent.js" */

import { a1, cellAt, parse } from "../pane/address.js";
import { halving, rangeOf, TooMuch } from "./batch.js";
import { piecesOf, readMerges, readNamedAreas } from "./extent.js";
import { Looks } from "./looks.js";

/** @typedef {{ area: Area, values: Plain[][] }} Block */

const FIRST_DAY_OF_2000 = 36_526; // in a workbook that counts from 1900

/** Whether a formula is an inserted answer or a call of ASK. @param {Plain} formula @param {string} tag */
export function isOwn(formula, tag) {
  return typeof formula === "string" && formula[0] === "=" && (formula.includes(tag) || isAsk(formula));
}

/** @param {string} formula */
function isAsk(formula) {
  return /CELLCITE[._]ASK\(/i.test(formula);
}

/** @param {Work} work @param {string} what @param {number} done @param {number} all */
function report(work, what, done, all) {
  work.signal?.throwIfAborted();
  work.onStep?.(all > 1 ? `${what}: ${Math.floor((100 * done) / all)}%` : what);
}

/** @param {Excel.Worksheet} sheet @param {Extent} extent @param {Work} work @returns {Promise<Block[]>} */
export async function readValues(sheet, { used }, work) {
  const pieces = used ? await piecesOf(sheet, used) : [];
  const blocks = [];
  for (const [done, piece] of pieces.entries()) {
    report(work, `Reading ${piece.sheet}`, done, pieces.length);
    blocks.push(
      ...(await halving(piece, async (area) => {
        const range = rangeOf(sheet, area).load("values");
        await sheet.context.sync();
        if (!range.values) throw new TooMuch();
        return { area, values: range.values };
      })),
    );
  }
  return blocks;
}

/**
 * The rest of a sheet whose values are read.
 * @param {Excel.Worksheet} sheet
 * @param {string} name
 * @param {Extent} extent
 * @param {Block[]} blocks
 * @param {Work} work
 * @returns {Promise<Snapshot>}
 */
export async function readSnapshot(sheet, name, { used, ...hidden }, blocks, work) {
  if (!used) return { format: 1, name, rows: {} };
  const cells = new Cells(sheet);
  for (const [done, block] of blocks.entries()) {
    report(work, `Reading the formats of ${name}`, done, blocks.length);
    await halving(block.area, (area) => cells.read(area, block));
  }
  await cells.looks.sample(
    sheet,
    blocks.map((block) => block.area),
  );
  work.signal?.throwIfAborted();
  const day = sheet.context.workbook.functions.date(2000, 1, 1).load("value");
  const spills = cells.asking.map((cell) =>
    rangeOf(sheet, cell).getSpillingToRangeOrNullObject().load("address"),
  );
  await sheet.context.sync();
  return {
    format: 1,
    name,
    rows: cells.rows,
    formulas: cells.formulas,
    ...cells.looks.toSnapshot(),
    ...hidden,
    spills: spills.flatMap((range) => (range.isNullObject ? [] : a1(parse(range.address)))),
    from_1904: day.value !== FIRST_DAY_OF_2000,
    merges: await readMerges(sheet, used),
    named_areas: await readNamedAreas(sheet, used),
  };
}

/** Values, formulas and number formats, gathered block by block. */
class Cells {
  /** @type {Snapshot["rows"]} */
  rows = {};
  /** @type {Record<number, Record<number, string>>} */
  formulas = {};
  /** The cells that call ASK, whose spills are not data. @type {Area[]} */
  asking = [];
  looks = new Looks();

  /** @param {Excel.Worksheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
  }

  /** @param {Area} area All or part of `block`. @param {Block} block */
  async read(area, block) {
    const range = rangeOf(this.sheet, area).load(["formulas", "numberFormat"]);
    // An error and the same characters typed as text differ only in their type.
    const mayErr = block.values.some((line) =>
      line.some((value) => typeof value === "string" && value[0] === "#"),
    );
    if (mayErr) range.load("valueTypes");
    await this.sheet.context.sync();
    if (!range.formulas) throw new TooMuch();
    this.looks.addFormats(area, range.numberFormat);
    const types = mayErr ? range.valueTypes : [];
    range.formulas.forEach((line, down) => {
      const row = area.top + down;
      const values = block.values[row - block.area.top];
      line.forEach((formula, across) => {
        const column = area.left + across;
        const value = values[column - block.area.left];
        if (value !== "") {
          (this.rows[row] ??= [])[column - 1] =
            types[down]?.[across] === "Error" ? { error: String(value) } : value;
        }
        if (typeof formula === "string" && formula[0] === "=" && formula !== value) {
          (this.formulas[row] ??= {})[column] = formula;
          if (isAsk(formula)) this.asking.push(cellAt(area.sheet, row, column));
        }
      });
    });
  }
}
