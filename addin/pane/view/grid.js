// A sheet that scrolls. Only what is in view, and a margin around it, is ever in the page.

/** @import { Area, DrawnCell, SheetLayout } from "../types.js" */
/** @import { Tiles } from "./tiles.js" */

import { cellAt, LAST_COLUMN, LAST_ROW, overlap } from "../pane/address.js";
import { el, fill } from "../pane/dom.js";
import { areaOf, LINE_HEIGHT, Painter } from "./painter.js";
import { Ruler } from "./ruler.js";

// In pixels. view.css has the same sizes for the heads.
const ROW_HEIGHT = 24;
const CHARACTER_WIDTH = 7;
const CELL_PADDING = 10;
const HEAD_WIDTH = 56;
const HEAD_HEIGHT = 24;
const MARGIN = 240;
const TALLEST_ELEMENT = 15_000_000; // Firefox gives up a little above this

const USUAL_WIDTH = 10; // characters
const SPARE_ROWS = 60;
const SPARE_COLUMNS = 26;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Grid {
  selection = cellAt("", 1, 1);
  /** What is shown where the selection began. @type {DrawnCell | undefined} */
  activeCell;
  /** Where the selection began, and where it has been stretched to. */
  #anchor = this.selection;
  #reach = this.selection;
  #rows = new Ruler(1, () => 0);
  #columns = this.#rows;
  /** @type {Tiles | null} */
  #tiles = null;
  /** @type {Painter | null} */
  #painter = null;
  /** @type {Map<number, DrawnCell>} */
  #cells = new Map();
  /** @type {{ source: Area[], context: Area[] }} */
  #marks = { source: [], context: [] };
  #layer = el("div", { class: "layer" });
  #rowHeads = el("div", { class: "layer" });
  #columnHeads = el("div", { class: "layer" });
  #paper = el(
    "div",
    {
      class: "paper",
      pointerdown: (event) => this.#point(event),
      pointermove: (event) => this.#point(event),
    },
    this.#layer,
  );
  #window = el(
    "div",
    { class: "window" },
    el("div", { class: "corner" }),
    el("div", { class: "column-heads", "aria-hidden": "true" }, this.#columnHeads),
    el("div", { class: "row-heads", "aria-hidden": "true" }, this.#rowHeads),
    this.#paper,
  );
  #extent = el("div", { class: "extent" }, this.#window);

  element = el(
    "div",
    {
      class: "grid",
      tabindex: 0,
      role: "application",
      "aria-roledescription": "sheet",
      "aria-describedby": "selected-cell",
      scroll: () => this.#follow(),
      keydown: (event) => this.#move(event),
    },
    this.#extent,
  );

  /** @param {() => void} onDrawn */
  constructor(onDrawn) {
    this.onDrawn = onDrawn;
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** @param {string} sheet @param {SheetLayout} layout @param {Tiles} tiles @param {boolean} stays */
  show(sheet, { rows, columns, widths, heights }, tiles, stays) {
    const height = (lines = 1) => lines && ROW_HEIGHT + (lines - 1) * LINE_HEIGHT;
    const width = (characters = USUAL_WIDTH) =>
      characters && Math.round(characters * CHARACTER_WIDTH + CELL_PADDING);
    this.#rows = new Ruler(Math.min(rows + SPARE_ROWS, LAST_ROW), (row) => height(heights[row]));
    this.#columns = new Ruler(Math.min(columns + SPARE_COLUMNS, LAST_COLUMN), (column) =>
      width(widths[column]),
    );
    this.#extent.style.width = `${this.#columns.length + HEAD_WIDTH}px`;
    this.#extent.style.height = `${Math.min(this.#rows.length, TALLEST_ELEMENT) + HEAD_HEIGHT}px`;
    this.element.setAttribute("aria-label", `${sheet}. The arrow keys move among its cells.`);
    this.#tiles = tiles;
    tiles.onArrival = () => tiles === this.#tiles && this.#draw();
    if (!stays) {
      this.selection = this.#anchor = this.#reach = cellAt(sheet, 1, 1);
      this.element.scrollTo(0, 0);
    }
    this.#draw();
  }

  /** @param {Area[]} source @param {Area[]} context */
  mark(source, context) {
    this.#marks = { source, context };
    this.#draw();
  }

  /** @param {Area} area */
  select(area) {
    this.#anchor = cellAt(area.sheet, area.top, area.left);
    this.#stretch(cellAt(area.sheet, area.bottom, area.right));
  }

  /** @param {Area} cell */
  #stretch(cell) {
    const [{ top, left, sheet }, to] = [this.#anchor, (this.#reach = cell)];
    const [rows, columns] = [
      [top, to.top],
      [left, to.left],
    ];
    this.selection = {
      sheet,
      top: Math.min(...rows),
      left: Math.min(...columns),
      bottom: Math.max(...rows),
      right: Math.max(...columns),
    };
    this.#draw();
  }

  /** What is in view, in the sheet's own pixels. A very long sheet moves further than its scroll bar. */
  #view() {
    const { scrollLeft, scrollTop, scrollHeight, clientWidth, clientHeight } = this.element;
    const [width, height] = [clientWidth - HEAD_WIDTH, clientHeight - HEAD_HEIGHT];
    const gearing = Math.max(1, (this.#rows.length - height) / Math.max(1, scrollHeight - clientHeight));
    return { x: scrollLeft, y: Math.round(scrollTop * gearing), width, height, gearing };
  }

  /** Scrolls only if the area's first cell is out of view. @param {Area} area @param {boolean} centres */
  reveal({ top, left }, centres = true) {
    const { x, y, width, height, gearing } = this.#view();
    /** @param {Ruler} ruler @param {number} line @param {number} from @param {number} room */
    const offset = (ruler, line, from, room) => {
      const [start, end] = [ruler.start(line), ruler.end(line)];
      if (start >= from && end <= from + room) return from;
      if (centres) return end <= room ? 0 : start - room / 2;
      return start < from ? start : end - room;
    };
    this.element.scrollTo(
      offset(this.#columns, left, x, width),
      offset(this.#rows, top, y, height) / gearing,
    );
    this.#follow();
  }

  /** Slides the drawing, and draws again only when its margin is used up. */
  #follow() {
    if (!this.#painter) return;
    const { x, y, width, height } = this.#view();
    const { area } = this.#painter;
    const covers = (/** @type {Ruler} */ ruler, first = 0, last = 0, from = 0, to = 0) =>
      ruler.at(from) >= first && ruler.at(to) <= last;
    const isCovered =
      covers(this.#rows, area.top, area.bottom, y, y + height) &&
      covers(this.#columns, area.left, area.right, x, x + width);
    if (isCovered) this.#slide(this.#painter);
    else this.#draw();
  }

  /** @param {Painter} painter */
  #slide(painter) {
    const { x, y } = this.#view();
    this.#layer.style.transform = `translate(${painter.x - x}px, ${painter.y - y}px)`;
    this.#columnHeads.style.transform = `translateX(${painter.x - x}px)`;
    this.#rowHeads.style.transform = `translateY(${painter.y - y}px)`;
  }

  #draw() {
    const { x, y, width, height } = this.#view();
    if (!this.#tiles || width <= 0) return;
    this.#window.style.cssText = `width:${width + HEAD_WIDTH}px;height:${height + HEAD_HEIGHT}px`;
    const rows = this.#rows.between(y - MARGIN, y + height + MARGIN);
    const columns = this.#columns.between(x - MARGIN, x + width + MARGIN);
    const painter = (this.#painter = new Painter(
      this.#rows,
      this.#columns,
      rows,
      columns,
      this.selection.sheet,
    ));
    this.#cells = this.#tiles.around(painter.area, rows);
    const [sources, context] = [this.#marks.source, this.#marks.context].map((areas) =>
      painter.shownOf(areas, this.#cells),
    );
    const { backs, texts } = painter.cells(this.#cells, [...sources, ...context]);
    const active = this.#findActive(painter.area);
    const isOneCell =
      active && this.#anchor.top === this.#reach.top && this.#anchor.left === this.#reach.left;
    const selected = overlap(isOneCell ? areaOf(active, this.selection.sheet) : this.selection, painter.area);
    const marks = [
      ...context.map((area) => painter.box("mark context", area)),
      ...sources.map((area) => painter.box("mark source", area)),
    ];
    const heads = painter.heads(this.selection);
    fill(
      this.#layer,
      ...painter.lines(),
      ...backs,
      ...marks,
      ...texts,
      selected && painter.box("selection", selected),
    );
    fill(this.#rowHeads, ...heads.rows);
    fill(this.#columnHeads, ...heads.columns);
    this.#slide(painter);
    this.onDrawn();
  }

  /** Out of view the active cell is what it was when last seen. @param {Area} drawn */
  #findActive(drawn) {
    const cells = overlap(drawn, this.#anchor) ? [...this.#cells.values()] : [this.activeCell];
    this.activeCell = cells.find((cell) => cell && overlap(areaOf(cell, drawn.sheet), this.#anchor));
    return this.activeCell;
  }

  /** @param {PointerEvent} event */
  #point(event) {
    const isPress = event.type === "pointerdown";
    if (event.buttons !== 1 || (!isPress && !this.#paper.hasPointerCapture(event.pointerId))) return;
    const { x, y } = this.#view();
    const { left, top } = this.#paper.getBoundingClientRect();
    const cell = cellAt(
      this.selection.sheet,
      this.#rows.at(y + event.clientY - top),
      this.#columns.at(x + event.clientX - left),
    );
    if (isPress) this.#paper.setPointerCapture(event.pointerId);
    if (isPress && !event.shiftKey) this.select(cell);
    else if (cell.top !== this.#reach.top || cell.left !== this.#reach.left) this.#stretch(cell);
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [down, across] = ARROWS[event.key];
    const from = event.shiftKey ? this.#reach : this.#anchor;
    const cell = cellAt(from.sheet, this.#rows.next(from.top, down), this.#columns.next(from.left, across));
    this.reveal(cell, false);
    if (event.shiftKey) this.#stretch(cell);
    else this.select(cell);
  }
}
