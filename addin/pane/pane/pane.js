// The pane itself: four tabs over one host. It is the same in Excel and in the browser view.

/** @import { Host, Place, Scope, Session, Work } from "../types.js" */
/** @import { Backend } from "./backend.js" */

import { AskPanel } from "./ask.js";
import { CheckPanel } from "./check.js";
import { choices } from "./choices.js";
import { el, iconButton, markTab, moveAmongTabs } from "./dom.js";
import { Feedback } from "./feedback.js";
import { SettingsPanel } from "./settings.js";
import { StructurePanel } from "./structure.js";

/** @typedef {{ element: HTMLElement, feedbackPlace?: HTMLElement, open(): unknown }} Panel */

export class Pane {
  feedback = new Feedback();

  /** @param {Host} host @param {Backend} backend @param {Session} session */
  constructor(host, backend, session) {
    this.host = host;
    this.backend = backend;
    this.session = session;
    this.asking = new AskPanel(this);
    /** @type {Record<string, Panel>} */
    this.panels = {
      Ask: this.asking,
      Structure: new StructurePanel(this),
      Check: new CheckPanel(this),
      Settings: new SettingsPanel(this),
    };
    this.tabs = Object.keys(this.panels).map((name) => this.#tab(name));
    this.shown = "Ask";
    const clear = iconButton("eraser", "Clear highlights", () => this.clear());
    const tabs = el(
      "div",
      { role: "tablist", "aria-label": "Cellcite", keydown: moveAmongTabs },
      ...this.tabs,
    );
    const keydown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && this.feedback.cancel();
    this.element = el(
      "section",
      { class: "pane", "aria-label": "Cellcite", keydown },
      el("header", {}, tabs, clear),
      ...Object.values(this.panels).map((panel) => panel.element),
    );
    host.events.addEventListener(
      "sheet",
      () => ["Structure", "Check"].includes(this.shown) && this.show(this.shown),
    );
  }

  /** @param {string} name */
  #tab(name) {
    const { element } = this.panels[name];
    Object.assign(element, { id: `panel-${name}`, className: "panel" });
    element.setAttribute("role", "tabpanel");
    element.setAttribute("aria-labelledby", `tab-${name}`);
    const click = () => this.show(name);
    return el(
      "button",
      { type: "button", role: "tab", id: `tab-${name}`, "aria-controls": element.id, click },
      name,
    );
  }

  /** @param {string} name */
  show(name) {
    this.shown = name;
    Object.entries(this.panels).forEach(([each, panel], index) => {
      panel.element.hidden = each !== name;
      markTab(this.tabs[index], each === name);
    });
    const panel = this.panels[name];
    (panel.feedbackPlace ?? panel.element).prepend(this.feedback.element);
    panel.open();
  }

  clear() {
    return this.feedback.telling(async () => (await this.host.clear()) ?? "Highlights cleared.");
  }

  /**
   * Reads the workbook as it is now, and asks the server about it under the user's settings.
   * @param {string} route @param {Scope | Place} where @param {object} fields @param {Work} work
   */
  async about(route, where, fields, work) {
    const source = await this.host.source(where, work);
    return {
      source,
      result: await this.backend.about(route, source, { ...choices(this.session), ...fields }, work),
    };
  }
}
