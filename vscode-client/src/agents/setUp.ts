/** Set Up a Coding Agent, and the status item for one whose hooks cannot find Waypost. */

import { Disposable, StatusBarAlignment, ThemeColor, commands, window } from "vscode";

import { coalesced } from "../coalesced";
import { type Services, command } from "../commands/command";
import { messageOf } from "../errors";
import { log } from "../log";
import { currentProject } from "../ui/targets";

const OWN_AGENT = {
  label: "VS Code's own agent",
  description: "already has Waypost's MCP server",
  host: undefined,
};

export function agentSetUp(services: Services): Disposable {
  const { server, projects } = services;
  return Disposable.from(
    lostHooks(services),
    command("setUpAgent", async (lost?: { root: string; host: string }) => {
      if (lost) return server.show("internal.page", { ...lost, page: "agent" });
      const project = await currentProject(projects);
      // With `show`, a folder that is not set up gets the offer to initialize it, and no answer.
      const agents = project && (await server.show("internal.agents", project));
      if (!agents) return;
      const items = agents.map(({ host, name, standing }) => {
        return { host, label: name, description: standing };
      });
      const placeHolder = projects.naming(project.root, "Which coding agent?");
      const picked = await window.showQuickPick([...items, OWN_AGENT], { placeHolder });
      if (!picked) return;
      if (!picked.host) return commands.executeCommand("workbench.mcp.listServer");
      return server.show("internal.page", { ...project, page: "agent", host: picked.host });
    }),
  );
}

function lostHooks({ server, projects }: Services): Disposable {
  const item = window.createStatusBarItem("agent", StatusBarAlignment.Left);
  item.name = "Waypost's Hooks";
  item.backgroundColor = new ThemeColor("statusBarItem.warningBackground");

  async function firstLost() {
    for (const { root } of projects.all) {
      const lost = (await server.call("internal.agents", { root })).find(({ isLost }) => isLost);
      if (lost) return { ...lost, root };
    }
    return undefined;
  }

  const read = coalesced(async () => {
    const lost = await firstLost().catch((error: unknown) => {
      log.warn(messageOf(error));
      return undefined;
    });
    if (!lost) {
      item.hide();
      return;
    }
    const { root, host, name } = lost;
    item.text = `$(warning) ${name} cannot find Waypost`;
    item.tooltip = projects.naming(root, "Its hooks do nothing. Click to connect them.");
    item.command = {
      title: "Set Up",
      command: "waypost.ui.setUpAgent",
      arguments: [{ root, host }],
    };
    item.show();
  });
  return Disposable.from(item, projects.onDidChange(read));
}
