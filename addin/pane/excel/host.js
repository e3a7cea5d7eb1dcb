// Excel as the pane's host.

/** @import { Answer, Area, Host, Place, Scope, Session, Source, Work } from "../types.js" */
/** @import { Backend } from "../pane/backend.js" */

import { a1, parse, size } from "../pane/address.js";
import { inExcel, rangeOf } from "./batch.js";
import { CELLS_A_READ, readExtent } from "./extent.js";
import { Highlights } from "./highlights.js";
import { insertFormula } from "./insert.js";
import { addAnswerRow, addTidySheet } from "./new-sheets.js";
import { Sheets } from "./sheets.js";
import { isOwn } from "./snapshot.js";

/** @implements {Host} */
export class ExcelHost {
  events = new EventTarget();
  tidyLabel = "Tidy to a new sheet";
  insert = insertFormula;
  #sheets = new Sheets();
  /** How often each sheet was edited, and how often edited or calculated. By worksheet id. */
  #edits = /** @type {Record<string, number>} */ ({});
  #changes = /** @type {Record<string, number>} */ ({});
  /** `#edits` of each source's sheets when they were read. @type {WeakMap<Source, [string, number][]>} */
  #editsAtReading = new WeakMap();
  /** Since the last event or question. @type {Map<string, string>} */
  #fingerprints = new Map();

  /** @param {Backend} backend @param {Session} session */
  constructor(backend, session) {
    this.backend = backend;
    this.own = session.own;
    this.highlights = new Highlights(session.own);
  }

