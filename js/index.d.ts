/**
 * Reviews a plan, or files that go together. The result is what `tfcause review --format json` prints.
 *
 * @throws {TfcauseError} if no file can be used. If only some cannot, they are listed in `problems`.
 */
export function review(input: Uint8Array | readonly InputFile[], options?: { diffs?: boolean }): Report;

export interface InputFile {
  /** A path with `/` between its parts. Files are paired with the plan in their folder. */
  name: string;
  bytes: Uint8Array;
  /** For the state after apply, or the plan made after it. Anything else is known by its content. */
  role?: "applied" | "replan";
  /** The key to an encrypted report. */
  key?: string;
}

export type ErrorKind =
  | "empty"
  | "cut-short"
  | "encrypted"
  | "newer-format"
  | "plan-text"
  | "saved-plan-alone"
  | "damaged"
  | "unrecognised"
  | "wrong-key"
  | "too-large"
  | "unreadable"
  | "usage";

export class TfcauseError extends Error {
  readonly kind: ErrorKind;
  readonly file: string;
}

export interface Problem {
  kind: ErrorKind;
  file: string;
  cause: string;
  next: string;
}

export type Action = "create" | "update" | "replace" | "delete" | "read" | "forget" | "no-op" | "other";
export type Severity = "error" | "warning" | "note";
export type Evidence = "stated" | "referenced" | "inferred";
export type Mark = "same" | "add" | "remove" | "change";
/** A count of zero is left out. */
export type Counts = Partial<Record<Exclude<Action, "no-op"> | "moved" | "imported", number>>;

export interface Report {
  format_version: string;
  /** The most dangerous first. */
  plans: Plan[];
  states: { name: string; instances: number; serial?: number; objects?: Change[] }[];
  findings: Finding[];
  explanations: { code: string; title: string; meaning: string; operator: string; sdk?: string; framework?: string }[];
  timelines?: { name: string; seconds: number; operations: Operation[] }[];
  problems?: Problem[];
}

export interface Plan {
  name: string;
  terraform_version?: string;
  errored?: boolean;
  notices?: { severity: Severity; text: string }[];
  counts: Counts;
  unchanged: number;
  causes: Cause[];
  changes: Change[];
  outputs?: Change[];
  deferred?: Change[];
  invocations?: Change[];
  moves: { from: string; to: string }[];
  drift: Drift[];
}

export interface Change {
  address: string;
  deposed?: string;
  action: Action;
  previous_address?: string;
  imported?: boolean;
  data_loss?: boolean;
  why: string;
  /** The instances where its chains start; empty if untraced. */
  roots: string[];
  /** Positions in the plan's `causes`. */
  causes?: number[];
  hops?: Hop[];
  /** For a resource, only with `diffs`. */
  detail?: { diff: Line[]; import_id?: string; generated_config?: string };
}

export interface Hop {
  attribute: string;
  from: string;
  from_attribute?: string;
  evidence: Evidence;
  causes: number[];
  sources?: Source[];
}

export interface Source {
  file: string;
  line: number;
  expression: string;
}

export interface Cause {
  /** Such as `edit`, `drift`, `tainted`, `renamed`, `removed`, `created` or `untraced`. */
  kind: string;
  subject: string;
  summary: string;
  edits?: { path: string; before: string; after: string }[];
  fed_by?: string[];
  sources?: Source[];
  evidence: Evidence;
  counts: Counts;
  data_loss?: number;
}

export interface Drift {
  address: string;
  outcome: "reverted" | "recreated" | "kept" | "destroyed";
  gone?: boolean;
  values?: { path: string; applied: string; found: string; planned: string }[];
}

export interface Finding {
  code: string;
  severity: Severity;
  plan?: string;
  address?: string;
  path?: string;
  message: string;
  diff?: Line[];
  fix?: string;
  related?: string;
}

export interface Operation {
  address: string;
  action: string;
  status: "complete" | "failed" | "unfinished" | "never-started";
  start: number;
  seconds: number;
  timeout?: number;
  waits?: number;
  retries?: number;
}

export interface Line {
  depth?: number;
  mark?: Mark;
  key?: string;
  text?: [Mark, string][];
  forces?: boolean;
  note?: string;
}
