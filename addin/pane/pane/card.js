// One answer: the figure, how the question was read, its sources, its formula and what to do with it.

/** @import { Answer, Entry, Reading } from "../types.js" */
/** @import { AskPanel } from "./ask.js" */
/** @import { Pane } from "./pane.js" */

import { chart } from "./chart.js";
import { chips } from "./chips.js";
import { button, counted, el, icon, iconButton } from "./dom.js";

const LONGEST_FIGURE = 22;
const LONGEST_PHRASE = 90;
const REFERENCES_COPIED = 20;
const REMEMBERED = "You chose this reading before.";

/** @param {Entry} entry @param {AskPanel} panel */
export function card(entry, panel) {
  const { answer } = entry;
  const body = answer.status === "answered" ? answered(entry, panel) : unsure(entry, panel);
  return el(
    "article",
    { class: `card ${answer.status}${entry.stale ? " stale" : ""}`, "aria-label": "Answer" },
    entry.stale && staleBanner(entry, panel),
    el("p", { class: "question", dir: "auto" }, answer.question),
    ...body,
  );
}

/** @param {Entry} entry @param {AskPanel} panel */
function answered(entry, panel) {
  const { answer } = entry;
  const { pane } = panel;
  // Where the chart shows every item with its figure, spelling them out above it would only repeat it.
  const isCharted = answer.chart.length > 2 && answer.chart.length === answer.values.length;
  const [headline, reading] = isCharted ? [answer.reading, ""] : [answer.text, answer.reading];
  const length = headline.length > LONGEST_PHRASE ? "long" : headline.length > LONGEST_FIGURE ? "phrase" : "";
  const home = entry.place.sheet;
  return [
    el(
      "div",
      { class: "headline" },
      el("p", { class: `figure ${length}`, dir: "auto" }, headline),
      iconButton("copy", "Copy with source", () => copy(withSource(answer), pane)),
    ),
    !answer.verified && el("p", {}, el("span", { class: "tag warn" }, "Unverified")),
    reading && el("p", { class: "reading", dir: "auto" }, reading),
    answer.chart.length > 0 && chart(answer, pane),
    notes(answer.notes.filter((note) => note !== REMEMBERED)),
    el(
      "dl",
      { class: "facts" },
      ...fact("Sources", answer.cells.length > 0 && chips(answer.cells, "source", pane, home)),
      ...fact("Context", answer.context.length > 0 && chips(answer.context, "context", pane, home)),
      ...fact("Formula", answer.formula && formula(answer.formula, pane)),
    ),
    answer.verified && actions(entry, pane),
    otherReadings(entry, panel),
    footer(entry, panel),
  ];
}

/** @param {Entry} entry @param {AskPanel} panel */
function unsure(entry, panel) {
  const { question, text, candidates } = entry.answer;
  const { sheet } = entry.place;
  return [
    el("p", { class: "figure phrase" }, "Not sure"),
    el("p", { class: "reading", dir: "auto" }, text.replace(/^Not sure\.\s*/, "")),
    notes(entry.answer.notes),
    sheet && button("link wider", () => panel.ask(question, { active: sheet }), "Look in the whole workbook"),
    candidates.length > 0 && el("h2", {}, candidates.length > 1 ? "Closest readings" : "Closest reading"),
    candidates.length > 0 && readings(entry, panel),
  ];
}

/** @param {Entry} entry @param {AskPanel} panel */
function staleBanner({ answer, place }, panel) {
  return el(
    "div",
    { class: "stale-banner", role: "status" },
    el("p", {}, el("strong", {}, "Stale."), " Its cells have changed."),
    button("link", () => panel.ask(answer.question, place), "Ask again"),
  );
}

/** @param {string[]} texts */
function notes(texts) {
  return (
    texts.length > 0 && el("ul", { class: "notes" }, ...texts.map((text) => el("li", { dir: "auto" }, text)))
  );
}

/** @param {string} name @param {HTMLElement | false | null | ""} content */
function fact(name, content) {
  return content ? [el("dt", {}, name), el("dd", {}, content)] : [];
}

/** @param {string} text @param {Pane} pane */
function formula(text, pane) {
  const code = el(
    "code",
    { tabindex: 0 },
    ...(text.match(/[^,(]+[,(]*|[,(]+/g) ?? []).flatMap((piece) => [piece, el("wbr")]),
  );
  return el(
    "div",
    { class: "formula" },
    code,
    iconButton("copy", "Copy the formula", () => copy(text, pane)),
  );
}

/** A stale answer must not be written anywhere. @param {Entry} entry @param {Pane} pane */
function actions({ answer, stale }, { host, feedback }) {
  /** @param {string} label @param {string} classes @param {() => Promise<string | void>} task */
  const action = (label, classes, task) =>
    el(
      "button",
      { type: "button", class: classes, disabled: stale, click: () => feedback.telling(task) },
      label,
    );
  const insert =
    answer.insert && host.insert?.bind(host, answer, (text) => feedback.confirm(text, "Replace"));
  return el(
    "div",
    { class: "actions" },
    insert && action("Insert formula", "button primary", insert),
    action("Add to Answers", insert ? "button" : "button primary", () => host.addToAnswers(answer)),
  );
}

/** @param {Entry} entry @param {AskPanel} panel */
function otherReadings(entry, panel) {
  const { length } = entry.answer.candidates;
  const summary = el("summary", {}, icon("chevron"), counted(length, "other reading"));
  return length > 0 && el("details", { class: "others" }, summary, readings(entry, panel));
}

/** @param {Entry} entry @param {AskPanel} panel */
function readings(entry, panel) {
  const option = (/** @type {Reading} */ reading) =>
    button(
      "option",
      () => panel.choose(entry, reading),
      el(
        "span",
        {},
        el("strong", { dir: "auto" }, reading.text),
        el("small", { dir: "auto" }, reading.reading),
      ),
      icon("arrow"),
    );
  return el(
    "ul",
    { class: "options" },
    ...entry.answer.candidates.map((reading) => el("li", {}, option(reading))),
  );
}

/** @param {Entry} entry @param {AskPanel} panel */
function footer(entry, panel) {
  const { remembered, reasoner, model_calls: calls, seconds } = entry.answer;
  if (remembered) {
    return el(
      "footer",
      {},
      "Your reading, remembered for this layout.",
      button("link", () => panel.forget(entry), "Forget"),
    );
  }
  const time = seconds < 1 ? `${Math.max(1, Math.round(seconds * 1000))} ms` : `${seconds.toFixed(1)} s`;
  const by = reasoner === "plan" ? "Your reading" : `Answered by ${reasoner}`;
  return el("footer", {}, `${by} · ${calls ? counted(calls, "model call") : "no model"} · ${time}`);
}

/** @param {Answer} answer */
function withSource({ text, reading, cells }) {
  const more =
    cells.length > REFERENCES_COPIED
      ? ` and ${(cells.length - REFERENCES_COPIED).toLocaleString("en")} more`
      : "";
  const source = cells.length
    ? `Source: ${cells.slice(0, REFERENCES_COPIED).join(", ")}${more}`
    : "Unverified";
  // The fixed first word keeps a cell's text from becoming a formula where this is pasted.
  return `Answer: ${text} (${[reading, source].filter(Boolean).join(". ")})`.replace(/\s+/g, " ");
}

/** @param {string} text @param {Pane} pane */
function copy(text, pane) {
  return pane.feedback.telling(async () => {
    await navigator.clipboard.writeText(text).catch(() => {
      throw new Error("The clipboard is not open to this pane. Select the text and copy it.");
    });
    return "Copied.";
  });
}
