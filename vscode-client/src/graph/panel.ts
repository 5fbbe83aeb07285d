/** Show Graph: a picture of what a record depends on, replaces and contradicts. */

import { Disposable, Uri, ViewColumn, type Webview, commands, window } from "vscode";

import { type Services, command } from "../commands/command";
import type { Graph } from "../server/protocol";
import { tell } from "../ui/dialogs";
import { report } from "../ui/failures";
import { type Found, pickItem } from "../ui/records";
import { currentTarget } from "../ui/targets";
import { shorten } from "../ui/text";
import { picture } from "./picture";

export function graphCommand(services: Services, extension: Uri): Disposable {
  return command("graph", async (row?: Found) => {
    const found = row ?? (await pickLinked(services));
    if (found) await show(services, found, Uri.joinPath(extension, "media"));
  });
}

async function pickLinked({ server, projects }: Services): Promise<Found | undefined> {
  const target = await currentTarget(projects);
  if (!target) return undefined;
  const { records } = await server.call("graph", target);
  const items = records.map((record) => pickItem({ record, target }));
  if (items.length) return window.showQuickPick(items, { placeHolder: "Around which record?" });
  void tell("info", "No record links to another yet. Add a link, such as depends-on, to a card.");
  return undefined;
}

async function show({ server, projects }: Services, { record, target }: Found, media: Uri) {
  const read = () => server.call("graph", { ...target, id: record.id });
  const graph = await read();
  const panel = window.createWebviewPanel(
    "waypost.graph",
    `Graph: ${shorten(record.title, 30)}`,
    ViewColumn.Beside,
    { enableScripts: true, localResourceRoots: [media] },
  );
  const { webview } = panel;
  let drawn = "";
  const draw = (latest: Graph) => {
    // Laying out the largest graph, 200 records, takes about a second.
    if (drawn === JSON.stringify(latest)) return;
    drawn = JSON.stringify(latest);
    webview.html = page(latest, record.id, webview, media);
  };
  const open = async (id: string) => {
    await commands.executeCommand("workbench.action.focusFirstEditorGroup"); // not over the picture
    await server.call("open", { ...target, ids: [id] });
  };
  draw(graph);
  const listeners = Disposable.from(
    projects.onDidChange(async () => {
      // If the record or the server is gone, the last picture stays.
      if (server.state === "running") await read().then(draw, () => undefined);
    }),
    webview.onDidReceiveMessage((id: string) => open(id).catch(report)),
  );
  panel.onDidDispose(() => void listeners.dispose());
}

function page(graph: Graph, focus: string, webview: Webview, media: Uri): string {
  const file = (name: string) => webview.asWebviewUri(Uri.joinPath(media, name)).toString();
  const own = webview.cspSource;
  const note = graph.truncated ? "Only the nearest records are shown." : "";
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${own}; script-src ${own}; base-uri 'none'; form-action 'none'">
    <link rel="stylesheet" href="${file("graph.css")}">
    <script defer src="${file("graph.js")}"></script>
  </head>
  <body>
    ${picture(graph, focus)}
    <p>${graph.edges.length ? note : "This record has no links yet."}</p>
  </body>
</html>`;
}
