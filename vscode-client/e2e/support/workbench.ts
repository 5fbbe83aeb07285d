/** VS Code as a person uses it: the palette, prompts, notifications, the editor and the side view. */

import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { type FrameLocator, type Locator, type Page, expect } from "@playwright/test";

import type { CodeServer } from "./codeServer";

const SOON = { timeout: 6_000 }; // for one try of something that is tried again
const RETRY = { timeout: 120_000 };

export class Workbench {
  constructor(
    readonly page: Page,
    private readonly server: CodeServer,
  ) {}

  async visit(what: "folder" | "workspace", path: string): Promise<void> {
    await this.page.goto(`${this.server.url}?${what}=${encodeURIComponent(path)}`);
    await expect(this.statusBar).toBeVisible();
  }

  /** By the editor's own command: the browser's would lose the last seconds of its state. */
  async reload(): Promise<void> {
    const loaded = this.page.waitForEvent("load");
    await this.run("Developer: Reload Window");
    await loaded;
  }

  /** Trust the folder, and those beside it. */
  async trust(): Promise<void> {
    await this.run("Workspaces: Manage Workspace Trust");
    await this.page.getByRole("button", { name: "Trust Parent" }).click();
    await expect(this.statusBar).not.toContainText("Restricted Mode");
    await this.closeEditors();
  }

  get statusBar(): Locator {
    return this.page.locator(".monaco-workbench .statusbar");
  }

  get editor(): Locator {
    return this.page.locator(".editor-group-container.active .monaco-editor").first();
  }

  get activeTab(): Locator {
    return this.page.locator(".editor-group-container.active .tab.active");
  }

  get input(): Locator {
    return this.page.locator(".quick-input-box input");
  }

  get question(): Locator {
    return this.page.locator(".quick-input-message:visible");
  }

  /** The Waypost page that is in sight. */
  get shown(): FrameLocator {
    return this.page.locator("iframe.webview:visible").contentFrame().frameLocator("#active-frame");
  }

  tab(name: string): Locator {
    return this.page.locator(".tabs-container .tab", { hasText: name });
  }

  /** Press a button of the page that is in sight. */
  async click(label: string): Promise<void> {
    await this.shown.getByRole("button", { name: label, exact: true }).first().click();
  }

  /** Fill in the draft that has just opened, whose cursor is at its title. */
  async write(title: string, text: string): Promise<void> {
    await expect(this.activeTab).toContainText("new-");
    await expect(this.statusBar).toContainText("Ln 3,");
    await this.page.keyboard.insertText(title);
    await this.page.keyboard.press("Control+End");
    await this.page.keyboard.insertText(text);
  }

