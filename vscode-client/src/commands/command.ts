import { type Disposable, commands } from "vscode";

import type { Projects } from "../projects";
import type { Server } from "../server/server";
import { report } from "../ui/failures";

export interface Services {
  server: Server;
  projects: Projects;
}

/** Register `waypost.ui.NAME`. Plain `waypost.NAME` belongs to the server's own commands. */
export function command(name: string, run: (...args: never[]) => unknown): Disposable {
  return commands.registerCommand(`waypost.ui.${name}`, async (...args: never[]) => {
    try {
      await run(...args);
    } catch (error) {
      report(error);
    }
  });
}
