// The sheets that Cellcite adds when asked: Answers, and a tidy copy of a table.

/** @import { AnswerRow, Own, TidyTable } from "../types.js" */

import { bands, inExcel, literal, rangeOf } from "./batch.js";

const HEADER_FILL = "#1F3864";
const POINTS_A_CHARACTER = 5.6;
const CELLS_A_WRITE = 20_000;
const SHEET_NAME_CHARACTERS = 31;
const DAYS_BEFORE_1970 = 25_569; // in a workbook that counts from 1900
const MILLISECONDS_A_DAY = 86_400_000;

/** @param {Excel.RequestContext} context @returns {Promise<(iso: string) => number>} */
async function serials(context) {
  const start = context.workbook.functions.date(1970, 1, 1).load("value");
  await context.sync();
  const days = start.value ?? DAYS_BEFORE_1970;
  return (iso) => days + Date.parse(iso.length > 10 ? `${iso.replace(" ", "T")}Z` : iso) / MILLISECONDS_A_DAY;
}

/** @param {Excel.Worksheet[]} sheets @param {string} first @param {string} stem */
function freeName(sheets, first, stem) {
  const taken = new Set(sheets.map((sheet) => sheet.name.toLowerCase()));
  let name = first;
  for (let number = 1; taken.has(name.toLowerCase()); number++)
    name = number > 1 ? `${stem} ${number}` : stem;
  return name;
}

/** @param {Excel.RequestContext} context @param {string} name @param {string[]} columns */
function addSheet(context, name, columns) {
  const sheet = context.workbook.worksheets.add(name);
  const header = sheet.getRangeByIndexes(0, 0, 1, columns.length);
  header.values = [columns];
  header.format.font.bold = true;
  header.format.font.color = "#FFFFFF";
  header.format.fill.color = HEADER_FILL;
  sheet.freezePanes.freezeRows(1);
  return sheet;
}

/** It is known by its first row, as in a file. @param {Excel.RequestContext} context @param {Own} own */
async function answersSheet(context, own) {
  const sheets = context.workbook.worksheets.load("items/name");
  await context.sync();
  const firstRows = sheets.items.map((sheet) =>
    sheet.getRangeByIndexes(0, 0, 1, own.columns.length).load("values"),
  );
  await context.sync();
  const found = sheets.items
    .filter((_, index) => firstRows[index].values[0].join("\n") === own.columns.join("\n"))
    .at(-1);
  if (found) return found;
  const sheet = addSheet(context, freeName(sheets.items, own.sheet, `Cellcite ${own.sheet}`), own.columns);
  own.widths.forEach((width, column) => {
    sheet.getRangeByIndexes(0, column, 1, 1).format.columnWidth = width * POINTS_A_CHARACTER;
  });
  return sheet;
}

/** @param {AnswerRow} row @param {Own} own */
export function addAnswerRow(row, own) {
  return inExcel(async (context) => {
    const serial = await serials(context);
    const sheet = (await answersSheet(context, own)).load("name");
    const used = sheet.getUsedRange(true).load(["rowIndex", "rowCount"]);
    await context.sync();
    const index = used.rowIndex + used.rowCount;
    const cells = sheet.getRangeByIndexes(index, 0, 1, own.columns.length);
    // Setting a link also sets the cell's text, so it comes first.
    const linked = sheet.getRangeByIndexes(index, own.columns.indexOf("Sources"), 1, 1);
    if (row.link) linked.hyperlink = { documentReference: row.link };
    const format = row.number_format === "@" ? "General" : row.number_format;
    cells.numberFormat = [["General", "General", format, "General", "General", own.time_format]];
    const [question, answer, reading, sources] = [row.question, row.answer, row.reading, row.sources].map(
      literal,
    );
    cells.formulas = [[question, answer, row.formula ?? "", reading, sources, serial(row.time)]];
    cells.format.wrapText = true;
    cells.format.verticalAlignment = Excel.VerticalAlignment.top;
    cells.format.horizontalAlignment = Excel.HorizontalAlignment.left;
    await context.sync();
    return `Added to ${sheet.name}, row ${index + 1}.`;
  });
}

/** @param {TidyTable} table @param {string} source The name of the sheet that it came from. */
export function addTidySheet({ columns, rows }, source) {
  return inExcel(async (context) => {
    const sheets = context.workbook.worksheets.load("items/name");
    const serial = await serials(context);
    const stem = `${source.slice(0, SHEET_NAME_CHARACTERS - 9)} tidy`;
    const name = freeName(sheets.items, stem, stem);
    const sheet = addSheet(context, name, columns);
    const all = { sheet: name, top: 2, left: 1, bottom: rows.length + 1, right: columns.length };
    for (const band of bands(all, CELLS_A_WRITE)) {
      const cells = rows
        .slice(band.top - 2, band.bottom - 1)
        .map((row) => row.map((value) => written(value, serial)));
      const range = rangeOf(sheet, band);
      range.numberFormat = cells.map((row) => row.map(([, format]) => format));
      range.values = cells.map((row) => row.map(([value]) => value));
      await context.sync();
    }
    sheet.getUsedRange(true).format.autofitColumns();
    sheet.activate();
    await context.sync();
    return `Written to the new sheet ${name}.`;
  });
}

/**
 * A value, and the format that shows it.
 * @param {TidyTable["rows"][0][0]} value @param {(iso: string) => number} serial
 * @returns {[string | number | boolean, string]}
 */
function written(value, serial) {
  if (value === null) return ["", "General"];
  if (typeof value !== "object") return [typeof value === "string" ? literal(value) : value, "General"];
  if ("date" in value)
    return [serial(value.date), value.date.length > 10 ? "yyyy-mm-dd hh:mm" : "yyyy-mm-dd"];
  const milliseconds = "time" in value ? Date.parse(`1970-01-01T${value.time}Z`) : value.seconds * 1_000;
  return [milliseconds / MILLISECONDS_A_DAY, "[h]:mm:ss"];
}
