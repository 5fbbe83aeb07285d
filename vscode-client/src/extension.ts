/** Waypost for VS Code. It adds comfort to `waypost lsp`, and holds no rules of its own. */

import type { ExtensionContext } from "vscode";

import { mcpServers } from "./agents/mcp";
import { agentSetUp } from "./agents/setUp";
import { languageModelTools } from "./agents/tools";
import { compileCommand } from "./commands/compile";
import { findCommands } from "./commands/find";
import { initializeCommand } from "./commands/initialize";
import { recordCommands } from "./commands/record";
import { reviewCommands } from "./commands/review";
import { setupCommands } from "./commands/setup";
import { taskCommands } from "./commands/task";
import { log } from "./log";
import { changes } from "./pages/changes";
import { pages } from "./pages/pages";
import { Projects } from "./projects";
import { PrivateCopy } from "./server/privateCopy";
import { Server } from "./server/server";
import { fadeHashes } from "./ui/cards";
import { followEditors } from "./ui/targets";
import { ActiveFile } from "./views/activeFile";
import { allRecordsView } from "./views/allRecords";
import { fileView, inboxView } from "./views/records";
import { statusBar } from "./views/statusBar";
import { taskView } from "./views/task";

let server: Server | undefined;

/** Never called in an untrusted workspace: see `capabilities` in package.json. */
export function activate(context: ExtensionContext): void {
  const copy = new PrivateCopy(context.asAbsolutePath("dist"), context.globalStorageUri.fsPath);
  server = new Server(copy);
  const projects = new Projects(server);
  const file = new ActiveFile(server, projects);
  const services = { server, projects, state: context.workspaceState };
  context.subscriptions.push(
    log,
    followEditors(projects),
    compileCommand(services),
    ...findCommands(services),
    ...recordCommands(services),
    ...reviewCommands(services),
    ...taskCommands(services),
    ...setupCommands(services, copy, context.extension.id),
    initializeCommand(services),
    pages(services, context.extensionUri),
    changes(services),
    fileView(file),
    inboxView(services),
    allRecordsView(services),
    taskView(services),
    statusBar(projects, file),
    fadeHashes(),
    ...languageModelTools(services),
    mcpServers(services),
    agentSetUp(services),
    file.watch(),
    projects.watch(),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
