/** Two roots, branch switches, reloads and double clicks. Every write lands where it was aimed. */

import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { expect, test } from "@playwright/test";

import { CodeServer } from "./support/codeServer";
import { Repo } from "./support/repo";
import { DECISION, shop } from "./support/shop";
import { Workbench } from "./support/workbench";

const ATTEMPT = `def total(book):
    amounts = [float(entry.amount) / 100 for entry in book if not entry.void]
    return round(sum(sorted(amounts, key=abs)), 2)
`;

let scratch: string;
let server: CodeServer | undefined;
let code: Workbench;
let repo: Repo;
let site: Repo;

const page = () => code.shown.locator("main");
const titleButton = async (view: string, name: string) => {
  await code.press(code.view(view).locator(".pane-header"), name);
};

test.describe.configure({ mode: "serial" });

test.beforeAll(async () => {
  scratch = realpathSync(mkdtempSync(join(tmpdir(), "waypost-")));
  repo = shop(join(scratch, "shop"));
  repo.waypost("checkpoint", "Back off between retries", "--pending", "Add jitter");
  site = new Repo(join(scratch, "site"));
  site.write("menu.py", "def menu(items):\n    return [link(item) for item in items]\n");
  site.commit("Draw the menu");
  const workspace = join(scratch, "both.code-workspace");
  writeFileSync(workspace, JSON.stringify({ folders: [{ path: "shop" }, { path: "site" }] }));
  server = new CodeServer(join(scratch, "home"));
  code = new Workbench(await server.start("--disable-workspace-trust"), server);
  await code.visit("workspace", workspace);
});

test.afterEach(async () => {
  await server?.keepEvidence(test.info());
});

