// Building elements. Every string becomes a text node, so a cell's text can never become markup.

/** @typedef {Node | string | false | null | undefined} Child */

const SVG = "http://www.w3.org/2000/svg";

// Strokes on a grid of 16.
const ICONS = {
  arrow: "M3 8h10M9 4l4 4-4 4",
  check: "M3 8.5l3.2 3L13 4.5",
  chevron: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  cloud: "M4.6 12.5a3 3 0 0 1-.4-6 4 4 0 0 1 7.7.8 2.6 2.6 0 0 1-.3 5.2z",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  eraser: "M6 13.5L2.5 10l7-7L14 7.5l-6 6zM6 13.5h8M5.5 7l4.5 4.5",
  folder: "M2 3.5h4l1.5 2H14v7H2z",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
  warning: "M8 2.2l6.3 11.3H1.7zM8 6.6v3M8 11.5v.1",
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} attributes
 *   A function listens to the event that its key names; false and undefined are left out.
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "0 0 16 16");
  picture.setAttribute("class", `icon icon-${name}`);
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", ICONS[name]);
  return picture;
}

/** @param {string} classes @param {() => unknown} click @param {Child[]} children */
export function button(classes, click, ...children) {
  return el("button", { type: "button", class: classes, click }, ...children);
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => unknown} click */
export function iconButton(name, label, click) {
  const attributes = { type: "button", class: "icon-button", "aria-label": label, title: label, click };
  return el("button", attributes, icon(name));
}

/** "1 row", "1,200 rows". @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A message with its `commands` set as code. @param {string} text */
export function prose(text) {
  return text.split("`").map((piece, index) => (index % 2 ? el("code", {}, piece) : piece));
}

/** Lets the arrow keys, Home and End move along a row of tabs. @param {KeyboardEvent} event */
export function moveAmongTabs(event) {
  const tabs = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")];
  const at = tabs.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  const to = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  const tab = tabs.at(to % tabs.length);
  tab?.focus();
  tab?.click();
}

/** @param {HTMLElement} tab @param {boolean} isSelected */
export function markTab(tab, isSelected) {
  tab.setAttribute("aria-selected", String(isSelected));
  tab.tabIndex = isSelected ? 0 : -1;
}
