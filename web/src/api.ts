// The answers of src/views. Times are in nanoseconds since the first sample.

export type Unit = "nanoseconds" | "bytes" | "count";
export type Cost = [samples: number, weight: number];

export interface Column {
  name: string;
  unit: Unit;
  total: Cost;
  runs: number;
  amountPerWeight: number;
  isPerSecond: boolean;
}

// One for each event with the chosen one first, or the side after and then the side before.
export interface Columns {
  list: [Column, ...Column[]];
  isComparison: boolean;
}

export interface SampledFunction {
  key: number;
  name: string;
  module: string; // Empty for the root of incomplete stacks.
  namesakes?: number;
  address?: string; // For code that is no frame of any stack, so that it cannot be filtered by.
}

export interface Recording {
  file: string;
  isBefore: boolean;
  command: string;
  host: string;
  system: string;
  architecture: string;
  cpu: string;
  recorder: string;
  duration: number;
  samples: number;
}

export interface Thread {
  id: number;
  tid: number;
  name: string;
}

export interface Process {
  pid: number;
  name: string;
  threads: Thread[];
}

export interface FrameKind {
  name: string;
  hue: number;
  saturation: number;
  lightness: number;
}

export interface Overview {
  version: string;
  recordings: [Recording, ...Recording[]];
  events: string[];
  labels: string[];
  kinds: FrameKind[];
  givenFilters: string;
  hasTimes: boolean;
  processes: Process[];
  losses: { time: number; samples: number }[];
}

export interface Finding {
  topic: string;
  verdict: string;
  isGood: boolean;
  lines: { depth: number; text: string; role: "fact" | "aside" | "fix" }[];
}

export interface Flame {
  columns: Columns;
  functions: SampledFunction[];
  boxes: number[]; // Four for each: parent, function, kind, whether it lacks children.
  self: number[]; // Two for each box and column.
  total: number[];
  zoomed: number;
}

export interface Matches {
  columns: Columns;
  total: Cost[];
  isExact: boolean;
}

export interface Difference {
  before: number;
  after: number;
  margin: number | null;
}

export interface Change {
  share: Difference;
  cost: Difference;
  verdict: "noise" | "unsure" | "grew" | "shrank" | "shifted";
}

export interface Costs {
  self: Cost[];
  total: Cost[];
  selfChange?: Change;
  totalChange?: Change;
}

// The filters that keep only a row, or drop it.
export interface Steps {
  keep: string;
  drop: string;
}

export interface TableRow extends Costs {
  name: string;
  detail: string;
  function?: SampledFunction;
  steps?: Steps;
}

export interface Table {
  columns: Columns;
  hasTotal: boolean;
  count: number;
  offset: number;
  rows: TableRow[];
  leftOut?: number; // Rows that a saved page does not hold.
}

export interface Call {
  near: number;
  far?: number;
  total: Cost[];
}

export interface CallList {
  near: Call[];
  far: Call[];
  nearCount: number;
}

export interface Calls extends Costs {
  columns: Columns;
  centre: SampledFunction;
  functions: SampledFunction[];
  callers: CallList;
  callees: CallList;
}

export interface Rate {
  unit: Unit;
  weights: number[];
}

export interface TrackLine {
  role: "amount" | "running" | "sleeping" | "preempted" | "marks";
  name: string;
  unit: Unit;
  weightPerLevel: number;
  levels: number[][]; // By thread and bin. A full bin has 1,000.
}

export interface Tracks {
  threads: number[];
  lines: TrackLine[];
}

export interface Chart {
  functions: SampledFunction[];
  boxes: number[]; // Five for each: function, kind, depth, first bin, end bin.
}

// In a chain, the lines of the outer frames are those of the calls.
export interface Scope {
  name: string;
  file: number;
  line: number;
  bytecode?: number;
}

export interface Instruction {
  address: string;
  text: string;
  chain: number;
  self?: Cost;
  called?: Cost;
  jump?: number;
  targetName?: string;
  callee?: string; // The id of a function.
  heading?: string; // Of the function or blob that starts here.
}

export interface SourceLine {
  line: number;
  text?: string;
  self?: Cost;
  total?: Cost;
}

export interface SourceFile {
  id: number;
  path: string;
  note: string;
  lines: SourceLine[];
}

export interface Version {
  id: string;
  title: string;
  detail: string;
  self: Cost;
}

export interface Code {
  name: string;
  fullName: string;
  module: string;
  column: Column;
  notes: string[];
  versions: Version[];
  version: string;
  missing?: { cause: string; fix: string; attempts: string[] };
  self: Cost;
  total: Cost;
  chains: Scope[][];
  instructions: Instruction[];
  files: SourceFile[];
}

export interface Region {
  function: SampledFunction;
  kind: string;
  start: string;
  bytes: number;
  version: string;
  self: Cost;
}

export interface Compilation {
  function: SampledFunction;
  version: Version;
}

export interface Regions {
  column: Column;
  kinds: { name: string; self: Cost }[];
  regions: Region[];
  regionCount: number;
  compilations: Compilation[];
}

export interface Answers {
  overview: Overview;
  totals: { columns: Columns };
  findings: { byRecording: Finding[][] };
  flame: Flame;
  matches: Matches;
  table: Table;
  calls: Calls;
  rate: Rate;
  tracks: Tracks;
  chart: Chart;
  code: Code;
  regions: Regions;
}

export type Route = keyof Answers;
