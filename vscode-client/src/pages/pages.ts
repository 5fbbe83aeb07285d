/** The server's pages, drawn beside the code. Each kind has one tab, which stays current. */

import { Disposable, Uri, type WebviewPanel, window } from "vscode";

import type { Services } from "../commands/command";
import { type Address, PAGE } from "../server/protocol";
import { report } from "../ui/failures";
import { besideCode } from "../ui/columns";
import { Panel } from "./panel";

const VIEW_TYPE = "waypost.page";

export function pages(services: Services, extension: Uri): Disposable {
  const media = Uri.joinPath(extension, "media");
  const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [media] };
  const open = new Map<string, Panel>();

  function adopt(tab: WebviewPanel, address: Address): Panel {
    const panel = new Panel(services, tab, media, address);
    open.set(kindOf(address), panel);
    tab.onDidDispose(() => open.get(kindOf(address)) === panel && open.delete(kindOf(address)));
    return panel;
  }

  return Disposable.from(
    services.server.on(PAGE, async (page) => {
      let panel = open.get(kindOf(page.address));
      if (!panel) {
        const where = { viewColumn: besideCode(), preserveFocus: true };
        panel = adopt(
          window.createWebviewPanel(VIEW_TYPE, page.title, where, options),
          page.address,
        );
      }
      await panel.show(page);
    }),
    services.projects.onDidChange(() => {
      for (const panel of open.values()) panel.refresh().catch(report);
    }),
    window.registerWebviewPanelSerializer(VIEW_TYPE, {
      async deserializeWebviewPanel(tab, state: { address?: Address } | undefined) {
        if (!state?.address) return void tab.dispose();
        tab.webview.options = options; // an update moves the extension's folder
        await adopt(tab, state.address).refresh();
      },
    }),
  );
}

function kindOf({ page }: Address): string {
  return page === "records" ? "record" : page;
}
