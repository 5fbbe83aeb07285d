/** Initialize: set a workspace folder up. The server says what it found there. */

import { type Disposable, ProgressLocation, window } from "vscode";

import { workspaceFolders } from "../paths";
import { pickFolder } from "../ui/targets";
import { type Services, command } from "./command";

export function initializeCommand({ server, projects }: Services): Disposable {
  return command("initialize", async () => {
    const fresh = workspaceFolders().filter((folder) => !projects.around(folder));
    const root = await pickFolder(fresh.length ? fresh : workspaceFolders());
    if (!root) return;
    await server.start();
    const progress = { location: ProgressLocation.Notification, title: "Setting up Waypost…" };
    await window.withProgress(progress, () => server.show("internal.initialize", { root }));
  });
}
