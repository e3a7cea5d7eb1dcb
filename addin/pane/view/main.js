// The browser view: a workbook on the left, and the same pane as in Excel on the right.

import { Backend } from "../pane/backend.js";
import { connect } from "../pane/connect.js";
import { button, el, fill, icon } from "../pane/dom.js";
import { Pane } from "../pane/pane.js";
import { BrowserHost } from "./host.js";

const MILLISECONDS_BETWEEN_LOOKS = 1_500;

const backend = new Backend();
const session = await connect(backend);
const host = new BrowserHost(backend, session, (error) => pane.feedback.warn(error.message));
let pane = new Pane(host, backend, session);

const kinds = session.readers.map((suffix) => `.${suffix}`);
/** @type {HTMLInputElement} */
const picker = el("input", {
  type: "file",
  accept: kinds.join(),
  hidden: true,
  change: () => open(picker.files?.[0]),
});
const name = el("h1", { dir: "auto" });
const download = button("button", save, icon("download"), el("span", {}, "Download with answers"));
const bar = el(
  "header",
  { class: "top-bar" },
  el("img", { src: "/static/icons/icon.svg", alt: "", width: 22, height: 22 }),
  el("span", { class: "brand" }, "Cellcite"),
  name,
  button("button", () => picker.click(), icon("folder"), el("span", {}, "Open")),
  download,
  picker,
);
const welcome = el(
  "div",
  { class: "welcome" },
  el("h2", {}, "Drop a workbook here"),
  el(
    "p",
    {},
    session.team
      ? "It goes to your team’s server, and your file is never changed."
      : "It stays on this computer, and your file is never changed.",
  ),
  button("button primary", () => picker.click(), "Choose a file"),
  el("small", {}, kinds.join("  ")),
);
const main = el("main");

function draw() {
  const { file } = host;
  document.title = file ? `${file.name} · Cellcite` : "Cellcite";
  fill(name, file?.name);
  download.hidden = !file;
  download.disabled = !host.added.entries.length;
  download.title = download.disabled ? "Choose Add to Answers on an answer first" : "";
}

/** Each workbook gets a pane of its own, with its own history. */
function layOut() {
  if (host.file) {
    pane = new Pane(host, backend, session);
    fill(main, host.book.element, pane.element);
    pane.show("Ask");
    pane.asking.focus();
  } else {
    welcome.append(pane.feedback.element);
    fill(main, welcome);
  }
  draw();
}

/** @param {File | undefined} file */
async function open(file) {
  picker.value = "";
  if (!file) return;
  // A newer copy of the same file keeps the answers, and those that it outdates are marked.
  const isAnother = file.name !== host.file?.name;
  const question =
    "The answers that you added have not been downloaded. Open another workbook and lose them?";
  if (isAnother && host.added.isUnsaved && !(await pane.feedback.confirm(question, "Open"))) return;
  if (!(await pane.feedback.during("file", (work) => host.open(file, work))) || !isAnother) return;
  layOut();
}

async function save() {
  const said = await pane.feedback.during("file", (work) => host.download(work));
  if (said) pane.feedback.tell(said);
}

/** @param {DragEvent} event */
function onDrag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") open(event.dataTransfer.files[0]);
}

/** The served file is followed on the disk. While Excel saves it, it may be unreadable for a moment. */
async function follow() {
  if (!document.hidden) await host.refresh().catch(() => {});
  setTimeout(follow, MILLISECONDS_BETWEEN_LOOKS);
}

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, onDrag);
addEventListener("beforeunload", (event) => host.added.isUnsaved && event.preventDefault());
host.added.onChange = () => {
  host.book.drawTabs();
  draw();
};
fill(document.body, bar, main);
const failure = await host.refresh().catch((/** @type {Error} */ error) => error);
layOut();
if (failure) pane.feedback.warn(failure.message);
if (host.isServed) setTimeout(follow, MILLISECONDS_BETWEEN_LOOKS);
