/** A day with Waypost in VS Code. The steps share one editor, since starting it is the slow part. */

import {
  existsSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { expect, test } from "@playwright/test";

import { CodeServer } from "./support/codeServer";
import { Repo } from "./support/repo";
import { ATTEMPT, DEAD_END, DECISION, HOSTILE, KNOWLEDGE, shop } from "./support/shop";
import { Workbench } from "./support/workbench";

let scratch: string;
let server: CodeServer | undefined;
let code: Workbench;
let repo: Repo;

test.describe.configure({ mode: "serial" });

test.beforeAll(async () => {
  scratch = realpathSync(mkdtempSync(join(tmpdir(), "waypost é-")));
  repo = shop(join(scratch, "shop"));
  server = new CodeServer(join(scratch, "home"));
  code = new Workbench(await server.start(), server);
});

test.afterEach(async () => {
  await server?.keepEvidence(test.info());
});

test.afterAll(async () => {
  await server?.stop();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

test("nothing runs until the folder is trusted", async () => {
  await code.visit("folder", repo.root);
  await code.open("pay.py");
  await expect(code.statusBar).toContainText("Restricted Mode");
  // The stand-in agent needs no trust, so its answer shows that extensions have started.
  expect(await code.invoke("waypost_context", {})).toMatch(/^Failed/);
  expect(server?.extensionLogs()).toEqual([]);

  await code.trust();
  await code.open("pay.py");
  await expect(code.lens(DECISION)).toBeVisible();
  expect(server?.extensionLogs()).not.toEqual([]);
});

test("a repository's settings cannot choose the server", () => {
  expect(existsSync(join(repo.root, "planted.ran"))).toBe(false);
});

test("a lens names the decision, and a click opens its card", async () => {
  await code.showSideView();
  await expect(code.row("This File", DECISION)).toBeVisible();
  await expect(code.statusBar).toContainText("1 record · 2 to review");
  await code.lens(`Decision: ${DECISION}`).click();
  await expect(code.activeTab).toContainText("retry-with");
  await expect(code.line("charged customers twice")).toBeVisible();
  await expect(code.row("This File", DECISION)).toBeVisible();
});

test("typing abandoned code brings its warning, before the file is saved", async () => {
  await code.open("tokens.py");
  await code.select(6);
  await code.page.keyboard.insertText(ATTEMPT);
  await expect(code.editor.locator(".squiggly-warning").first()).toBeVisible();
  await code.select(8);
  await code.hover(`Dead end: ${DEAD_END}. Leaks across tenants.`);
});

test("a decision is recorded from a selection, through the context menu", async () => {
  await code.run("File: Revert File");
  await code.open("pay.py");
  await code.select(16, 2);
  await code.contextMenu(code.line("if cents"), "Waypost", "Record Decision");
  await code.answer("What was decided?", "Refuse empty refunds");
  await code.answer("Why?", "The gateway reads zero as everything.");
  await expect(code.lens("Decision: Refuse empty refunds")).toBeVisible();
  expect(repo.record("Refuse empty refunds")).toMatchObject({
    status: "verified",
    body: "The gateway reads zero as everything.",
    pins: [{ path: "pay.py", start: 16, end: 17 }],
  });
});

test("a dead end is recorded from unsaved code, and an agent's check finds it", async () => {
  const attempt = `def total(book):
    amounts = [float(entry.amount) / 100 for entry in book if not entry.void]
    return round(sum(sorted(amounts, key=abs)), 2)
`;
  await code.open("ledger.py");
  await code.select(3);
  await code.page.keyboard.insertText(attempt);
  await code.select(3, 3);
  await code.run("Waypost: Record Dead End");
  await code.answer("What was tried?", "Sum in floats");
  await code.answer("Why did it fail?", "Loses cents.");
  await code.notification("Sum in floats");
  await code.clearNotifications();
  await code.run("File: Revert File");

  const check = (text: string) => code.invoke("waypost_check", { path: "ledger.py", text });
  expect(await check(attempt)).toMatch(/^ledger\.py:\d.*Dead end: Sum in floats\. Loses cents\./);
  expect(await check("total = 0\n")).toBe("No recorded dead end matches this code.");
  expect(await code.invoke("waypost_check", { path: "../other.py" })).toContain(
    "outside this workspace",
  );
});

test("the inbox verifies and rejects in place", async () => {
  await code.run("Waypost: Review");
  await code.press(code.row("To Review", "Amounts are in cents"), "Verify");
  await expect(code.row("To Review", "Amounts are in cents")).toBeHidden();
  await code.press(code.row("To Review", "Mondays are unlucky"), "Reject");
  await expect(code.view("To Review")).toContainText("Nothing to review.");
  expect(repo.record("Amounts are in cents")?.status).toBe("verified");
  expect(repo.record("Mondays are unlucky")?.status).toBe("rejected");
});

test("Why Is This Here and Search lead to a card", async () => {
  await code.open("pay.py");
  await code.select(9);
  await code.run("Waypost: Why Is This Here");
  await expect(code.choice(DECISION)).toContainText("pay.py:5-12");
  await code.input.press("Escape");

  await code.run("Waypost: Search");
  await code.page.getByPlaceholder("Search decisions").fill("remembering hours");
  await code.choice(KNOWLEDGE).click();
  await expect(code.activeTab).toContainText("gateway-remembers");
});

test("a checkpoint shows in the task view, where a step is ticked off", async () => {
  await code.run("Waypost: Checkpoint");
  await code.answer("What are you working on?", "Back off between retries");
  await code.answer("Where does it stand?", "The loop is in place");
  await code.answer("What comes next?", "Add jitter");
  await code.row("Task", "Add jitter").getByRole("checkbox").click();
  await expect
    .poll(() => repo.waypost("resume"))
    .toMatchObject({ task: { done: ["Add jitter"], pending: [] } });
  await code.run("Waypost: Resume");
  await expect(code.line("The loop is in place")).toBeVisible();
});

test("Compile Context uses the selection, and offers to copy the result", async () => {
  await code.closeEditors();
  await code.open("pay.py");
  await code.select(6, 3);
  await code.run("Waypost: Compile Context");
  await code.answer("What is the task?", "tidy this up");
  await expect(code.page.locator(".tab", { hasText: "Compiled Context" })).toBeVisible();
  const offer = await code.notification("characters of context");
  await offer.getByRole("button", { name: "Copy" }).click();
  await expect
    .poll(() => code.clipboard())
    .toContain("A fresh key on each retry charged customers twice.");
});

test("the compiled context waits in the chat's input", async () => {
  await code.page.locator(".tab", { hasText: "Compiled Context" }).click();
  await code.page.getByRole("button", { name: "Send Context to Chat" }).click();
  await expect(code.page.locator(".interactive-input-editor")).toContainText(
    /tidy\sthis\sup.*retry-with/,
  );
  await code.run("View: Toggle Secondary Side Bar Visibility");
});

test("the graph shows a decision's links, and a record's text stays text", async () => {
  await code.closeEditors();
  await code.open("pay.py");
  await code.press(code.row("This File", DECISION), "Show Graph");
  const graph = code.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await expect(graph.locator("svg")).toContainText("depends on");
  await expect(graph.getByRole("button", { name: HOSTILE })).toBeVisible();
  await expect(graph.locator("a, img")).toHaveCount(0);

  await graph.getByRole("button", { name: KNOWLEDGE }).click();
  await expect(code.activeTab).toContainText("gateway-remembers");
});

test("a record's text makes no link or image in a hover or a prompt", async () => {
  await code.closeEditors();
  await code.open("ledger.py");
  await code.select(2);
  const hover = await code.hover("command:waypost.ui.review");
  await expect(hover.locator("a[data-href^=command], img")).toHaveCount(0);

  await code.page.keyboard.press("Escape");
  await code.contextMenu(code.row("This File", "[run]"), "Retire");
  await expect(code.question).toContainText("command:waypost.ui.review");
  await expect(code.question.locator("a")).toHaveCount(0);
  await code.answer("no longer apply", "It never did.");
  await expect.poll(() => repo.record(HOSTILE)?.status).toBe("retired");
});

test("rewritten code needs review, until a person says that the decision still holds", async () => {
  const pay = readFileSync(join(repo.root, "pay.py"), "utf8");
  const loop = pay.slice(pay.indexOf("    key = new_key()"), pay.indexOf("\n\ndef refund"));
  repo.write("pay.py", pay.replace(loop, "    return queue.submit(Payment(card, amount))\n"));
  await code.open("pay.py");
  await expect(code.row("To Review", DECISION)).toBeVisible();
  await code.lens("needs review").click();
  await code.choice("Still true").click();
  await expect(code.row("To Review", DECISION)).toBeHidden();
  await expect(code.lens("needs review")).toBeHidden();
});

test("an agent gets context, and what it proposes waits for a person", async () => {
  expect(await code.invoke("waypost_context", { query: "idempotency key" })).toContain(DECISION);

  const proposal = { kind: "knowledge", title: "The sandbox never times out", at: ["pay.py"] };
  expect(await code.invoke("waypost_propose", proposal)).toMatch(/^Proposed as/);
  expect(await code.invoke("waypost_propose", proposal)).toMatch(/^Already known/);
  await expect(code.row("To Review", proposal.title)).toContainText("proposed by an agent");
  expect(repo.record(proposal.title)).toMatchObject({
    status: "candidate",
    origin: { type: "agent" },
  });
});

test("VS Code starts the MCP server that the extension offers", async () => {
  await code.run("MCP: List Servers");
  await code.choice("Waypost").click();
  await code.choice("Start Server").click();
  const context = () => code.invoke("mcp_waypost_context", { query: "idempotency key" });
  await expect.poll(context).toContain(DECISION);
});

test("a second folder is initialized, and both projects work side by side", async () => {
  const site = new Repo(join(scratch, "site"));
  site.write("menu.py", "def menu(items):\n    return [link(item) for item in items]\n");
  site.commit("Draw the menu");
  const workspace = join(scratch, "both.code-workspace");
  writeFileSync(workspace, JSON.stringify({ folders: [{ path: "shop" }, { path: "site" }] }));
  await code.visit("workspace", workspace);
  await code.open("pay.py");
  await expect(code.lens(DECISION)).toBeVisible();
  expect(existsSync(join(site.root, ".waypost"))).toBe(false);

  await code.run("Waypost: Initialize");
  await code.notification("Waypost is set up in site.");
  await code.clearNotifications();
  site.add("decision", "Menus are plain links", "--at", "menu.py::menu");
  await code.showSideView();
  await expect(code.row("To Review", "The sandbox never times out")).toContainText("shop");
  await code.press(code.row("To Review", "Menus are plain links"), "Verify");
  await code.open("menu.py");
  await expect(code.lens("Decision: Menus are plain links")).toBeVisible();

  const context = await code.invoke("waypost_context", { root: repo.root, query: "idempotency" });
  expect(context).toContain(DECISION);
});

test("the walkthrough opens, and the day has left no traceback in the log", async () => {
  await code.run("Waypost: Get Started");
  await expect(code.page.getByText("Remember a dead end")).toBeVisible();
  for (const log of server?.extensionLogs() ?? []) {
    expect(readFileSync(log, "utf8")).not.toMatch(/Traceback/);
  }
});
