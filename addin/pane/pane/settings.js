// The Settings tab: model, builder and reasoner, where the data goes, and remembered readings.

/** @import { Choices, Plugin } from "../types.js" */
/** @import { Pane } from "./pane.js" */

import { choices, choose, NO_MODEL, privacy } from "./choices.js";
import { button, el, fill, icon, prose } from "./dom.js";
import { store, stored } from "./storage.js";

export class SettingsPanel {
  #privacy = el("p", { role: "status" });
  #fields = el("div", { class: "fields" });
  #readings = el("div");
  #version = el("p", { class: "hint" });
  element = el("div", {}, this.#privacy, this.#fields, this.#readings, this.#version);

  /** @param {Pane} pane */
  constructor(pane) {
    this.pane = pane;
  }

  /** The server may have been restarted with another plugin or model, so it is asked again. */
  async open() {
    const { backend, feedback, session } = this.pane;
    this.#draw();
    await feedback.trying(async () => {
      const now = await backend.request("session");
      const isSame = JSON.stringify(now) === JSON.stringify(session);
      Object.assign(session, now);
      if (!isSame) this.#draw();
      if (!session.team) await this.#listReadings();
    });
  }

  #draw() {
    const { session } = this.pane;
    const without = session.models.length
      ? "Cellcite answers by itself, in milliseconds."
      : "To offer a model here, start the server with `cellcite serve --model NAME`.";
    const models = session.models.map(({ name }) => ({
      name,
      description: "Asked only when the reasoner needs it.",
    }));
    const change = (/** @type {{target: HTMLInputElement}} */ { target }) => {
      store("highlight", target.checked);
      // The last answer's highlights would otherwise seem to belong to the next.
      if (!target.checked) this.pane.clear();
    };
    fill(
      this.#fields,
      this.#field("model", "Model", [{ name: NO_MODEL, description: without }, ...models]),
      this.#field("builder", "Builder", session.builders),
      this.#field("reasoner", "Reasoner", session.reasoners),
      el(
        "label",
        { class: "switch" },
        el("input", { type: "checkbox", checked: stored("highlight", true), change }),
        "Highlight the sources of each answer",
      ),
    );
    fill(this.#version, `Cellcite ${session.version}`);
    this.#drawPrivacy();
  }

  #drawPrivacy() {
    const { leaves, full } = privacy(this.pane.session);
    this.#privacy.className = leaves ? "promise leaves" : "promise";
    fill(this.#privacy, icon(leaves ? "cloud" : "lock"), el("span", {}, full));
  }

  /** @param {keyof Choices} key @param {string} label @param {Plugin[]} offered */
  #field(key, label, offered) {
    const help = el("small", { id: `help-${key}` });
    const options = offered.map(({ name }) =>
      el("option", { value: name }, name === NO_MODEL ? "No model" : name),
    );
    const select = el("select", { id: `choice-${key}`, "aria-describedby": help.id }, ...options);
    const describe = () => {
      const { description = "", package: origin = "" } = offered[select.selectedIndex] ?? {};
      fill(help, ...prose(description), origin && ` (from the plugin ${origin})`);
    };
    select.value = choices(this.pane.session)[key];
    select.addEventListener("change", () => {
      choose(key, select.value);
      describe();
      this.#drawPrivacy();
    });
    describe();
    return el("div", { class: "field" }, el("label", { for: select.id }, label), select, help);
  }

  async #listReadings() {
    /** @type {{questions: string[]}} */
    const { questions } = await this.pane.backend.request("readings");
    /** @param {string} question */
    const line = (question) => {
      const forget = button("link", () => this.#forget(question), "Forget");
      forget.setAttribute("aria-label", `Forget ${question}`);
      return el(
        "li",
        { class: "row" },
        el("span", { class: "asked", dir: "auto", title: question }, question),
        forget,
      );
    };
    fill(
      this.#readings,
      el("h2", {}, "Remembered readings"),
      questions.length
        ? el("ul", { class: "history" }, ...questions.map(line))
        : el(
            "p",
            { class: "hint" },
            "None yet. When you pick a reading, Cellcite uses it again for that question and layout.",
          ),
    );
  }

  /** @param {string} question */
  #forget(question) {
    return this.pane.feedback.telling(async () => {
      await this.pane.backend.request("forget", { question });
      await this.#listReadings();
      return "Reading forgotten.";
    });
  }
}
