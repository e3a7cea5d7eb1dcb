// The shapes that the pane, its two hosts and the server share. docs/http-api.md describes the server's.

/** A rectangle of cells. Rows and columns count from 1, as in Excel. */
export interface Area {
  sheet: string;
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export type Plain = string | number | boolean | null;

export interface Bar {
  label: string;
  value: number;
  text: string;
  cell: string | null;
}

export interface Reading {
  text: string;
  values: Plain[];
  cells: string[];
  context: string[];
  formula: string | null;
  reading: string;
  notes: string[];
  plan: string | null;
  number_format: string;
  chart: Bar[];
}

/** One line of the Answers sheet. */
export interface AnswerRow {
  question: string;
  answer: string;
  formula: string | null;
  number_format: string;
  reading: string;
  sources: string;
  link: string | null;
  links: string[];
  time: string;
}

export interface Answer extends Reading {
  status: "answered" | "unsure" | "error";
  question: string;
  reasoner: string;
  verified: boolean;
  candidates: Reading[];
  model_calls: number;
  seconds: number;
  remembered?: boolean;
  /** The formula, marked as Cellcite's own, and the areas that it reads. */
  insert?: { formula: string; reads: string[] } | null;
  /** The areas in which an edit makes the answer stale. */
  watch?: string[];
}

/** An answer in the pane's history. */
export interface Entry {
  answer: Answer;
  place: Place;
  fingerprint?: string;
  stale: boolean;
}

export interface Choices {
  model: string;
  builder: string;
  reasoner: string;
}

export interface Plugin {
  name: string;
  description: string;
  /** Empty for what is built in. */
  package?: string;
}

export interface Session {
  version: string;
  team: boolean;
  models: { name: string; leaves_machine: boolean }[];
  builders: Plugin[];
  reasoners: Plugin[];
  readers: string[];
  defaults: Choices;
  /** How Cellcite marks what it writes, and the colours of its highlights. */
  own: Own;
}

export interface Own {
  tag: string;
  sheet: string;
  columns: string[];
  widths: number[];
  time_format: string;
  source_fill: string;
  context_fill: string;
  ranges_highlighted: number;
}

export interface Snapshot {
  format: 1;
  name: string;
  rows: Record<number, (Plain | { error: string })[]>;
  [more: string]: unknown;
}

/** A sheet or a file. Once the server has given it an id, the id is sent in its place. */
export interface Part {
  id?: string;
  content(): Promise<unknown> | unknown;
}

/** What a request is about. */
export interface Source {
  kind: "sheets" | "file";
  parts: Part[];
  fields: Place;
}

/** Without `sheet`, the whole workbook. */
export interface Place {
  active?: string;
  hidden?: string[];
  sheet?: string;
  within?: string;
}

/** "sample" is enough of the active sheet to suggest questions from. */
export type Scope = "sheet" | "selection" | "workbook" | "sample";

export interface Work {
  signal?: AbortSignal;
  onStep?(step: string): void;
}

export interface TidyTable {
  columns: string[];
  rows: (Plain | { date: string } | { time: string } | { seconds: number })[][];
}

/** Excel, or the browser view. A method's string is a message for the user. */
export interface Host {
  source(where: Scope | Place, work: Work): Promise<Source>;
  highlight(sources: Area[], context: Area[]): Promise<string | void>;
  clear(): Promise<string | void>;
  goTo(area: Area): Promise<void>;
  /** A text that changes when the values in an answer's `watch` do. */
  fingerprint(answer: Answer): Promise<string>;
  /** Whether what was read for a source has been edited since. */
  isOutdated(source: Source): boolean;
  /** Dispatches "edit" after a change to any cells, and "sheet" when another sheet comes to the front. */
  events: EventTarget;
  insert?(answer: Answer, confirm: (question: string) => Promise<boolean>): Promise<string | void>;
  addToAnswers(answer: Answer): Promise<string>;
  tidyLabel: string;
  saveTidy(source: Source, fields: object, work: Work): Promise<string | void>;
}

export interface TreeNode {
  label: string;
  area: string;
  total: boolean;
  children: TreeNode[];
}

export interface TreeAxis {
  count: number;
  shown: number;
  nodes: TreeNode[];
}

export interface TreeTable {
  title: string;
  kind: "records" | "sideways" | "crosstab" | "form";
  area: string;
  unit: string;
  rows: TreeAxis;
  columns: TreeAxis;
}

export interface Problem {
  cell: string;
  kind: "differs" | "skips" | "text" | "repeats";
  message: string;
  culprits: string[];
}

export interface Style {
  number_format: string;
  bold: boolean;
  italic: boolean;
  indent: number;
  align: string;
  fill: string;
  color: string;
  borders: string;
}

export interface FileSummary {
  id: string;
  name: string;
  sheets: string[];
  hidden: string[];
  active: string;
  /** The name of a copy with answers. Only .xlsx and .xlsm keep their formulas and charts. */
  copy: string;
  converted: boolean;
}

/** Sizes are in characters and lines of text; 0 is hidden. */
export interface SheetLayout {
  rows: number;
  columns: number;
  widths: Record<number, number>;
  heights: Record<number, number>;
}

export interface DrawnCell {
  row: number;
  column: number;
  text: string;
  style: Style;
  /** Where the kind of value puts it when the style does not say. */
  side: "left" | "center" | "right";
  formula?: string;
  /** A footnote mark after the text. */
  mark?: string;
  /** The last row and column of its merged area. */
  ends?: [number, number];
}