  /** Run a command by its title in the palette. */
  async run(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  async open(file: string): Promise<void> {
    await this.quickOpen(file, file);
    await expect(this.activeTab).toContainText(file);
    await expect(this.editor.locator(".view-line").first()).toBeVisible();
  }

  async closeEditors(): Promise<void> {
    await this.run("View: Close All Editors");
    await expect(this.page.locator(".tabs-container .tab")).toHaveCount(0);
  }

  /** Put the cursor at the start of a line, and select that many lines from there. */
  async select(line: number, lines = 0): Promise<void> {
    await expect(async () => {
      await this.page.keyboard.press("Control+G");
      await this.input.fill(`:${line}`, SOON);
      await expect(this.choice(`line ${line}`)).toBeVisible(SOON);
      await this.page.keyboard.press("Enter");
      await expect(this.statusBar).toContainText(`Ln ${line}, Col 1`, SOON);
    }).toPass(RETRY);
    for (let n = 0; n < lines; n++) await this.page.keyboard.press("Shift+ArrowDown");
  }

  /** The hover at the cursor, once it holds this text. */
  async hover(text: string): Promise<Locator> {
    const hover = this.editor.locator(".monaco-hover:visible");
    await expect(async () => {
      await this.page.keyboard.press("Control+k");
      await this.page.keyboard.press("Control+i");
      await expect(hover).toContainText(text, SOON);
    }).toPass(RETRY);
    return hover;
  }

  /** Right-click something, and follow these entries of its menu. */
  async contextMenu(on: Locator, ...entries: string[]): Promise<void> {
    const entry = (name?: string) => this.page.getByRole("menuitem", { name }).first();
    await expect(async () => {
      if (await this.page.locator(".monaco-menu").count()) await this.page.keyboard.press("Escape");
      await on.click({ button: "right", ...SOON });
      await expect(entry(entries[0])).toBeVisible(SOON);
    }).toPass(RETRY);
    for (const name of entries) {
      // A menu ignores a click that comes straight after it opens, so the key chooses.
      await entry(name).hover();
      await this.page.keyboard.press("Enter");
    }
  }

  clipboard(): Promise<string> {
    return this.page.evaluate("navigator.clipboard.readText()");
  }

  /** Answer the input box that asks this question. */
  async answer(question: string | RegExp, text: string): Promise<void> {
    await expect(this.question).toContainText(question);
    await this.input.fill(text);
    await this.input.press("Enter");
  }

  choice(text: string): Locator {
    // Rows are reused, and keep hidden text from the list that they showed before.
    const shown = this.page.getByText(text).filter({ visible: true });
    return this.page.locator(".quick-input-list .monaco-list-row:visible", { has: shown });
  }

  lens(text: string): Locator {
    return this.page.locator(".codelens-decoration a:visible", { hasText: text });
  }

  /** An editor that loses the focus drops a request for lenses, and asks again when it is back. */
  async clickLens(text: string): Promise<void> {
    await this.editor.locator(".view-line").first().click();
    await this.lens(text).click();
  }

  /** A line in any visible editor. Editors draw each space as a no-break space. */
  line(text: string): Locator {
    return this.page.locator(".view-line", { hasText: text }).first();
  }

  /** The notification centre keeps a message after its toast has gone. */
  async notification(text: string): Promise<Locator> {
    const centre = this.page.locator(".notifications-center.visible");
    const message = centre.locator(".notification-list-item", { hasText: text }).first();
    await expect(async () => {
      if (!(await centre.isVisible()))
        await this.page.locator("#status\\.notifications").click(SOON);
      await expect(message).toBeVisible(SOON);
    }).toPass(RETRY);
    return message;
  }

  /** Press a button of a notification. */
  async reply(text: string, button: string): Promise<void> {
    await (await this.notification(text)).getByRole("button", { name: button }).click();
  }

  async clearNotifications(): Promise<void> {
    await this.run("Notifications: Clear All Notifications");
  }

  async showSideView(): Promise<void> {
    await this.run("Waypost: Focus on This File View");
  }

  view(title: string): Locator {
    const header = this.page.locator(".pane-header", { hasText: title });
    return this.page.locator(".sidebar .pane", { has: header });
  }

  row(view: string, text: string): Locator {
    return this.view(view).locator(".monaco-list-row", { hasText: text });
  }

  /** Press one of the buttons that a row shows under the pointer. */
  async press(row: Locator, button: string): Promise<void> {
    await expect(async () => {
      await row.hover(SOON);
      await row.getByRole("button", { name: button, exact: true }).click(SOON);
    }).toPass(RETRY);
  }

  /** What an agent gets from a language-model tool. */
  async invoke(tool: string, input: object): Promise<string> {
    const answerFile = join(this.server.home, randomUUID());
    await this.run("Test Agent: Invoke Tool");
    await this.answer("Tool call", JSON.stringify({ tool, input, answerFile }));
    const read = () => (existsSync(answerFile) ? readFileSync(answerFile, "utf8") : "");
    await expect.poll(read).not.toBe("");
    return read();
  }

  /** A late change of focus closes the palette, and it lists only what existed when it opened. */
  private async quickOpen(query: string, label: string): Promise<void> {
    const name = this.page.locator(".label-name").getByText(label, { exact: true });
    const row = this.choice(label).filter({ has: name }).first();
    await expect(async () => {
      if (await this.input.isVisible()) await this.input.press("Escape", SOON);
      await this.page.keyboard.press("F1");
      await this.input.fill(query, SOON);
      await row.click(SOON);
    }).toPass(RETRY);
    await this.page.mouse.move(0, 0); // or whatever was under the palette shows its tooltip
  }
}