  /** Waits out a cell that is being edited, since the pane may well be opened during that. */
  async listen() {
    /** @param {Record<string, number>[]} counts */
    const noting = (...counts) => {
      return async (/** @type {{worksheetId: string}} */ { worksheetId: id }) => {
        this.#sheets.noteEvent(id);
        this.#fingerprints = new Map();
        for (const count of counts) count[id] = (count[id] ?? 0) + 1;
        if (counts.length) this.events.dispatchEvent(new Event("edit"));
      };
    };
    await Excel.run({ delayForCellEdit: true }, async (context) => {
      const sheets = context.workbook.worksheets;
      sheets.onChanged.add(noting(this.#edits, this.#changes));
      sheets.onRowSorted.add(noting(this.#edits, this.#changes));
      sheets.onColumnSorted.add(noting(this.#edits, this.#changes));
      sheets.onCalculated.add(noting(this.#changes));
      sheets.onRowHiddenChanged.add(noting(this.#changes));
      sheets.onFormatChanged.add(noting());
      sheets.onDeleted.add(noting(this.#changes));
      sheets.onDeleted.add(async ({ worksheetId }) => this.#sheets.drop(worksheetId));
      sheets.onActivated.add(async () => this.events.dispatchEvent(new Event("sheet")));
      await context.sync();
    });
    this.#sheets.isListening = true;
  }

  /** @param {Scope | Place} where @param {Work} work */
  source(where, work) {
    this.#fingerprints = new Map();
    return inExcel(async (context) => {
      const { fields, sheets } = await placeOf(context, where);
      /** @type {Source} */
      const source = { kind: "sheets", parts: [], fields };
      this.#editsAtReading.set(
        source,
        sheets.map(({ id }) => [id, this.#edits[id] ?? 0]),
      );
      for (const sheet of sheets)
        source.parts.push(await this.#sheets.partOf(sheet, work, where === "sample"));
      return source;
    });
  }

  /** @param {Source} source */
  isOutdated(source) {
    return this.#editsAtReading.get(source)?.some(([id, count]) => (this.#edits[id] ?? 0) !== count) ?? false;
  }

  /** Answers about one list watch the same cells, which are read once for them all. @param {Answer} answer */
  async fingerprint({ watch = [], plan }) {
    const mindsHiding = Boolean(plan?.includes("visible("));
    const [known, key] = [this.#fingerprints, JSON.stringify([watch, mindsHiding])];
    const fingerprint = known.get(key) ?? (await this.#readWatched(watch, mindsHiding));
    known.set(key, fingerprint);
    return fingerprint;
  }

  /**
   * An area too large to read after every edit counts as changed whenever its sheet is.
   * @param {string[]} watch
   * @param {boolean} mindsHiding
   */
  #readWatched(watch, mindsHiding) {
    return inExcel(async (context) => {
      const sheets = context.workbook.worksheets.load("items/id,items/name");
      await context.sync();
      let cellsLeft = CELLS_A_READ;
      const watched = watch.map(parse).map((area) => {
        const sheet = sheets.items.find(({ name }) => name === area.sheet);
        const isRead = sheet && (cellsLeft -= size(area)) >= 0;
        return { area, sheet, range: isRead ? rangeOf(sheet, area).load(["values", "formulas"]) : null };
      });
      await context.sync();
      const found = [];
      for (const { area, sheet, range } of watched) {
        found.push(range ? this.#usersValues(range) : sheet && (this.#changes[sheet.id] ?? 0));
        if (sheet && mindsHiding) found.push((await readExtent(sheet, area)).hidden_rows);
      }
      return JSON.stringify(found);
    });
  }

  /** @param {Excel.Range} range */
  #usersValues({ values, formulas }) {
    return values.map((row, down) =>
      row.map((value, across) => (isOwn(formulas[down][across], this.own.tag) ? "" : value)),
    );
  }

  /** @param {Area[]} sources @param {Area[]} context */
  highlight(sources, context) {
    return this.highlights.show(sources, context);
  }

  clear() {
    return this.highlights.clear();
  }

  /** @param {Area} area */
  goTo(area) {
    return inExcel(async (context) => {
      const sheet = context.workbook.worksheets.getItem(area.sheet).load("visibility");
      await context.sync();
      if (sheet.visibility !== Excel.SheetVisibility.visible)
        throw new Error(`${area.sheet} is a hidden sheet. Unhide it to see ${a1(area)}.`);
      sheet.activate();
      rangeOf(sheet, area).select();
      await context.sync();
    });
  }

  /** @param {Answer} answer */
  async addToAnswers(answer) {
    return addAnswerRow(await this.backend.request("row", { ...answer, candidates: [] }), this.own);
  }

  /** @param {Source} source @param {object} fields @param {Work} work */
  async saveTidy(source, fields, work) {
    return addTidySheet(await this.backend.about("tidy", source, fields, work), source.fields.sheet ?? "");
  }
}

/**
 * The sheets that a question is about, and how the request names them.
 * @param {Excel.RequestContext} context @param {Scope | Place} where
 * @returns {Promise<{ fields: Place, sheets: Excel.Worksheet[] }>}
 */
async function placeOf(context, where) {
  const { worksheets } = context.workbook;
  const place = typeof where === "string" ? {} : where;
  const front = (place.sheet ? worksheets.getItem(place.sheet) : worksheets.getActiveWorksheet()).load([
    "id",
    "name",
  ]);
  if (where === "workbook" || (typeof where !== "string" && !where.sheet)) {
    worksheets.load("items/id,items/name,items/visibility");
    await context.sync();
    const hidden = worksheets.items.filter((sheet) => sheet.visibility !== Excel.SheetVisibility.visible);
    return {
      fields: { active: place.active ?? front.name, hidden: hidden.map(({ name }) => name) },
      sheets: worksheets.items,
    };
  }
  const selection = where === "selection" && context.workbook.getSelectedRanges().areas.load("items/address");
  await context.sync();
  if (!selection) return { fields: { ...place, sheet: front.name }, sheets: [front] };
  const [area, ...more] = selection.items.map((range) => parse(range.address));
  if (more.length || size(area) === 1)
    throw new Error("Select one block of cells, with its headers, then ask again.");
  return { fields: { sheet: front.name, within: a1(area) }, sheets: [front] };
}
