// What the pane keeps between visits: settings and a team's token, never a question or a cell.
// A browser may refuse storage to a framed page. The pane then works on and forgets.

const PREFIX = "cellcite.1.";

/** @template T @param {string} key @param {T} otherwise @returns {T} */
export function stored(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} key @param {unknown} value */
export function store(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {}
}
