// A file in the browser as the pane's host. The file itself is never changed.

/** @import { Answer, Area, FileSummary, Host, Part, Place, Scope, Session, Source, Work } from "../types.js" */
/** @import { Backend } from "../pane/backend.js" */

import { a1, size } from "../pane/address.js";
import { AddedAnswers } from "./added.js";
import { Book } from "./book.js";

const FILE_BYTES = 200_000_000;
const MILLISECONDS_TO_START_A_DOWNLOAD = 60_000;

/** @implements {Host} */
export class BrowserHost {
  events = new EventTarget();
  tidyLabel = "Download as tidy CSV";
  added = new AddedAnswers();
  /** @type {FileSummary | null} */
  file = null;
  /** Whether the file is the one that the server was started on. */
  isServed = true;
  /** @type {Part[]} */
  #parts = [];

  /** @param {Backend} backend @param {Session} session @param {(error: Error) => void} onError */
  constructor(backend, session, onError) {
    this.backend = backend;
    const fetchAbout = (/** @type {string} */ route, /** @type {object} */ fields) =>
      backend.about(route, this.#source(), fields);
    this.book = new Book(fetchAbout, this.added, session.own, onError, () =>
      this.events.dispatchEvent(new Event("sheet")),
    );
  }

  /** @param {Place} fields @returns {Source} */
  #source(fields = {}) {
    return { kind: "file", parts: this.#parts, fields };
  }

  /** Follows the served file when it is saved again. */
  async refresh() {
    if (!this.isServed) return;
    const { file } = await this.backend.request("file");
    if (!file) this.isServed = false;
    if (!this.isServed || file.id === this.file?.id) return;
    const changed = () => Promise.reject(new Error(`${file.name} has just been saved again. Try once more.`));
    await this.#take(file, { id: file.id, content: changed });
  }

  /** @param {File} dropped @param {Work} work */
  async open(dropped, work) {
    if (dropped.size > FILE_BYTES)
      throw new Error(`${dropped.name} is too large to drop here. Use \`cellcite serve FILE\`.`);
    work.onStep?.(`Opening ${dropped.name}`);
    const upload = { name: dropped.name, data: await base64(dropped) };
    /** @type {Part} */
    const part = { content: () => upload };
    const { file } = await this.backend.about(
      "file",
      { kind: "file", parts: [part], fields: {} },
      {},
      { signal: work.signal },
    );
    this.isServed = false;
    await this.#take(file, part);
    return true;
  }

  /** @param {FileSummary} file @param {Part} part */
  async #take(file, part) {
    const isNewerCopy = file.name === this.file?.name;
    this.file = file;
    this.#parts = [part];
    if (!isNewerCopy) {
      this.events = new EventTarget(); // The old workbook's pane goes, and its listeners with it.
      this.added.clear();
    }
    await this.book.open(file, isNewerCopy);
    this.events.dispatchEvent(new Event("edit"));
  }

  /** @param {Scope | Place} where @returns {Promise<Source>} */
  async source(where) {
    await this.refresh();
    const { sheet, selection } = this.book;
    if (typeof where !== "string") return this.#source(where);
    if (where === "workbook") return this.#source({ active: sheet });
    if (where !== "selection") return this.#source({ sheet });
    if (size(selection) === 1)
      throw new Error("Select one block of cells, with its headers, then ask again.");
    return this.#source({ sheet, within: a1(selection) });
  }

  /** @param {Source} source */
  isOutdated(source) {
    return source.parts !== this.#parts;
  }

  /** @param {Answer} answer @returns {Promise<string>} */
  async fingerprint({ watch = [] }) {
    return (await this.backend.about("digest", this.#source(), { areas: watch })).digest;
  }

  /** @param {Area[]} sources @param {Area[]} context */
  highlight(sources, context) {
    return this.book.highlight(sources, context);
  }

  clear() {
    return this.book.highlight([], []);
  }

  /** @param {Area} area */
  goTo(area) {
    return this.book.goTo(area);
  }

  /** @param {Answer} answer */
  async addToAnswers(answer) {
    const kept = { ...answer, candidates: [] };
    const [row, fingerprint] = await Promise.all([
      this.backend.request("row", kept),
      this.fingerprint(answer),
    ]);
    this.added.add({ answer: kept, row, fingerprint });
    return "Added. Download the workbook to keep it.";
  }

  /** @param {Work} work */
  async download(work) {
    await this.refresh();
    const { copy, converted } = /** @type {FileSummary} */ (this.file);
    for (const { answer, fingerprint } of this.added.entries) {
      if (fingerprint === (await this.fingerprint(answer))) continue;
      throw new Error(
        `The cells behind “${answer.question}” have changed. Ask it again and add it, or remove it from New answers.`,
      );
    }
    const answers = this.added.entries.map(({ answer }) => answer);
    save(await this.backend.file("download", this.#source(), { answers }, work), copy);
    this.added.isUnsaved = false;
    return converted
      ? "The copy has the values and looks of the original, but not its formulas or charts."
      : undefined;
  }

  /** @param {Source} source @param {object} fields @param {Work} work */
  async saveTidy(source, fields, work) {
    save(
      await this.backend.file("tidy", source, { ...fields, csv: true }, work),
      `${source.fields.sheet} tidy.csv`,
    );
  }
}

/** @param {File} file @returns {Promise<string>} */
function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.onerror = () =>
      reject(new Error(`${file.name} cannot be read. Drop a workbook file, not a folder.`));
    reader.readAsDataURL(file);
  });
}

/** @param {Blob} content @param {string} name */
function save(content, name) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), MILLISECONDS_TO_START_A_DOWNLOAD);
}