test.afterAll(async () => {
  await server?.stop();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

test("a checkpoint in a folder that is not set up offers to initialize that folder", async () => {
  await code.open("menu.py");
  await expect(code.statusBar).toContainText("2 to review");
  await code.run("Waypost: Checkpoint");
  await code.reply("site", "Initialize");
  await code.notification("Waypost is set up in site.");
  await code.clearNotifications();
});

test("a view's buttons act on what it shows, whichever file is open", async () => {
  await code.showSideView();
  await expect(code.row("To Review", "Mondays are unlucky")).toContainText("shop");
  await titleButton("To Review", "Review on One Page");
  await expect(page()).toContainText("2 records to review");
  await titleButton("Task", "Resume");
  await expect(page()).toContainText("Back off between retries");

  site.waypost("checkpoint", "Draw submenus");
  await code.row("Task", "Draw submenus").click();
  await expect(page()).toContainText("Draw submenus");
  await code.closeEditors();
  await titleButton("Task", "Resume");
  await expect(page()).toContainText("Draw submenus");
});

test("both projects work side by side", async () => {
  site.add("decision", "Menus are plain links", "--at", "menu.py::menu");
  await code.press(code.row("To Review", "Menus are plain links"), "Verify");
  await code.open("menu.py");
  await code.clickLens("Decision: Menus are plain links");
  await expect(code.tab("site: Menus are plain links")).toBeVisible();
  const context = await code.invoke("waypost_context", { root: repo.root, query: "idempotency" });
  expect(context).toContain(DECISION);
});

test("a double click has one effect, and closing and ticking are undone", async () => {
  await code.row("Task", "Back off").click();
  await code.shown.getByRole("checkbox", { name: "Add jitter" }).dblclick();
  await code.reply('Ticked "Add jitter"', "Undo");
  await code.notification('Unticked "Add jitter"');
  await code.clearNotifications();
  await code.press(code.row("Task", "Back off"), "Close Task");
  await code.reply('Closed "Back off', "Undo");
  await expect(code.row("Task", "Add jitter")).toBeVisible();
  await code.clearNotifications();

  await titleButton("To Review", "Review on One Page");
  await code.shown.getByRole("button", { name: "Reject" }).first().dblclick({ delay: 100 });
  await expect(page()).toContainText("1 record to review");
  await code.clearNotifications();
});

test("a branch switch in the middle of a checkpoint overwrites nothing", async () => {
  await code.closeEditors();
  await code.open("pay.py");
  await code.run("Waypost: Checkpoint");
  await code.answer("stand?", "Half done");
  repo.git("switch", "--create", "other");
  repo.waypost("checkpoint", "Refund by id");
  await code.answer("What comes next?", "Cap the delay");
  await code.reply("meant for main, but you are now on other", "Continue writing");
  await expect(code.line("Cap the delay")).toBeVisible();
  expect(repo.waypost("resume")).toMatchObject({ task: { progress: "", pending: [] } });

  repo.git("switch", "main");
  await code.line("Half done").click();
  await code.page.keyboard.press("Control+Enter");
  await expect(code.row("Task", "Cap the delay")).toBeVisible();
  await code.clearNotifications();
});

test("a Why page records the code that it quotes, after lines are typed above it", async () => {
  await code.open("pay.py");
  await code.select(18);
  await code.run("Waypost: Why Is This Here");
  await expect(page()).toContainText('post("/refunds"');
  await code.select(1);
  await code.page.keyboard.insertText("import time\n\nRETRIES = 3\n");
  await code.shown.getByRole("button", { name: "Record as knowledge" }).dblclick();
  await code.notification("Recorded the knowledge");
  await code.clearNotifications();
  await code.run("File: Save All Files");
  await expect.poll(() => repo.record("Take payments")?.pins).toMatchObject([{ start: 21 }]);
  expect(repo.git("status", "--porcelain", "--untracked-files")).toMatch(/^[^?]*\?\?[^?]*$/);
});

test("a dead end's draft and a flagged record's diff outlast a revert and a reload", async () => {
  await code.closeEditors();
  await code.open("ledger.py");
  await code.select(3);
  await code.page.keyboard.insertText(ATTEMPT);
  await code.select(3, 3);
  await code.run("Waypost: Record Dead End");
  await code.write("Sum in floats", "Loses cents.");
  await code.tab("ledger.py").click();
  await code.run("File: Revert File");

  const pay = readFileSync(join(repo.root, "pay.py"), "utf8");
  const loop = pay.slice(pay.indexOf("    key = new_key()"), pay.indexOf("\n\ndef refund"));
  repo.write("pay.py", pay.replace(loop, "    return queue.submit(Payment(card, amount))\n"));
  await code.press(code.row("To Review", DECISION), "See What Changed");
  const diff = code.page.locator(".monaco-diff-editor");
  await expect(diff).toContainText(/new_key\(\)/);

  await code.reload();
  await expect(diff).toContainText(/new_key\(\)/);
  await code.line("Loses cents.").click();
  await code.page.keyboard.press("Control+Enter");
  await code.notification("It will recognise 3 lines");
  await code.clearNotifications();
});

test("a broken card says so, and leads to its line", async () => {
  await code.closeEditors();
  await code.row("To Review", DECISION).click();
  await expect(page()).toContainText("charged customers twice");
  const card = `.waypost/cards/${repo.record(DECISION)?.id}.md`;
  const text = readFileSync(join(repo.root, card), "utf8");
  repo.write(card, text.replace("status: verified", "status: verfied"));
  await expect(page()).toContainText("This card is broken");
  await expect(code.row("To Review", "broken card")).toBeVisible();
  await code.shown.getByRole("button", { name: "Go to line" }).click();
  await expect(code.statusBar).toContainText(
    `Ln ${text.split("\n").indexOf("status: verified") + 1},`,
  );
});

test("history is searched, and the brief for an agent is copied", async () => {
  await code.closeEditors();
  await code.open("tokens.py");
  await code.run("Waypost: Search");
  await code.input.fill("drops one call");
  await code.choice('Search history for "drops one call"').click();
  await expect(page()).toContainText(/History.*Take payments/s);
  await code.run("Waypost: Tend the Records");
  await expect(page()).toContainText("Tend the Records");
  await code.click("Copy");
  const { text } = repo.waypost("tend") as { text: string };
  await expect.poll(() => code.clipboard()).toBe(text);
  for (const log of server?.extensionLogs() ?? []) {
    expect(readFileSync(log, "utf8")).not.toMatch(/Traceback/);
  }
});
