import { type Disposable, type Memento, ProgressLocation, commands, window } from "vscode";

import { isRefusal } from "../errors";
import type { Projects } from "../projects";
import type { Offer } from "../server/protocol";
import type { Server } from "../server/server";
import { report } from "../ui/failures";
import { requiredCursor } from "../ui/targets";

export interface Services {
  server: Server;
  projects: Projects;
  /** What is remembered for this workspace. */
  state: Memento;
}

// What the status bar says while one of these runs, since it may take seconds.
const SLOW: Partial<Record<string, string>> = {
  "waypost.internal.initialize": "Setting up Waypost…",
  "waypost.internal.setUpAgent": "Testing the hook…",
  "waypost.internal.run": "Running Waypost…",
};
const DOUBLE_CLICK_MS = 500;

let lastClick = -Infinity;
let waitingForServer: (() => Thenable<unknown>) | undefined;

/** Register `waypost.ui.NAME`. Plain `waypost.NAME` belongs to the server's own commands. */
export function command(name: string, run: (...args: never[]) => unknown): Disposable {
  const id = `waypost.ui.${name}`;
  return commands.registerCommand(id, async (...args: never[]) => {
    try {
      await run(...args);
    } catch (error) {
      if (isRefusal(error, "no-server")) {
        waitingForServer = () => commands.executeCommand(id, ...args);
      }
      report(error);
    }
  });
}

/** Carry on with the command that found no server, now that there is one. */
export function carryOn(): void {
  void waitingForServer?.();
  waitingForServer = undefined;
}

export async function runOffer({ server, projects }: Services, offer?: Offer): Promise<void> {
  if (!offer) return;
  const [given] = offer.arguments;
  const args = given.here ? { ...given, ...requiredCursor(projects) } : given;
  const run = () => server.execute(offer.command, args);
  const title = SLOW[offer.command];
  await (title ? window.withProgress({ location: ProgressLocation.Window, title }, run) : run());
}

/** By the second click of two, the row may have gone, and the next one be under the pointer. */
export function isSecondClick(): boolean {
  const before = lastClick;
  lastClick = performance.now();
  return lastClick - before < DOUBLE_CLICK_MS;
}
