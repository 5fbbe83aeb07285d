import { type Disposable, type Memento, commands } from "vscode";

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
  await server.execute(
    offer.command,
    given.here ? { ...given, ...requiredCursor(projects) } : given,
  );
}
