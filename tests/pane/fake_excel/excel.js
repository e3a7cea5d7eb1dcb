// The part of the Excel API that the pane uses, with Microsoft's documented limits.

const CELLS_A_READ = 5_000_000;
const MERGES_A_READ = 512;
const ADDRESS_CHARACTERS = 8_192;

/** Past the limit Excel gives null, and no error. */
const matrix = (each) => (block) => (block.size > CELLS_A_READ ? null : block.map(each));
const allOrNull = (flags) => (flags.every(Boolean) ? true : flags.some(Boolean) ? null : false);
const formatting = (block) => block.sheet.unlocked();
const events = (...names) => Object.fromEntries(names.map((name) => [name, ["Event", () => name]]));

function writing(put, event) {
  return (block, rows) => {
    if (rows.length !== block.rows.length || rows.some((row) => row.length !== block.columns.length)) {
      throw new OfficeError("InvalidArgument", "The array does not match the size of the range.");
    }
    const sheet = block.sheet.unlocked();
    block.map((_, row, column) => {
      const given = rows[row - block.top][column - block.left];
      if (given !== null) put(sheet, row, column, given);
    });
    fake.emit(event, sheet);
  };
}

const entering = writing((sheet, row, column, typed) => sheet.enter(row, column, typed), "onChanged");

function typeOf({ value, isError }) {
  return isError
    ? "Error"
    : value === ""
      ? "Empty"
      : { string: "String", number: "Double", boolean: "Boolean" }[typeof value];
}

function properties({ look = {} }) {
  const border = (side) => [side, { style: look.borders?.includes(side) ? "Continuous" : "None" }];
  return {
    format: {
      font: { bold: Boolean(look.bold), italic: Boolean(look.italic), color: look.color ?? "#000000" },
      fill: { color: look.fill ?? "#FFFFFF", pattern: look.fill ? "Solid" : "None" },
      borders: Object.fromEntries(["top", "left", "bottom", "right"].map(border)),
      horizontalAlignment: look.align ?? "General",
      indentLevel: look.indent ?? 0,
    },
  };
}

/** A merge whose first cell is outside the range is missed, as in Excel. */
function mergedAreas(block) {
  const merges = block.sheet.merges.filter((merge) => block.holds(merge.top, merge.left));
  if (merges.length > MERGES_A_READ && fake.tooManyMerges === "error")
    throw new OfficeError("GeneralException");
  return merges.length && merges.length <= MERGES_A_READ ? merges : null;
}

function directDependents(block) {
  const found = [];
  for (const [row, cells] of block.sheet.cells) {
    for (const [column, { formula = "" }] of cells) {
      const references = formula.match(/(?<![!\w:$])\$?[A-Z]+\$?\d+(:\$?[A-Z]+\$?\d+)?/g) ?? [];
      if (references.some((address) => block.sheet.block(address).meets(block)))
        found.push(new Block(block.sheet, row, column));
    }
  }
  if (!found.length) throw new OfficeError("ItemNotFound");
  return found;
}

function addSheet(_, name) {
  if (name.length > 31 || fake.sheets.some((sheet) => sheet.name.toLowerCase() === name.toLowerCase())) {
    throw new OfficeError("InvalidArgument");
  }
  fake.sheets.push(new FakeSheet({ name }));
  return fake.sheets.at(-1);
}

function addRule(blocks, type) {
  const rule = { type, areas: blocks.map((block) => block.a1) };
  const sheet = blocks[0].sheet.unlocked();
  sheet.rules.unshift(rule);
  return { sheet, rule, index: 0 };
}

function ruleFormula({ rule }) {
  if (rule.type !== "Custom" || rule.isUnreadable) throw new OfficeError("GeneralException");
  return rule.formula;
}

