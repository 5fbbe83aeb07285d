import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

import { Disposable, EventEmitter, commands, workspace } from "vscode";

import { coalesced } from "./coalesced";
import { isRefusal, messageOf } from "./errors";
import { log } from "./log";
import { within, workspaceFolders } from "./paths";
import type { Status } from "./server/protocol";
import type { Server } from "./server/server";
import { report } from "./ui/failures";

// A status locates every pin, so a burst of changes, such as a checkout, is left to settle.
const SETTLE_MS = 200;

/** The Waypost projects in this window. Where there is none, no server is started. */
export class Projects {
  private readonly statuses = new Map<string, Status>();
  private readonly due = new Set<string>();
  private readonly readDue = coalesced(() => this.read());
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {}

  get all(): Status[] {
    return [...this.statuses.values()].sort((a, b) => a.root.localeCompare(b.root));
  }

  get toReview(): number {
    return this.all.reduce((sum, status) => sum + status.candidates + status.needs_review_high, 0);
  }

  /** The root of the innermost project that holds the path. */
  around(path: string): string | undefined {
    return this.all.findLast(({ root }) => within(root, path) !== undefined)?.root;
  }

  /** A project's name, where there are several to tell apart. */
  nameOf(root: string): string | undefined {
    return this.statuses.size > 1 ? basename(root) : undefined;
  }

  /** A question or a message, with its project's name where there are several. */
  naming(root: string | undefined, text: string): string {
    const name = root && this.nameOf(root);
    return name ? `${name}: ${text}` : text;
  }

  watch(): Disposable {
    const marker = workspace.createFileSystemWatcher("**/.waypost", false, true, false);
    void this.discover();
    return Disposable.from(
      marker,
      marker.onDidCreate(() => this.discover()),
      marker.onDidDelete(() => this.discover()),
      workspace.onDidChangeWorkspaceFolders(() => this.discover()),
      this.server.onDidChangeProject((root) => this.reread([root])),
      this.server.onDidChangeState(() => this.rereadAll()),
    );
  }

  async discover(): Promise<void> {
    if (this.server.state === "idle" && workspaceFolders().some(looksInitialized)) {
      await this.server.start().catch(report);
    } else {
      await this.rereadAll();
    }
  }

  private rereadAll(): Promise<void> {
    return this.reread([...workspaceFolders(), ...this.statuses.keys()]);
  }

  private reread(folders: string[]): Promise<void> {
    for (const folder of folders) this.due.add(folder);
    return this.readDue();
  }

  private async read(): Promise<void> {
    await setTimeout(SETTLE_MS);
    const due = [...this.due];
    this.due.clear();
    const folders = this.server.state === "running" ? due.filter(inWorkspace) : [];
    const found = await Promise.all(folders.map((folder) => this.status(folder)));
    for (const folder of due) this.statuses.delete(folder);
    for (const status of found) if (status) this.statuses.set(status.root, status);
    await commands.executeCommand("setContext", "waypost.state", this.state());
    this.changed.fire();
  }

  private async status(root: string): Promise<Status | undefined> {
    return this.server.call("status", { root }).catch((error: unknown) => {
      if (!isRefusal(error, "not-initialized")) log.warn(`${root}: ${messageOf(error)}`);
      return undefined;
    });
  }

  /** What the `when` clauses of package.json know as `waypost.state`. */
  private state(): string {
    if (this.statuses.size) return "ready";
    const { state } = this.server;
    return state === "idle" || state === "running" ? "uninitialized" : state;
  }
}

/** Whether the folder lies in a workspace folder, or around one. The server resolves links. */
function inWorkspace(folder: string): boolean {
  const open = workspaceFolders().flatMap((path) =>
    existsSync(path) ? [path, realpathSync(path)] : [],
  );
  return open.some((path) => (within(path, folder) ?? within(folder, path)) !== undefined);
}

/** Only whether the server is worth starting. The server decides what a project is. */
function looksInitialized(folder: string): boolean {
  if (existsSync(join(folder, ".waypost"))) return true;
  const top = existsSync(join(folder, ".git")) || dirname(folder) === folder;
  return !top && looksInitialized(dirname(folder));
}
