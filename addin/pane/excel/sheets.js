// The snapshots that the pane keeps, so that an unchanged sheet is not sent again.

/** @import { Part, Snapshot, Work } from "../types.js" */

import { size } from "../pane/address.js";
import { bands } from "./batch.js";
import { readExtent } from "./extent.js";
import { readSnapshot, readValues } from "./snapshot.js";

// Excel's events are known to miss some changes, so values are read for every question while that is
// quick. A larger sheet is read again only after an event, or when its extent or hidden lines differ.
export const CELLS_ALWAYS_READ = 100_000;
const CELLS_SAMPLED = 20_000;

/** @typedef {{ part: Part, snapshot: Snapshot, events: number, extent: string, values: string }} Kept */

export class Sheets {
  /** By worksheet id. @type {Map<string, Kept>} */
  #kept = new Map();
  /** @type {Map<string, number>} */
  #events = new Map();
  /** Until Excel reports its events, nothing that is kept can be trusted. */
  isListening = false;

  /** @param {string} id */
  noteEvent(id) {
    this.#events.set(id, (this.#events.get(id) ?? 0) + 1);
  }

  /** @param {string} id */
  drop(id) {
    this.#kept.delete(id);
  }

  /**
   * @param {Excel.Worksheet} sheet With its id and name loaded.
   * @param {Work} work @param {boolean} maySample Whether the top of a large sheet will do.
   * @returns {Promise<Part>}
   */
  async partOf(sheet, work, maySample = false) {
    const events = this.#events.get(sheet.id) ?? 0;
    const extent = await readExtent(sheet);
    const { used } = extent;
    const isLarge = used !== null && size(used) > CELLS_ALWAYS_READ;
    const kept = this.#kept.get(sheet.id);
    const extentText = JSON.stringify([sheet.name, extent]);
    const seemsSame = this.isListening && kept?.events === events && kept.extent === extentText;
    if (isLarge && seemsSame) return kept.part;
    if (isLarge && maySample) {
      const top = await readExtent(sheet, bands(used, CELLS_SAMPLED)[0]);
      const sample = await readSnapshot(sheet, sheet.name, top, await readValues(sheet, top, work), work);
      return { content: () => sample };
    }
    const blocks = await readValues(sheet, extent, work);
    const values = isLarge ? "" : JSON.stringify(blocks);
    if (seemsSame && kept.values === values) return kept.part;
    const snapshot = await readSnapshot(sheet, sheet.name, extent, blocks, work);
    const isSame = kept && JSON.stringify(kept.snapshot) === JSON.stringify(snapshot);
    const part = isSame ? kept.part : { content: () => snapshot };
    this.#kept.set(sheet.id, { part, snapshot, events, extent: extentText, values });
    return part;
  }
}