const KINDS = {
  Workbook: {
    to: { worksheets: ["Worksheets"], names: ["Names", () => fake.names], functions: ["Functions"] },
    get: {
      getActiveCell: ["Range", ({ selection }) => new Block(selection.sheet, selection.top, selection.left)],
      getSelectedRanges: ["RangeAreas", ({ selection }) => [selection]],
    },
  },
  Functions: {
    get: {
      date: [
        "Result",
        (_, year, month, day) => Date.UTC(year, month - 1, day) / 864e5 + 25569 - 1462 * fake.from1904,
      ],
    },
  },
  Result: { read: { value: (value) => value } },
  Names: { items: ["Name", (names) => names] },
  Name: { read: { name: (it) => it.name, visible: () => true, formula: (it) => it.formula } },
  Event: { act: { add: (name, handler) => (fake.handlers[name] ??= []).push(handler) } },
  Worksheets: {
    items: ["Worksheet", () => fake.sheets],
    to: events(
      "onChanged",
      "onCalculated",
      "onFormatChanged",
      "onRowHiddenChanged",
      "onRowSorted",
      "onColumnSorted",
      "onActivated",
      "onDeleted",
    ),
    get: {
      getItem: ["Worksheet", (_, name) => fake.sheet(name)],
      getActiveWorksheet: ["Worksheet", () => fake.sheet()],
    },
    make: { add: ["Worksheet", addSheet] },
  },
  Worksheet: {
    read: {
      id: (it) => it.id,
      name: (it) => it.name,
      visibility: (it) => (it.visible ? "Visible" : "Hidden"),
    },
    to: {
      protection: ["Protection"],
      tables: ["Tables"],
      names: ["Names", () => []],
      freezePanes: ["FreezePanes"],
    },
    get: {
      getRange: ["Range", (sheet) => sheet.block("A1:XFD1048576")],
      getUsedRange: ["Range", (sheet) => sheet.block("A1:XFD1048576").used() ?? sheet.block("A1")],
      getRangeByIndexes: [
        "Range",
        (sheet, row, column, rows, columns) =>
          new Block(sheet, row + 1, column + 1, row + rows, column + columns),
      ],
      getRanges: [
        "RangeAreas",
        (sheet, list) =>
          list
            .slice(0, ADDRESS_CHARACTERS)
            .split(",")
            .map((each) => sheet.block(each)),
      ],
    },
    act: { activate: (sheet) => fake.show(sheet.block("A1")) },
  },
  Protection: {
    read: { protected: (sheet) => sheet.isProtected, options: () => ({ allowFormatCells: false }) },
  },
  FreezePanes: { act: { freezeRows: () => {} } },
  Tables: { items: ["Table", (sheet) => sheet.tables.map((table) => ({ ...table, sheet }))] },
  Table: {
    read: { name: (it) => it.name, showHeaders: () => true, showTotals: (it) => Boolean(it.totals) },
    get: { getRange: ["Range", ({ sheet, address }) => sheet.block(address)] },
  },
  Range: {
    read: {
      address: (block) => block.address,
      rowIndex: (block) => block.top - 1,
      rowCount: (block) => block.rows.length,
      values: matrix((cell) => (fake.valuesRead++, cell.value)),
      formulas: matrix((cell) => cell.formula ?? cell.value),
      numberFormat: matrix((cell) => cell.format ?? "General"),
      valueTypes: matrix(typeOf),
      rowHidden: (block) => allOrNull(block.rows.map((row) => block.sheet.hiddenRows.has(row))),
      columnHidden: (block) =>
        allOrNull(block.columns.map((column) => block.sheet.hiddenColumns.has(column))),
    },
    write: {
      values: entering,
      formulas: entering,
      numberFormat: writing(
        (sheet, row, column, format) => sheet.put(row, column, { format }),
        "onFormatChanged",
      ),
      hyperlink({ sheet, top, left }, { documentReference, textToDisplay }) {
        sheet.unlocked().put(top, left, { link: documentReference });
        sheet.enter(top, left, textToDisplay ?? documentReference);
      },
    },
    to: {
      worksheet: ["Worksheet", (block) => block.sheet],
      format: ["Format"],
      conditionalFormats: ["Rules", (block) => [block]],
    },
    get: {
      getUsedRangeOrNullObject: ["Range", (block) => block.used()],
      getMergedAreasOrNullObject: ["RangeAreas", mergedAreas],
      getSpillingToRangeOrNullObject: [
        "Range",
        ({ sheet, first }) => (first.spill ? sheet.block(first.spill) : null),
      ],
      getDirectDependents: ["WorkbookRangeAreas", directDependents],
    },
    result: {
      getCellProperties: matrix(properties),
      getRowProperties: (block) => block.rows.map((row) => ({ rowHidden: block.sheet.hiddenRows.has(row) })),
      getColumnProperties: (block) =>
        block.columns.map((column) => ({ columnHidden: block.sheet.hiddenColumns.has(column) })),
    },
    act: { select: (block) => fake.show(block) },
  },
  Format: {
    to: { font: ["Font"], fill: ["Fill"] },
    write: {
      columnWidth: formatting,
      wrapText: formatting,
      verticalAlignment: formatting,
      horizontalAlignment: formatting,
    },
    act: { autofitColumns: formatting },
  },
  Font: { write: { bold: formatting, color: formatting } },
  Fill: {
    write: {
      color: (block, fill) =>
        block.map(({ look }, row, column) => formatting(block).put(row, column, { look: { ...look, fill } })),
    },
  },
  RangeAreas: {
    read: { areaCount: (blocks) => blocks.length },
    to: { areas: ["Ranges"], conditionalFormats: ["Rules"] },
  },
  WorkbookRangeAreas: { to: { ranges: ["Ranges"] } },
  Ranges: { items: ["Range", (blocks) => blocks] },
  Rules: {
    items: ["Rule", ([{ sheet }]) => sheet.rules.map((rule, index) => ({ sheet, rule, index }))],
    make: { add: ["Rule", addRule] },
  },
  Rule: {
    read: { type: ({ rule }) => rule.type },
    to: { custom: ["CustomRule"] },
    // A rule's id is its priority, so deleting one moves all that follow it.
    act: { delete: ({ sheet, index }) => sheet.unlocked().rules.splice(index, 1) },
  },
  CustomRule: { to: { rule: ["RuleTest"], format: ["RuleFormat"] } },
  RuleTest: {
    read: { formula: ruleFormula },
    write: { formula: ({ rule }, formula) => (rule.formula = formula) },
  },
  RuleFormat: { to: { fill: ["RuleFill"], font: ["RuleFont"] } },
  RuleFill: { write: { color: ({ rule }, colour) => (rule.fill = colour) } },
  RuleFont: { write: { color: ({ rule }, colour) => (rule.color = colour) } },
};

window.OfficeExtension = { Error: OfficeError };

window.Excel = {
  RequestContext,
  ConditionalFormatType: { custom: "Custom" },
  SheetVisibility: { visible: "Visible" },
  VerticalAlignment: { top: "Top" },
  HorizontalAlignment: { left: "Left" },
  async run(...given) {
    const context = new RequestContext({ ...given.at(-2), mayWrite: true });
    const result = await given.at(-1)(context);
    if (!context.isSynced) await context.sync();
    return result;
  },
};

window.Office = {
  HostType: { Excel: "Excel" },
  onReady: async () => ({ host: "Excel" }),
  context: {
    requirements: {
      isSetSupported: (name, version) => Number(version.split(".")[1]) <= (fake.apiLevel ?? 13),
    },
    get officeTheme() {
      return fake.theme;
    },
  },
};

window.CustomFunctions = {
  associate: (name, implementation) => (fake.functions[name] = implementation),
  ErrorCode: { invalidValue: "#VALUE!", notAvailable: "#N/A" },
  Error: class {
    constructor(code, message) {
      Object.assign(this, { code, message });
    }
  },
};

window.fake = fake;
history.pushState = history.replaceState = null; // as Office.js does
