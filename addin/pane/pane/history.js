// The answers given so far, and which of them have gone stale.

/** @import { Answer, Entry, Host, Place, Source } from "../types.js" */

const ENTRIES_KEPT = 30;
const MILLISECONDS_AFTER_AN_EDIT = 300;

export class History {
  /** Newest first. @type {Entry[]} */
  entries = [];
  #timer = 0;

  /** @param {Host} host @param {() => void} onChange */
  constructor(host, onChange) {
    this.host = host;
    this.onChange = onChange;
    host.events.addEventListener("edit", () => this.#checkSoon());
  }

  /**
   * It takes the place of `replaced`, and of an answer to the same question there.
   * @param {Answer} answer
   * @param {Place} place
   * @param {Entry} [replaced]
   */
  add(answer, place, replaced) {
    /** @type {Entry} */
    const entry = { answer, place, stale: false };
    const isRepeat = (/** @type {Entry} */ old) =>
      old.answer.question === answer.question && old.place.sheet === place.sheet;
    this.entries = [entry, ...this.entries.filter((old) => old !== replaced && !isRepeat(old))].slice(
      0,
      ENTRIES_KEPT,
    );
    return entry;
  }

  /**
   * Notes what an answer's cells hold now. An edit while it was worked out makes it stale at once.
   * @param {Entry} entry
   * @param {Source} source
   */
  async watch(entry, source) {
    if (!entry.answer.watch) return;
    const fingerprint = await this.host.fingerprint(entry.answer).catch(() => "unread");
    const isOutdated = this.host.isOutdated(source);
    entry.fingerprint = isOutdated ? "outdated" : fingerprint;
    this.#mark(entry, isOutdated);
  }

  #checkSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#check(), MILLISECONDS_AFTER_AN_EDIT);
  }

  /** Undoing an edit makes an answer fresh again. */
  async #check() {
    for (const entry of this.entries) {
      if (!entry.answer.watch || !entry.fingerprint) continue;
      const now = await this.host.fingerprint(entry.answer).catch(() => undefined);
      if (now !== undefined) this.#mark(entry, now !== entry.fingerprint);
    }
  }

  /** @param {Entry} entry @param {boolean} stale */
  #mark(entry, stale) {
    if (entry.stale === stale) return;
    entry.stale = stale;
    this.onChange();
  }
}
