// The cells of one sheet, fetched a tile at a time as they come into view.

/** @import { Area, DrawnCell, Style } from "../types.js" */

import { a1, LAST_COLUMN, LAST_ROW } from "../pane/address.js";

/** @typedef {(route: string, fields: object) => Promise<any>} FetchAbout */

const ROWS = 128;
const COLUMNS = 32;
const TILES_KEPT = 200;
const FETCHES_AT_ONCE = 3;
const MILLISECONDS_BEFORE_RETRYING = 3_000;

/** @param {number} row @param {number} column */
export function keyOf(row, column) {
  return row * LAST_COLUMN + column;
}

export class Tiles {
  /** By the key of their first cell, least recently used first. @type {Map<number, DrawnCell[]>} */
  #tiles = new Map();
  /** @type {Set<number>} */
  #fetching = new Set();
  #failedAt = -Infinity;
  onArrival = () => {};

  /** @param {string} sheet @param {FetchAbout} fetchAbout @param {(error: Error) => void} onError */
  constructor(sheet, fetchAbout, onError) {
    this.sheet = sheet;
    this.fetchAbout = fetchAbout;
    this.onError = onError;
  }

  /**
   * What has arrived of the tiles under an area, by `keyOf`. A few of the rest are sent for, so that a
   * fast scroll does not queue up every tile that it passes.
   * @param {Area} area @param {number[]} rows Those of its rows that are not hidden.
   */
  around(area, rows) {
    /** @type {Map<number, DrawnCell>} */
    const cells = new Map();
    for (const top of new Set(rows.map((row) => row - ((row - 1) % ROWS)))) {
      for (let left = area.left - ((area.left - 1) % COLUMNS); left <= area.right; left += COLUMNS) {
        for (const cell of this.#tile(top, left)) cells.set(keyOf(cell.row, cell.column), cell);
      }
    }
    return cells;
  }

  /** @param {number} top @param {number} left */
  #tile(top, left) {
    const key = keyOf(top, left);
    const tile = this.#tiles.get(key);
    if (tile) {
      this.#tiles.delete(key);
      this.#tiles.set(key, tile);
    } else if (!this.#fetching.has(key) && this.#fetching.size < FETCHES_AT_ONCE) {
      if (performance.now() > this.#failedAt + MILLISECONDS_BEFORE_RETRYING) this.#fetch(key, top, left);
    }
    return tile ?? [];
  }

  /** @param {number} key @param {number} top @param {number} left */
  async #fetch(key, top, left) {
    const [bottom, right] = [Math.min(top + ROWS - 1, LAST_ROW), Math.min(left + COLUMNS - 1, LAST_COLUMN)];
    this.#fetching.add(key);
    try {
      const area = a1({ sheet: this.sheet, top, left, bottom, right });
      /** @type {{styles: Style[], cells: (Omit<DrawnCell, "style"> & {style: number})[]}} */
      const { styles, cells } = await this.fetchAbout("cells", { sheet: this.sheet, area });
      this.#tiles.set(
        key,
        cells.map((cell) => ({ ...cell, style: styles[cell.style] })),
      );
      const [oldest] = this.#tiles.keys();
      if (this.#tiles.size > TILES_KEPT) this.#tiles.delete(oldest);
    } catch (error) {
      this.#failedAt = performance.now();
      this.onError(/** @type {Error} */ (error));
    }
    this.#fetching.delete(key);
    this.onArrival();
  }
}
