// The small bar chart of a ranked or grouped answer.

/** @import { Answer, Bar } from "../types.js" */
/** @import { Pane } from "./pane.js" */

import { goTo } from "./chips.js";
import { el } from "./dom.js";

/**
 * Bars start at zero, and those that the answer names stand out.
 * @param {Answer} answer
 * @param {Pane} pane
 */
export function chart({ chart: bars, values }, pane) {
  const low = Math.min(0, ...bars.map((bar) => bar.value));
  const span = Math.max(0, ...bars.map((bar) => bar.value)) - low || 1;
  const isNamed = (/** @type {Bar} */ bar) =>
    values.some((value) => value === bar.value || String(value) === bar.label);
  const hasWinner = bars.some(isNamed) && values.length < bars.length;

  /** @param {Bar} bar */
  function line(bar) {
    const length = el("span", { class: hasWinner && !isNamed(bar) ? "bar rival" : "bar" });
    length.style.marginLeft = `${(100 * (Math.min(0, bar.value) - low)) / span}%`;
    length.style.width = `${(100 * Math.abs(bar.value)) / span}%`;
    const { cell } = bar;
    const label = { class: "label", title: bar.label, dir: "auto" };
    return el(
      "li",
      {},
      cell
        ? el("button", { ...label, type: "button", click: () => goTo(cell, pane) }, bar.label)
        : el("span", label, bar.label),
      el("span", { class: "track" }, length),
      el("span", { class: "amount" }, bar.text),
    );
  }

  return el("ol", { class: "chart", "aria-label": "Chart" }, ...bars.map(line));
}
