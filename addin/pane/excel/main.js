// The pane inside Excel. The same page is the shared runtime of =CELLCITE.ASK.

import { Backend } from "../pane/backend.js";
import { connect, showGate } from "../pane/connect.js";
import { el, fill } from "../pane/dom.js";
import { Pane } from "../pane/pane.js";
import { registerAsk } from "./functions.js";
import { ExcelHost } from "./host.js";

const LIGHTNESS_OF_DARK_THEMES = 0x80;

/** Office has a theme of its own, which need not be the system's. */
function followOfficeTheme() {
  const background = Office.context.officeTheme?.bodyBackgroundColor;
  if (!background) return;
  const green = Number.parseInt(background.slice(3, 5), 16);
  document.documentElement.dataset.theme = green < LIGHTNESS_OF_DARK_THEMES ? "dark" : "light";
}

async function start() {
  if (typeof Office === "undefined") {
    return showGate(
      "Office.js did not load",
      "Excel fetches it from Microsoft. Check your connection, then reopen this pane.",
    );
  }
  const backend = new Backend();
  if (typeof CustomFunctions !== "undefined") registerAsk(backend);
  const { host: application } = await Office.onReady();
  if (application !== Office.HostType.Excel) {
    return showGate("This page belongs in Excel", `Without Excel, open \`${location.origin}\` instead.`);
  }
  followOfficeTheme();
  if (!Office.context.requirements.isSetSupported("ExcelApi", "1.13")) {
    return showGate(
      "This Excel is too old",
      "The pane needs Excel 2021 or Microsoft 365. `cellcite serve FILE` works without Excel.",
    );
  }
  const session = await connect(backend);
  const host = new ExcelHost(backend, session);
  const pane = new Pane(host, backend, session);
  fill(
    document.body,
    el("main", { class: "alone" }, el("h1", { class: "unseen" }, "Cellcite"), pane.element),
  );
  pane.show("Ask");
  pane.asking.focus();
  await pane.feedback.trying(() => host.listen());
}

start();
