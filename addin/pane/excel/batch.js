// Talking to Excel: batches with plain errors, and reads cut to the size that Excel allows.

/** @import { Area } from "../types.js" */

import { size } from "../pane/address.js";

const PROTECTED =
  "That sheet or workbook is protected, so Cellcite cannot change it. Unprotect it on the Review tab.";
/** @type {Record<string, string>} */
const MESSAGES = {
  InvalidOperationInCellEditMode: "Excel is editing a cell. Press Enter or Esc there, then try again.",
  AccessDenied: PROTECTED,
  ItemNotFound: "That sheet is no longer in the workbook, or has been renamed.",
  InactiveWorkbook: "Another workbook is in front. Click this one, then try again.",
};
const CODES_OF_TOO_MUCH = [
  "ResponsePayloadSizeLimitExceeded",
  "RangeExceedsLimit",
  "GeneralException",
  "Timeout",
];

/** Excel gave nothing, and no error, for a range that it found too large. */
export class TooMuch extends Error {
  message = "Excel would not give up the contents of this sheet.";
}

/** @param {unknown} error @returns {string} */
export function codeOf(error) {
  return error instanceof OfficeExtension.Error ? error.code : "";
}

/** An error of Excel's in the user's words. @param {unknown} error */
export function plain(error) {
  const code = codeOf(error);
  return code ? new Error(MESSAGES[code] ?? `Excel refused: ${/** @type {Error} */ (error).message}`) : error;
}

/** @template T @param {(context: Excel.RequestContext) => Promise<T>} work @returns {Promise<T>} */
export function inExcel(work) {
  return Excel.run(work).catch((error) => Promise.reject(plain(error)));
}

/** @param {Excel.Worksheet} sheet @param {Area} area */
export function rangeOf(sheet, { top, left, bottom, right }) {
  return sheet.getRangeByIndexes(top - 1, left - 1, bottom - top + 1, right - left + 1);
}

/** @param {Area} area @returns {Area[]} */
export function halves(area) {
  if (area.top < area.bottom) {
    const middle = (area.top + area.bottom) >> 1;
    return [
      { ...area, bottom: middle },
      { ...area, top: middle + 1 },
    ];
  }
  const middle = (area.left + area.right) >> 1;
  return [
    { ...area, right: middle },
    { ...area, left: middle + 1 },
  ];
}

/** Bands of whole rows, each of at most `cells`, or of one row. @param {Area} area @param {number} cells */
export function bands(area, cells) {
  const height = Math.max(1, Math.floor(cells / (area.right - area.left + 1)));
  const count = Math.ceil((area.bottom - area.top + 1) / height);
  return Array.from({ length: count }, (_, number) => {
    const top = area.top + number * height;
    return { ...area, top, bottom: Math.min(area.bottom, top + height - 1) };
  });
}

/**
 * Reads an area, or its halves if Excel finds it too much: for its size, or for more than 512 merges.
 * @template T @param {Area} area @param {(area: Area) => Promise<T>} read @returns {Promise<T[]>}
 */
export async function halving(area, read) {
  try {
    return [await read(area)];
  } catch (error) {
    if (size(area) === 1 || !(error instanceof TooMuch || CODES_OF_TOO_MUCH.includes(codeOf(error))))
      throw error;
    const [first, second] = halves(area);
    return [...(await halving(first, read)), ...(await halving(second, read))];
  }
}

/** Text that Excel must not take for a formula, a number or a date. @param {string} text */
export function literal(text) {
  return text && `'${text}`;
}
