// Where a sheet's content lies: its used area, its hidden lines, its merges and its named areas.

/** @import { Area } from "../types.js" */

import { a1, LAST_COLUMN, LAST_ROW, overlap, parse, size } from "../pane/address.js";
import { bands, halves, halving, rangeOf, TooMuch } from "./batch.js";

// Values, formulas and formats of this many cells stay under the 5 MB that Excel on the web allows a reply.
export const CELLS_A_READ = 40_000;
const CELLS_A_SHEET = 25_000_000;
const CELLS_WITHIN_THE_MERGE_LIMIT = 1_024; // they cannot hold more than the 512 merges that one call gives
const NAME_OF_ONE_AREA = /^=((?:'(?:[^']|'')+'|[^'!(),]+)!\$[A-Z]+\$\d+(?::\$[A-Z]+\$\d+)?)$/;

/** @typedef {{ used: Area | null, hidden_rows: number[], hidden_columns: number[] }} Extent */

/** @param {Excel.Worksheet} sheet @param {Area[]} areas The parts of these that hold values. */
async function usedIn(sheet, areas) {
  const ranges = areas.map((area) => rangeOf(sheet, area).getUsedRangeOrNullObject(true).load("address"));
  await sheet.context.sync();
  return ranges.flatMap((range) => (range.isNullObject ? [] : [parse(range.address)]));
}

/** @param {Excel.Worksheet} sheet @param {Area} [bounds] @returns {Promise<Extent>} */
export async function readExtent(
  sheet,
  bounds = { sheet: "", top: 1, left: 1, bottom: LAST_ROW, right: LAST_COLUMN },
) {
  const [used] = await usedIn(sheet, [bounds]);
  if (!used) return { used: null, hidden_rows: [], hidden_columns: [] };
  const range = rangeOf(sheet, used).load(["rowHidden", "columnHidden"]);
  await sheet.context.sync();
  // Each is null when only some lines are hidden.
  return {
    used,
    hidden_rows: range.rowHidden === false ? [] : await hiddenRows(sheet, used),
    hidden_columns: range.columnHidden === false ? [] : await hiddenColumns(sheet, used),
  };
}

/** @param {Excel.Worksheet} sheet @param {Area} area */
async function hiddenRows(sheet, area) {
  const found = [];
  for (const band of bands({ ...area, right: area.left }, CELLS_A_READ)) {
    const rows = rangeOf(sheet, band).getRowProperties({ rowHidden: true });
    await sheet.context.sync();
    found.push(rows.value.flatMap((row, index) => (row.rowHidden ? [band.top + index] : [])));
  }
  return found.flat();
}

/** @param {Excel.Worksheet} sheet @param {Area} area */
async function hiddenColumns(sheet, area) {
  const columns = rangeOf(sheet, { ...area, bottom: area.top }).getColumnProperties({ columnHidden: true });
  await sheet.context.sync();
  return columns.value.flatMap((column, index) => (column.columnHidden ? [area.left + index] : []));
}

/**
 * The used area in pieces small enough to read, top to bottom. Each half is shrunk to its own values, so
 * that a stray cell far away costs a few calls and not the billions of cells between.
 * @param {Excel.Worksheet} sheet @param {Area} used
 */
export async function piecesOf(sheet, used) {
  /** @type {Area[]} */
  const pieces = [];
  let cells = 0;
  for (let waiting = [used]; waiting.length;) {
    const small = waiting.filter((area) => size(area) <= CELLS_A_READ);
    pieces.push(...small);
    cells += small.reduce((sum, area) => sum + size(area), 0);
    if (cells > CELLS_A_SHEET) {
      const limit = CELLS_A_SHEET.toLocaleString("en");
      throw new Error(
        `${used.sheet} has over ${limit} cells, too many for the pane. Save it and use \`cellcite ask FILE\`.`,
      );
    }
    const large = waiting.filter((area) => size(area) > CELLS_A_READ);
    waiting = large.length ? await usedIn(sheet, large.flatMap(halves)) : [];
  }
  return pieces.sort((one, other) => one.top - other.top);
}

/** @param {Excel.Worksheet} sheet @param {Area} area @returns {Promise<string[]>} */
async function mergesIn(sheet, area) {
  const merged = rangeOf(sheet, area).getMergedAreasOrNullObject().load("areaCount");
  await sheet.context.sync();
  if (merged.isNullObject) {
    // Past its limit the call "fails to return the result", which may be an error or may be this.
    const [start] = bands(area, CELLS_WITHIN_THE_MERGE_LIMIT);
    if (size(start) < size(area) && (await mergesIn(sheet, start)).length) throw new TooMuch();
    return [];
  }
  merged.areas.load("items/address");
  await sheet.context.sync();
  return merged.areas.items.map((range) => a1(parse(range.address)));
}

/** @param {Excel.Worksheet} sheet @param {Area} used */
export async function readMerges(sheet, used) {
  return [...new Set((await halving(used, (area) => mergesIn(sheet, area))).flat())];
}

/** Tables and defined names that lie on the used area. @param {Excel.Worksheet} sheet @param {Area} used */
export async function readNamedAreas(sheet, used) {
  const { context } = sheet;
  const tables = sheet.tables.load("items/name,items/showHeaders,items/showTotals");
  const lists = [context.workbook.names, sheet.names].map((names) =>
    names.load("items/name,items/visible,items/formula"),
  );
  await context.sync();
  const ranges = tables.items.map((table) => table.getRange().load("address"));
  if (ranges.length) await context.sync();
  const named = [
    ...tables.items.map(({ name, showHeaders, showTotals }, index) => ({
      name,
      area: ranges[index].address,
      is_table: true,
      header_rows: Number(showHeaders),
      total_rows: Number(showTotals),
    })),
    ...lists
      .flatMap((names) => names.items)
      .filter(({ name, visible }) => visible && !/^(_xl|Print_)/.test(name))
      .flatMap(
        ({ name, formula }) =>
          NAME_OF_ONE_AREA.exec(formula)
            ?.slice(1)
            .map((area) => ({ name, area })) ?? [],
      ),
  ];
  return named.filter(({ area }) => overlap(parse(area), used));
}
