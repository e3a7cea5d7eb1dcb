// Addresses as buttons that jump to their cells.

/** @import { Area } from "../types.js" */
/** @import { Pane } from "./pane.js" */

import { a1, areasOf, parse } from "./address.js";
import { button, el } from "./dom.js";

const CHIPS_AT_FIRST = 6;
const CHIPS_A_STEP = 60;

/** @param {Area | string} place @param {Pane} pane */
export function goTo(place, pane) {
  return pane.feedback.trying(() => pane.host.goTo(typeof place === "string" ? parse(place) : place));
}

/**
 * The first few, and more on request: an answer may cite tens of thousands.
 * @param {string[]} references @param {"source" | "context"} kind @param {Pane} pane
 * @param {string} [home] The sheet whose name goes without saying.
 */
export function chips(references, kind, pane, home) {
  const areas = areasOf(references);
  const more = button("chip more", () => add(CHIPS_A_STEP)[0].focus());
  const element = el("div", { class: "chips" }, more);
  let shown = 0;

  /** @param {Area} area */
  function chip(area) {
    const label = `Go to ${a1(area)} on ${area.sheet}`;
    const attributes = { type: "button", class: `chip ${kind}`, "aria-label": label, title: label };
    const sheet = area.sheet !== home && el("span", { class: "sheet" }, area.sheet);
    return el("button", { ...attributes, click: () => goTo(area, pane) }, sheet, a1(area));
  }

  /** @param {number} count */
  function add(count) {
    const added = areas.slice(shown, (shown += count)).map(chip);
    more.before(...added);
    more.textContent = `${(areas.length - shown).toLocaleString("en")} more`;
    if (shown >= areas.length) more.remove();
    return added;
  }

  add(areas.length === CHIPS_AT_FIRST + 1 ? areas.length : CHIPS_AT_FIRST);
  return element;
}
