// An answer's live formula into the selected cell.

/** @import { Answer, Area } from "../types.js" */

import { a1, overlap, parse } from "../pane/address.js";
import { codeOf, inExcel, rangeOf } from "./batch.js";

const AREAS_FOLLOWED = 200;
const CHARACTERS_QUOTED = 40;

/** @param {Answer} answer @param {(question: string) => Promise<boolean>} confirm */
export async function insertFormula({ insert, number_format: format }, confirm) {
  if (!insert) return;
  const { target, held } = await inExcel((context) => checkedTarget(context, insert.reads.map(parse)));
  const quoted = held.length > CHARACTERS_QUOTED ? `${held.slice(0, CHARACTERS_QUOTED)}…` : held;
  if (held && !(await confirm(`${a1(target)} holds “${quoted}”. Replace it with the formula?`))) return;
  return inExcel(async (context) => {
    const cell = rangeOf(context.workbook.worksheets.getItem(target.sheet), target);
    // Under the Text format Excel would show the formula itself.
    cell.numberFormat = [[format === "@" ? "General" : format]];
    cell.formulas = [[insert.formula]];
    await context.sync();
    return `Formula inserted in ${a1(target)}.`;
  });
}

/** @param {Excel.RequestContext} context @param {Area[]} reads */
async function checkedTarget(context, reads) {
  const cell = context.workbook.getActiveCell().load(["address", "formulas", "values"]);
  const protection = cell.worksheet.protection.load("protected");
  await context.sync();
  const target = parse(cell.address);
  if (protection.protected) {
    throw new Error(
      `${target.sheet} is protected. Select a cell on another sheet, or unprotect it on the Review tab.`,
    );
  }
  if (await feeds(context, target, reads)) {
    throw new Error(
      `The answer depends on ${a1(target)}, so a formula there would be circular. Select another cell.`,
    );
  }
  return { target, held: String(cell.formulas[0][0]) || String(cell.values[0][0]) };
}

/**
 * Whether a cell is among the areas, or reaches one through the user's formulas.
 * @param {Excel.RequestContext} context @param {Area} cell @param {Area[]} areas
 */
async function feeds(context, cell, areas) {
  const reached = new Map([["", cell]]);
  for (const area of reached.values()) {
    if (areas.some((read) => overlap(read, area))) return true;
    if (reached.size > AREAS_FOLLOWED) {
      throw new Error(
        `So many formulas depend on ${a1(cell)} that one there might be circular. Select another cell.`,
      );
    }
    for (const address of await dependents(context, area)) reached.set(address, parse(address));
  }
  return false;
}

/** @param {Excel.RequestContext} context @param {Area} area */
async function dependents(context, area) {
  const range = rangeOf(context.workbook.worksheets.getItem(area.sheet), area);
  const found = range.getDirectDependents().ranges.load("items/address");
  try {
    await context.sync();
  } catch (error) {
    if (codeOf(error) === "ItemNotFound") return []; // Excel's way of saying "none"
    throw error;
  }
  return found.items.map((each) => each.address);
}
