/** The part of the server's contract, docs/lsp.md, that this client reads. */

import { NotificationType, type Range, RequestType } from "vscode-languageclient";

export interface WaypostRecord {
  id: string;
  kind: string;
  title: string;
  body: string;
  status: string;
  needs_review: { message: string }[];
  pins: Pin[];
}

export interface Pin {
  path: string | null;
  start: number | null;
  end: number | null;
}

export interface InboxRecord extends WaypostRecord {
  reasons: string[];
}

export interface Added extends WaypostRecord {
  twin: string | null;
  note?: string | null;
}

export interface Graph {
  records: WaypostRecord[];
  edges: { source: string; relation: string; target: string }[];
  truncated: boolean;
}

export interface Task {
  context: string;
  title: string;
  progress: string;
  done: string[];
  pending: string[];
}

export interface Resume {
  branch: string;
  task: Task | null;
  other_tasks: Task[];
  markdown: string;
}

export interface Status {
  root: string;
  verified: number;
  candidates: number;
  needs_review: number;
  problems: number;
  degraded: string[];
}

export interface Finding {
  id: string;
  path: string;
  start: number;
  end: number;
  message: string;
}

export interface Proposal {
  kind: string;
  title: string;
  body?: string;
  at?: string[];
}

/** What a command is about: a file and perhaps lines of it, or a whole project. */
export type Target = { uri: string; range?: Range } | { root: string };

interface Records<Item = WaypostRecord> {
  records: Item[];
}

/** For each command: what it takes beside its target, and what it returns. */
export interface Commands {
  compileContext: [{ query?: string; at?: string[]; maxChars?: number }, { text: string }];
  why: [object, Records];
  search: [{ query: string }, Records];
  review: [object, Records<InboxRecord>];
  graph: [{ id?: string }, Graph];
  check: [{ text?: string }, { findings: Finding[] }];
  resume: [object, Resume];
  status: [object, Status];
  add: [{ kind: string }, Added | null];
  abandon: [object, Added | null];
  propose: [Proposal, Added];
  verify: [{ id: string }, unknown];
  reject: [{ id: string }, unknown];
  retire: [{ id: string; reason: string }, unknown];
  checkpoint: [Partial<Task>, Resume];
  open: [{ ids: string[] }, unknown];
}

export const PROMPT = new RequestType<
  { message: string; choices?: string[] | null },
  string | null,
  void
>("waypost/prompt");
export const CHANGED = new NotificationType<{ root: string }>("waypost/changed");
