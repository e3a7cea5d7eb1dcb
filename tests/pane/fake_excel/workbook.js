// The workbook behind the fake, and what a test does in the user's place: `fake.type`, `fake.call`.

// What any formula that is written evaluates to, so that a test notices if it is read back as data.
const FORMULA_RESULT = 424242;

function columnName(column) {
  return column
    ? columnName(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26))
    : "";
}

class Block {
  constructor(sheet, top, left, bottom = top, right = left) {
    if (top < 1 || left < 1 || bottom < top || right < left || bottom > 2 ** 20 || right > 2 ** 14) {
      throw new OfficeError("InvalidArgument");
    }
    Object.assign(this, { sheet, top, left, bottom, right });
  }

  get size() {
    return (this.bottom - this.top + 1) * (this.right - this.left + 1);
  }

  get a1() {
    const first = columnName(this.left) + this.top;
    return this.size === 1 ? first : `${first}:${columnName(this.right)}${this.bottom}`;
  }

  get address() {
    const { name } = this.sheet;
    return `${/^[A-Za-z_]+$/.test(name) ? name : `'${name.replaceAll("'", "''")}'`}!${this.a1}`;
  }

  get rows() {
    return Array.from({ length: this.bottom - this.top + 1 }, (_, index) => this.top + index);
  }

  get columns() {
    return Array.from({ length: this.right - this.left + 1 }, (_, index) => this.left + index);
  }

  get first() {
    return this.sheet.cell(this.top, this.left);
  }

  holds(row, column) {
    return this.top <= row && row <= this.bottom && this.left <= column && column <= this.right;
  }

  meets({ sheet, top, left, bottom, right }) {
    return (
      sheet === this.sheet &&
      top <= this.bottom &&
      bottom >= this.top &&
      left <= this.right &&
      right >= this.left
    );
  }

  map(each) {
    const { columns } = this;
    return this.rows.map((row) => columns.map((column) => each(this.sheet.cell(row, column), row, column)));
  }

  /** The smallest block around the values inside this one, or null. */
  used() {
    let [top, left, bottom, right] = [Infinity, Infinity, 0, 0];
    for (const [row, cells] of this.sheet.cells) {
      if (row < this.top || row > this.bottom) continue;
      for (const [column, cell] of cells) {
        if (cell.value === "" || column < this.left || column > this.right) continue;
        [top, left, bottom, right] = [
          Math.min(top, row),
          Math.min(left, column),
          Math.max(bottom, row),
          Math.max(right, column),
        ];
      }
    }
    return bottom ? new Block(this.sheet, top, left, bottom, right) : null;
  }
}

const BLANK = Object.freeze({ value: "" });

class FakeSheet {
  id = `{${crypto.randomUUID()}}`;
  /** By row, then column: {value, formula, format, isError, look, spill, link}. */
  cells = new Map();
  rules = [];

  constructor({
    name,
    cells = [],
    merges = [],
    hiddenRows = [],
    hiddenColumns = [],
    tables = [],
    visible = true,
  }) {
    Object.assign(this, { name, tables, visible, isProtected: false });
    this.hiddenRows = new Set(hiddenRows);
    this.hiddenColumns = new Set(hiddenColumns);
    this.merges = merges.map((address) => this.block(address));
    for (const [row, column, cell] of cells) this.put(row, column, cell);
  }

  block(address) {
    const corners = /^\$?([A-Z]+)\$?(\d+)(?::\$?([A-Z]+)\$?(\d+))?$/.exec(address);
    if (!corners) throw new OfficeError("InvalidArgument");
    const [, left, top, right = left, bottom = top] = corners;
    const number = (letters) => [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    return new Block(this, Number(top), number(left), Number(bottom), number(right));
  }

  cell(row, column) {
    return this.cells.get(row)?.get(column) ?? BLANK;
  }

  put(row, column, changes) {
    if (!this.cells.has(row)) this.cells.set(row, new Map());
    this.cells.get(row).set(column, { ...this.cell(row, column), ...changes });
  }

  /** As if typed: Excel makes formulas and numbers of text that looks like them. */
  enter(row, column, typed) {
    const cell = { value: typed, formula: undefined, isError: false };
    if (typeof typed === "string" && typed[0] === "'") cell.value = typed.slice(1);
    else if (typeof typed === "string" && this.cell(row, column).format !== "@") {
      if (typed.trim() && !Number.isNaN(Number(typed.replaceAll(",", ""))))
        cell.value = Number(typed.replaceAll(",", ""));
      else if (/^[=+\-@]/.test(typed)) Object.assign(cell, { formula: typed, value: FORMULA_RESULT });
    }
    this.put(row, column, cell);
  }

  unlocked() {
    if (this.isProtected) throw new OfficeError("AccessDenied");
    return this;
  }
}

const fake = {
  sheets: [],
  names: [],
  handlers: {},
  functions: {},
  isEditing: false,
  from1904: false,
  /** Past 512 merges: "error", or "null" for no result at all. Microsoft does not say which. */
  tooManyMerges: "error",
  syncs: 0,
  valuesRead: 0,

  open({ sheets, ...settings }) {
    Object.assign(this, settings, { sheets: sheets.map((sheet) => new FakeSheet(sheet)) });
    this.selection = this.sheets[0].block("A1");
  },

  sheet(name) {
    const found = name
      ? this.sheets.find((sheet) => sheet.name.toLowerCase() === name.toLowerCase())
      : this.selection.sheet;
    if (!found) throw new OfficeError("ItemNotFound");
    return found;
  },

  /** "B4" on the active sheet, or "Costs!B4". */
  at(address) {
    const [cells, name] = address.split("!").reverse();
    return this.sheet(name?.replace(/^'|'$/g, "")).block(cells);
  },

  emit(event, sheet) {
    for (const handler of this.handlers[event] ?? []) setTimeout(handler, 0, { worksheetId: sheet.id });
  },

  select(address) {
    this.show(this.at(address));
  },

  show(block) {
    if (block.sheet !== this.selection.sheet) this.emit("onActivated", block.sheet);
    this.selection = block;
  },

  type(address, typed, event = "onChanged") {
    const { sheet, top, left } = this.at(address);
    sheet.enter(top, left, typed);
    this.emit(event, sheet);
  },

  /** Cellcite's rules on a sheet, as addresses by fill colour. */
  highlights(name) {
    const found = {};
    for (const rule of this.sheet(name).rules.filter(({ formula }) => formula?.includes("cellcite"))) {
      (found[rule.fill] ??= []).push(...rule.areas);
    }
    return found;
  },

  /** =CELLCITE.ASK(question, range): its matrix, or {error, message}. */
  async call(question, address, invocation = {}) {
    const block = this.at(address);
    invocation.parameterAddresses = ["", block.address];
    try {
      return await this.functions.ASK(
        question,
        block.map((cell) => cell.value),
        invocation,
      );
    } catch (error) {
      return error instanceof CustomFunctions.Error
        ? { error: error.code, message: error.message }
        : { error: "#VALUE!" };
    }
  },
};
