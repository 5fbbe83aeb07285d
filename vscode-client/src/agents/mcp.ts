/** Offers `waypost mcp` to VS Code, once for each project. VS Code starts and stops it. */

import { Disposable, EventEmitter, McpStdioServerDefinition, Uri, lm } from "vscode";

import type { Services } from "../commands/command";
import { NEUTRAL_FOLDER } from "../server/programs";

export function mcpServers({ server, projects }: Services): Disposable {
  const changed = new EventEmitter<void>();
  const roots = () => projects.all.map(({ root }) => root);
  let offered = "";

  async function definition(root: string): Promise<McpStdioServerDefinition> {
    const name = projects.nameOf(root);
    const label = name ? `Waypost (${name})` : "Waypost";
    const mcp = new McpStdioServerDefinition(label, await server.program(), ["-C", root, "mcp"]);
    mcp.cwd = Uri.file(NEUTRAL_FOLDER);
    return mcp;
  }

  return Disposable.from(
    changed,
    projects.onDidChange(() => {
      if (offered === roots().join("\0")) return;
      offered = roots().join("\0");
      changed.fire();
    }),
    lm.registerMcpServerDefinitionProvider("waypost", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => Promise.all(roots().map(definition)),
    }),
  );
}
