/** A real git repository, and the real `waypost` command to set it up and look into it. */

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join } from "node:path";

import { onPath } from "./codeServer";

export interface Recorded {
  id: string;
  kind: string;
  title: string;
  body: string;
  status: string;
  origin: { type: string };
  pins: { path: string; start: number; end: number }[];
}

const ENVIRONMENT = {
  ...process.env,
  WAYPOST_HOME: undefined,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
};

export class Repo {
  constructor(readonly root: string) {
    mkdirSync(root, { recursive: true });
    this.git("init", "--initial-branch=main");
  }

  write(path: string, text: string, mode?: number): void {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text, { mode });
  }

  commit(message: string): void {
    this.git("add", "--all");
    this.git("commit", "--message", message);
  }

  git(...args: string[]): string {
    return this.run("git", args);
  }

  waypost(...args: string[]): unknown {
    return JSON.parse(this.run(onPath("waypost"), [...args, "--json"]));
  }

  add(kind: string, title: string, ...options: string[]): string {
    return (this.waypost("add", kind, title, ...options) as Recorded).id;
  }

  record(title: string): Recorded | undefined {
    const { records } = this.waypost("list") as { records: Recorded[] };
    return records.find((record) => record.title === title);
  }

  private run(program: string, args: string[]): string {
    return execFileSync(program, args, {
      cwd: this.root,
      env: ENVIRONMENT,
      encoding: "utf8",
      stdio: "pipe",
    });
  }
}
