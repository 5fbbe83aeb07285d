import { Uri, type WebviewPanel, commands, env, window } from "vscode";

import { coalesced } from "../coalesced";
import { type Services, runOffer } from "../commands/command";
import { Refusal, messageOf } from "../errors";
import type { Address, Page } from "../server/protocol";
import { report } from "../ui/failures";
import { escapeHtml, shorten } from "../ui/text";
import { did } from "../ui/tour";
import { picture } from "./picture";

const OPEN_CHAT = "workbench.action.chat.open";
const TAB_CHARS = 40;
const HANDING_OVER = `<nav><button data-do="copy">Copy</button><button data-do="send">Send to Chat</button></nav>`;

/** What the page's script reports: the data of the element that was clicked. */
interface Click {
  offer?: string;
  record?: string;
  do?: "copy" | "send";
}

/** One tab. The server makes its HTML safe, and the tab's policy lets nothing be fetched. */
export class Panel {
  /** Read the page again. A tab that is hidden waits until it is shown. */
  readonly refresh = coalesced(() => this.read());
  private page?: Page;
  private drawn = "";
  private isClosed = false;

  constructor(
    private readonly services: Services,
    private readonly tab: WebviewPanel,
    private readonly media: Uri,
    private address: Address,
  ) {
    let wasVisible = tab.visible;
    tab.onDidChangeViewState(() => {
      if (tab.visible && !wasVisible) this.refresh().catch(report);
      wasVisible = tab.visible;
    });
    tab.onDidDispose(() => (this.isClosed = true));
    tab.webview.onDidReceiveMessage((click: Click) => this.act(click).catch(report));
  }

  async show(page: Page): Promise<void> {
    this.address = page.address;
    if (page.copy) did("compile");
    await this.take(page);
    if (!this.isClosed) this.tab.reveal(undefined, true);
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
    if (this.isClosed) return;
    const { webview } = this.tab;
    const file = (name: string) => webview.asWebviewUri(Uri.joinPath(this.media, name)).toString();
    const own = webview.cspSource;
    const html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${own}; script-src ${own}; base-uri 'none'; form-action 'none'">
    <link rel="stylesheet" href="${file("page.css")}">
    <link rel="stylesheet" href="${file("graph.css")}">
    <script defer src="${file("page.js")}"></script>
  </head>
  <body><main data-address="${escapeHtml(JSON.stringify(this.address))}">${body}</main></body>
</html>`;
    if (html !== this.drawn) webview.html = this.drawn = html;
  }

  private async act(click: Click): Promise<void> {
    const { services, page } = this;
    if (!page) return;
    const { root, query = "" } = page.address;
    if (click.offer) await runOffer(services, page.offers[Number(click.offer)]);
    if (click.record)
      await services.server.show("internal.page", { root, page: "record", id: click.record });
    if (click.do === "copy") await copy(page.copy);
    if (click.do === "send") await sendToChat(`${query}\n\n${page.copy}`.trim());
  }
}

async function copy(text: string): Promise<void> {
  await env.clipboard.writeText(text);
  window.setStatusBarMessage("$(check) Context copied", 3000);
}

async function sendToChat(query: string): Promise<void> {
  if (!(await commands.getCommands()).includes(OPEN_CHAT)) {
    throw new Refusal("no-chat", "This editor has no chat. Copy the context instead.");
  }
  // A partial query waits in the chat's input: the person decides what is sent.
  await commands.executeCommand(OPEN_CHAT, { query, isPartialQuery: true });
}
