import { Uri, type Webview, type WebviewPanel, commands, env, window } from "vscode";

import { coalesced } from "../coalesced";
import { type Services, runOffer } from "../commands/command";
import { Refusal, messageOf } from "../errors";
import type { Address, Page } from "../server/protocol";
import { report } from "../ui/failures";
import { besideCode, codeColumn } from "../ui/columns";
import { pageRoots } from "../ui/targets";
import { escapeHtml, shorten } from "../ui/text";
import { did } from "../ui/tour";
import { picture } from "./picture";

const OPEN_CHAT = "workbench.action.chat.open";
const TAB_CHARS = 40;
const HANDING_OVER = `<nav><button data-do="copy">Copy</button><button data-do="send">Send to Chat</button></nav>`;

/** What the page's script reports: the data of the element that was clicked, or that it has loaded. */
interface Click {
  offer?: string;
  record?: string;
  do?: "copy" | "send" | "draw";
  version?: number;
}

/** One tab. The server makes its HTML safe, and the tab's policy lets nothing be fetched. */
export class Panel {
  /** Read the page again. A tab that is hidden waits until it is shown. */
  readonly refresh = coalesced(() => this.read());
  private page?: Page;
  private drawing = "";
  private body = "";
  private version = 0;
  private isClosed = false;

  constructor(
    private readonly services: Services,
    private readonly tab: WebviewPanel,
    media: Uri,
    private address: Address,
  ) {
    let wasVisible = tab.visible;
    tab.onDidChangeViewState(() => {
      if (tab.visible && !wasVisible) this.refresh().catch(report);
      wasVisible = tab.visible;
    });
    pageRoots.set(tab, Uri.parse(address.root).fsPath);
    tab.onDidDispose(() => {
      this.isClosed = true;
      pageRoots.delete(tab);
    });
    tab.webview.onDidReceiveMessage((click: Click) => this.act(click).catch(report));
    tab.webview.html = frame(tab.webview, media);
  }

  async show(page: Page): Promise<void> {
    this.address = page.address;
    pageRoots.set(this.tab, Uri.parse(page.address.root).fsPath);
    if (page.address.page === "why") did("why");
    await this.take(page);
    if (this.isClosed) return;
    this.tab.reveal(this.tab.viewColumn === codeColumn() ? besideCode() : undefined, true);
  }

  private async read(): Promise<void> {
    if (this.isClosed || !this.tab.visible) return;
    const { server } = this.services;
    const { address } = this;
    if (this.page && server.state !== "running") return;
    try {
      const page = await server.call("internal.page", address);
      if (address === this.address) await this.take(page);
    } catch (error) {
      if (address !== this.address) return;
      this.page = undefined;
      this.draw(`<p>${escapeHtml(messageOf(error))}</p>`);
    }
  }

  private async take(page: Page): Promise<void> {
    const { root, id } = page.address;
    let { html } = page;
    if (page.address.page === "graph" && id) {
      html = picture(await this.services.server.call("graph", { root, id }), id);
    } else if (page.copy) {
      html = html.replace("</aside>", `</aside>${HANDING_OVER}`);
    }
    if (this.isClosed) return;
    this.page = page;
    this.tab.title = shorten(page.title, TAB_CHARS);
    this.draw(html);
  }

  private draw(body: string): void {
    const drawing = JSON.stringify([this.address, body, this.page?.offers]);
    if (drawing === this.drawing) return;
    this.drawing = drawing;
    this.body = body;
    this.version++;
    this.send();
  }

  private send(): void {
    const { address, body, version } = this;
    if (!this.isClosed) void this.tab.webview.postMessage({ address, body, version });
  }

  private async act(click: Click): Promise<void> {
    const { services, page } = this;
    if (click.do === "draw") {
      this.send();
      return;
    }
    // A click on what has just been drawn over was not meant for this.
    if (!page || click.version !== this.version) return;
    const { root, query = "" } = page.address;
    if (click.offer) await runOffer(services, page.offers[Number(click.offer)]);
    if (click.record)
      await services.server.show("internal.page", { root, page: "record", id: click.record });
    if (click.do === "copy") await copy(page.copy);
    if (click.do === "send") await sendToChat(`${query}\n\n${page.copy}`.trim());
  }
}

function frame(webview: Webview, media: Uri): string {
  const file = (name: string) => webview.asWebviewUri(Uri.joinPath(media, name)).toString();
  const own = webview.cspSource;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src ${own}; script-src ${own}; base-uri 'none'; form-action 'none'">
    <link rel="stylesheet" href="${file("page.css")}">
    <link rel="stylesheet" href="${file("graph.css")}">
    <script defer src="${file("page.js")}"></script>
  </head>
  <body><main></main></body>
</html>`;
}

async function copy(text: string): Promise<void> {
  await env.clipboard.writeText(text);
  window.setStatusBarMessage("$(check) Copied", 3000);
}

async function sendToChat(query: string): Promise<void> {
  if (!(await commands.getCommands()).includes(OPEN_CHAT)) {
    throw new Refusal("no-chat", "This editor has no chat. Copy the context instead.");
  }
  // A partial query waits in the chat's input: the person decides what is sent.
  await commands.executeCommand(OPEN_CHAT, { query, isPartialQuery: true });
}
