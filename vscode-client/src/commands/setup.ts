/** Install Server, Restart Server and Get Started. */

import { type Disposable, ProgressLocation, commands, window, workspace } from "vscode";

import type { PrivateCopy } from "../server/privateCopy";
import { tell } from "../ui/dialogs";
import { report } from "../ui/failures";
import { type Services, carryOn, command } from "./command";

export function setupCommands(
  { server }: Services,
  copy: PrivateCopy,
  extensionId: string,
): Disposable[] {
  let installing: Promise<void> | undefined;

  async function install() {
    if (!(await copy.program()) && !(await installWithProgress(copy))) return;
    await server.restart();
    const program = await server.program();
    const unused = program === (await copy.program()) ? "" : ` ${program} is still used first.`;
    void tell("info", `The Waypost server is installed.${unused}`);
    carryOn();
  }

  return [
    command("install", () => (installing ??= install().finally(() => (installing = undefined)))),
    command("restart", () => server.restart()),
    command("walkthrough", () =>
      commands.executeCommand("workbench.action.openWalkthrough", `${extensionId}#start`, true),
    ),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("waypost.path") && server.state !== "idle") {
        server.restart().catch(report);
      }
    }),
  ];
}

/** False if the person cancels. */
async function installWithProgress(copy: PrivateCopy): Promise<boolean> {
  const title = "Installing the Waypost server…";
  const options = { location: ProgressLocation.Notification, title, cancellable: true };
  return window.withProgress(options, async (_progress, token) => {
    const abort = new AbortController();
    token.onCancellationRequested(() => abort.abort());
    await copy.install(abort.signal).catch((error: unknown) => {
      if (!abort.signal.aborted) throw error;
    });
    return !abort.signal.aborted;
  });
}
