// Highlights as conditional formats that bear Cellcite's tag. They paint over the user's fills without
// replacing them, and only rules with the tag are ever deleted.

/** @import { Area, Own } from "../types.js" */

import { a1 } from "../pane/address.js";
import { codeOf, inExcel } from "./batch.js";

const ADDRESS_CHARACTERS = 8_000; // Excel silently cuts a list of ranges at 8,192
const TEXT_COLOUR = "#000000"; // a header in white would vanish on a pale fill

/** @param {Area[]} areas @returns {string[]} Lists of addresses, each short enough for one call. */
function addressLists(areas) {
  /** @type {string[]} */
  const lists = [];
  for (const address of areas.map(a1)) {
    const last = lists.length - 1;
    if (last >= 0 && lists[last].length + address.length < ADDRESS_CHARACTERS) lists[last] += `,${address}`;
    else lists.push(address);
  }
  return lists;
}

/** @param {Excel.Worksheet} sheet */
function isLocked({ protection }) {
  return protection.protected && !protection.options.allowFormatCells;
}

/** @param {Excel.RequestContext} context */
async function allSheets(context) {
  const sheets = context.workbook.worksheets.load(
    "items/id,items/name,items/protection/protected,items/protection/options",
  );
  await context.sync();
  return sheets.items;
}

export class Highlights {
  /**
   * Ids of the sheets that may have our rules. At first any may, from an earlier day.
   * @type {Set<string> | null}
   */
  #painted = null;
  /** One change at a time, or a slow clearing could undo the next answer's highlights. */
  #turn = /** @type {Promise<unknown>} */ (Promise.resolve());

  /** @param {Own} own */
  constructor(own) {
    this.own = own;
  }

  /** @template T @param {(context: Excel.RequestContext) => Promise<T>} work */
  #inTurn(work) {
    const done = this.#turn.then(() => inExcel(work));
    this.#turn = done.catch(() => {});
    return done;
  }

  /** @param {Area[]} sources @param {Area[]} headers */
  show(sources, headers) {
    const most = this.own.ranges_highlighted;
    return this.#inTurn(async (context) => {
      const sheets = await allSheets(context);
      await this.#remove(sheets.filter((sheet) => this.#painted?.has(sheet.id) ?? true));
      const cited = sheets.filter((sheet) =>
        [sources, headers].some((areas) => areas.some((area) => area.sheet === sheet.name)),
      );
      for (const sheet of cited.filter((each) => !isLocked(each))) {
        this.#painted?.add(sheet.id);
        // A new rule goes first, so sources win where the two meet.
        this.#paint(sheet, headers.slice(0, most), this.own.context_fill);
        this.#paint(sheet, sources.slice(0, most), this.own.source_fill);
      }
      await context.sync();
      const locked = cited.find(isLocked);
      if (locked)
        return `${locked.name} is protected, so its cells are not highlighted. Choose a source to select it.`;
      if (sources.length > most) {
        return `The first ${most.toLocaleString("en")} of ${sources.length.toLocaleString("en")} source ranges are highlighted.`;
      }
    });
  }

  clear() {
    return this.#inTurn(async (context) => {
      const [locked] = await this.#remove(await allSheets(context));
      if (locked)
        throw new Error(
          `${locked.name} is protected, so its highlights stay. Unprotect it on the Review tab.`,
        );
    });
  }

  /** @param {Excel.Worksheet} sheet @param {Area[]} areas @param {string} colour */
  #paint(sheet, areas, colour) {
    for (const list of addressLists(areas.filter((area) => area.sheet === sheet.name))) {
      const { custom } = sheet.getRanges(list).conditionalFormats.add(Excel.ConditionalFormatType.custom);
      custom.rule.formula = `=${this.own.tag}`;
      custom.format.fill.color = `#${colour}`;
      custom.format.font.color = TEXT_COLOUR;
    }
  }

  /**
   * @param {Excel.Worksheet[]} sheets
   * @returns {Promise<Excel.Worksheet[]>} Those that are locked with our rules.
   */
  async #remove(sheets) {
    const locked = [];
    for (const sheet of sheets) {
      const ours = await this.#ourRules(sheet);
      if (ours.length && isLocked(sheet)) locked.push(sheet);
      else if (ours.length) {
        // A rule is known by its place in the list, so the last goes first.
        ours.reverse().forEach((rule) => rule.delete());
        await sheet.context.sync();
      }
    }
    this.#painted = new Set(locked.map((sheet) => sheet.id));
    return locked;
  }

  /** @param {Excel.Worksheet} sheet */
  async #ourRules(sheet) {
    const rules = sheet.getRange().conditionalFormats.load("items/type");
    await sheet.context.sync();
    const custom = rules.items.filter((rule) => rule.type === Excel.ConditionalFormatType.custom);
    return this.#tagged(custom);
  }

  /**
   * Excel fails to read some rules of the user's own. Those are found by halving, and left alone.
   * @param {Excel.ConditionalFormat[]} rules @returns {Promise<Excel.ConditionalFormat[]>}
   */
  async #tagged(rules) {
    if (!rules.length) return [];
    const tests = rules.map((rule) => rule.custom.rule.load("formula"));
    try {
      await rules[0].context.sync();
    } catch (error) {
      if (!codeOf(error) || codeOf(error) === "InvalidOperationInCellEditMode") throw error;
      if (rules.length === 1) return [];
      const middle = rules.length >> 1;
      return [...(await this.#tagged(rules.slice(0, middle))), ...(await this.#tagged(rules.slice(middle)))];
    }
    return rules.filter((_, index) => tests[index].formula.replace(/^=/, "") === this.own.tag);
  }
}
