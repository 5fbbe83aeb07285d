/** What this client reads of the server: docs/lsp.md, and the internal commands of its own release. */

import { type MessageType, NotificationType, type Range, RequestType } from "vscode-languageclient";

export interface WaypostRecord {
  id: string;
  kind: string;
  title: string;
  status: string;
  needs_review: { priority: Priority }[];
}

export type Priority = "high" | "low";

/** A server's command, ready to run. With `here`, it wants the person's selection too. */
export interface Offer {
  label: string;
  command: string;
  arguments: [{ here?: boolean }];
}

export type Offers = Partial<Record<string, Offer>>;

/** A record in a list, with the actions that would work on it, by name. */
export interface Row {
  id: string;
  kind: string;
  label: string;
  title: string;
  priority: Priority | null;
  caption: string;
  summary: string;
  reasons: string[];
  places: string[];
  source: string | null;
  offers: Offers;
}

export const FACETS = ["kind", "status", "tag", "folder"] as const;
export type Facet = (typeof FACETS)[number];
export type Filter = Partial<Record<Facet, string>>;

export interface Browsed {
  rows: Row[];
  total: number;
}

export interface Group {
  value: string;
  label: string;
  count: number;
}

export interface Inbox {
  rows: Row[];
  broken: { id: string; reason: string; offers: Offers }[];
  drafts: { title: string; file: string; offers: Offers }[];
  duplicates: Row[];
  confirmLow: Offer;
}

/** The arguments with which the server makes a page again. */
export interface Address {
  page: string;
  root: string;
  id?: string;
  query?: string;
  host?: string;
}

export interface Page {
  address: Address;
  title: string;
  html: string;
  copy: string;
  offers: Offer[];
}

export interface Changes {
  root: string;
  id: string;
  changes: { title: string; path: string; uri: string | null; before: string; line: number }[];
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
  branch: string;
  steps: { text: string; done: boolean; tick: Offer }[];
  offers: Offers;
}

export interface Agent {
  host: string;
  name: string;
  standing: string;
  isLost: boolean;
}

export interface Status {
  root: string;
  verified: number;
  candidates: number;
  needs_review_high: number;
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
  code?: string;
  when?: string[];
  supersedes?: string;
  private?: boolean;
}

/** What a command is about: a file and perhaps lines of it, or a whole project. */
export type Target = { uri: string; range?: Range } | { root: string };

/** For each command: what it takes beside its target, and what it returns. */
export interface Commands {
  compileContext: [{ query?: string; at?: string[]; maxChars?: number }, { text: string }];
  graph: [{ id?: string }, Graph];
  check: [{ text?: string }, { findings: Finding[] }];
  status: [object, Status];
  add: [{ kind: string; quick: boolean }, unknown];
  abandon: [{ quick: boolean }, unknown];
  propose: [Proposal, { reply: string }];
  verify: [{ id: string }, unknown];
  "internal.initialize": [object, unknown];
  "internal.agents": [object, Agent[]];
  "internal.tasks": [object, Task[]];
  "internal.page": [Omit<Address, "root">, Page];
  "internal.changes": [{ id: string }, Changes];
  "internal.browse": [Filter & { query?: string; limit?: number }, Browsed];
  "internal.groups": [Filter & { groupBy: Facet }, Group[]];
  "internal.inFile": [object, { rows: Row[]; held: Row[] }];
  "internal.inbox": [object, Inbox];
  "internal.storeDraft": [{ uri: string }, { stored: boolean }];
  "internal.checkpoint": [object, unknown];
  "internal.editTask": [object, unknown];
}

export const PROMPT = new RequestType<
  { message: string; choices?: string[] | null; value?: string },
  string | { typed: string } | null,
  void
>("waypost/prompt");
export const CHANGED = new NotificationType<{ root: string }>("waypost/changed");
export const PAGE = new NotificationType<Page>("waypost/page");
export const CHANGES = new NotificationType<Changes>("waypost/changes");
export const OFFER = new NotificationType<{ message: string; offers: Offer[]; type: MessageType }>(
  "waypost/offer",
);
export const DRAFT = new NotificationType<{ root: string; uri: string; line: number }>(
  "waypost/draft",
);
