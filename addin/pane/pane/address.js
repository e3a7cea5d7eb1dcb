// References such as `Costs!E8:H8`, as the server and Excel write them.

/** @import { Area } from "../types.js" */

export const LAST_ROW = 1_048_576;
export const LAST_COLUMN = 16_384;

const CORNER = /^\$?([A-Z]{1,3})?\$?(\d+)?$/;

/** 1 is "A" and 28 is "AB". @param {number} column @returns {string} */
export function letters(column) {
  const rest = Math.floor((column - 1) / 26);
  return (rest ? letters(rest) : "") + String.fromCharCode(65 + ((column - 1) % 26));
}

/** @param {string} text @param {number} row @param {number} column Both serve where `text` has none. */
function corner(text, row, column) {
  const [, name, number] = CORNER.exec(text) ?? [];
  if (!name && !number) throw new Error(`${text} is not a cell address.`);
  const named = name && [...name].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return [number ? Number(number) : row, named || column];
}

/** Whole columns (`A:C`) and whole rows are read too. @param {string} reference @returns {Area} */
export function parse(reference) {
  const cut = reference.lastIndexOf("!");
  const name = reference.slice(0, Math.max(cut, 0));
  const [first, last = first] = reference.slice(cut + 1).split(":");
  const [top, left] = corner(first, 1, 1);
  const [bottom, right] = corner(last, LAST_ROW, LAST_COLUMN);
  const sheet = name.startsWith("'") ? name.slice(1, -1).replaceAll("''", "'") : name;
  return { sheet, top, left, bottom, right };
}

/** @param {string} sheet @param {number} row @param {number} column @returns {Area} */
export function cellAt(sheet, row, column) {
  return { sheet, top: row, left: column, bottom: row, right: column };
}

/** The address without its sheet. @param {Area} area */
export function a1(area) {
  const first = letters(area.left) + area.top;
  return size(area) === 1 ? first : `${first}:${letters(area.right)}${area.bottom}`;
}

/** @param {Area} area */
export function size(area) {
  return (area.bottom - area.top + 1) * (area.right - area.left + 1);
}

/** @param {Area} one @param {Area} other @returns {Area | null} */
export function overlap(one, other) {
  const [top, bottom] = [Math.max(one.top, other.top), Math.min(one.bottom, other.bottom)];
  const [left, right] = [Math.max(one.left, other.left), Math.min(one.right, other.right)];
  const meet = one.sheet === other.sheet && top <= bottom && left <= right;
  return meet ? { sheet: one.sheet, top, left, bottom, right } : null;
}

/**
 * An answer's references as few areas: neighbours in the list that make a line are joined.
 * @param {string[]} references
 */
export function areasOf(references) {
  /** @type {Area[]} */
  const areas = [];
  for (const area of references.map(parse)) {
    const last = areas.at(-1);
    if (last?.sheet !== area.sheet) areas.push(area);
    else if (last.left === area.left && last.right === area.right && last.bottom + 1 === area.top) {
      last.bottom = area.bottom;
    } else if (last.top === area.top && last.bottom === area.bottom && last.right + 1 === area.left) {
      last.right = area.right;
    } else areas.push(area);
  }
  return areas;
}
