/** A day with Waypost in VS Code. The steps share one editor, since starting it is the slow part. */

import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { expect, test } from "@playwright/test";

import { CodeServer } from "./support/codeServer";
import type { Repo } from "./support/repo";
import { ATTEMPT, DEAD_END, DECISION, EXPLANATION, HOSTILE, KNOWLEDGE, shop } from "./support/shop";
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

test("a lens names the decision, and a click opens it rendered, beside the code", async () => {
  await code.showSideView();
  await expect(code.row("This File", DECISION)).toBeVisible();
  await expect(code.statusBar).toContainText("1 record · 2 to review");
  await code.clickLens(`Decision: ${DECISION}`);
  await expect(code.shown.getByRole("heading", { name: DECISION })).toBeVisible();
  await expect(code.shown.locator("main")).toContainText(/charged customers twice.*History/s);
  await expect(code.shown.locator("main")).not.toContainText("anchors");
  await expect(code.row("This File", DECISION)).toBeVisible();
});

test("a page follows its links, stays current, and survives a reload", async () => {
  await code.shown.getByRole("link", { name: KNOWLEDGE }).click();
  await expect(code.shown.getByRole("heading", { name: KNOWLEDGE })).toBeVisible();
  repo.waypost("edit", KNOWLEDGE, "--body", "Then handlers[kind](session) sees it as **new**.");
  await expect(code.shown.locator("main")).toContainText(
    "Then handlers[kind](session) sees it as new.",
  );
  await code.reload();
  await expect(code.shown.getByRole("heading", { name: KNOWLEDGE })).toBeVisible();
  await code.closeEditors();
});

test("typing abandoned code brings its warning, before the file is saved", async () => {
  await code.open("tokens.py");
  await code.select(6);
  await code.page.keyboard.insertText(ATTEMPT);
  await expect(code.editor.locator(".squiggly-warning").first()).toBeVisible();
  await code.select(8);
  await code.hover(`Dead end: ${DEAD_END}. Leaks across tenants.`);
});

test("a decision is written beside its code, with paragraphs and a sample", async () => {
  const reason = "The gateway reads zero as everything.\n\n```python\nrefund(id, 0)\n```";
  await code.run("File: Revert File");
  await code.open("pay.py");
  await code.select(16, 2);
  await code.contextMenu(code.line("if cents"), "Waypost", "Record Decision");
  await code.write("Refuse empty refunds: all of them", reason);
  await expect(code.line("if cents")).toBeVisible();
  await code.page.keyboard.press("Control+Enter");
  await expect(code.lens("Decision: Refuse empty refunds")).toBeVisible();
  await expect(code.tab("new-decision")).toBeHidden();
  expect(repo.record("Refuse empty refunds: all of them")).toMatchObject({
    status: "verified",
    body: reason,
    pins: [{ path: "pay.py", start: 16, end: 17 }],
  });
});

test("Ctrl+P in the middle of a one-liner loses nothing, and Auto Save records nothing", async () => {
  await code.select(18);
  await code.run("Waypost: Record a One-Liner");
  await code.choice("Knowledge").click();
  await code.answer("What should the next person know?", "Refunds take a day");
  await expect(code.question).toContainText("Any details?");
  await code.input.fill("The bank settles at ni");
  await code.page.keyboard.press("Control+p");
  await expect(code.row("To Review", "Refunds take a day")).toContainText("unfinished draft");
  await code.page.keyboard.press("Escape");

  await code.row("To Review", "Refunds take a day").click();
  await expect(code.statusBar).toContainText("Col 23");
  await code.run("File: Toggle Auto Save");
  await code.page.keyboard.insertText("ght.");
  await expect(code.activeTab).not.toHaveClass(/dirty/);
  expect(repo.record("Refunds take a day")).toBeUndefined();
  await code.page.keyboard.press("Control+s");
  await expect
    .poll(() => repo.record("Refunds take a day")?.body)
    .toBe("The bank settles at night.");
  await code.run("File: Toggle Auto Save");
  await code.closeEditors();
});

test("a dead end is recorded from unsaved code, and an agent's check finds it", async () => {
  const attempt = `def total(book):
    amounts = [float(entry.amount) / 100 for entry in book if not entry.void]
    return round(sum(sorted(amounts, key=abs)), 2)
`;
  await code.open("ledger.py");
  await expect(code.lens("(pwd)")).toBeVisible(); // as text, not as an icon
  await code.select(3);
  await code.page.keyboard.insertText(attempt);
  await code.select(3, 3);
  await code.run("Waypost: Record Dead End");
  await code.write("Sum in floats", "");
  await code.page.keyboard.press("Control+Enter");
  await code.notification("A dead end needs a reason");
  await code.clearNotifications();
  await code.tab("new-deadend").click();
  await code.page.keyboard.insertText("Loses cents.");
  await code.page.getByRole("button", { name: "Save and Close Draft" }).click();
  await expect(code.tab("new-deadend")).toBeHidden();
  await code.clearNotifications();
  await code.run("File: Revert File");

  const check = (text: string) => code.invoke("waypost_check", { path: "ledger.py", text });
  expect(await check(attempt)).toMatch(/^ledger\.py:\d.*Dead end: Sum in floats\. Loses cents\./);
  expect(await check("total = 0\n")).toBe("No recorded dead end matches this code.");
  expect(await code.invoke("waypost_check", { path: "../other.py" })).toContain(
    "outside this workspace",
  );
});

test("a candidate is edited, then verified; a rejection is undone", async () => {
  await code.run("Waypost: Review");
  await code.row("To Review", "Amounts are in cents").click();
  await code.click("Edit");
  await expect(code.activeTab).toContainText("record-amounts");
  await code.line("kind: knowledge").click(); // the tab is there before its editor takes keys
  await code.page.keyboard.press("Control+End");
  await code.page.keyboard.insertText("Never in floats.");
  await code.page.keyboard.press("Control+Enter");
  await expect(code.shown.locator("main")).toContainText("Never in floats.");
  await code.click("Verify");
  await expect(code.row("To Review", "Amounts are in cents")).toBeHidden();
  await code.clearNotifications();

  await code.press(code.row("To Review", "Mondays are unlucky"), "Reject");
  await expect(code.view("To Review")).toContainText("Nothing to review.");
  await code.reply('Rejected the risk "Mondays are unlucky"', "Undo");
  await code.press(code.row("To Review", "Mondays are unlucky"), "Reject");
  await expect.poll(() => repo.record("Mondays are unlucky")?.status).toBe("rejected");
  expect(repo.record("Amounts are in cents")?.status).toBe("verified");
  await code.clearNotifications();
});

test("Why Is This Here shows records and history, and a commit becomes a record", async () => {
  await code.closeEditors();
  await code.open("pay.py");
  await code.select(9);
  await code.run("Waypost: Why Is This Here");
  await expect(code.shown.locator("main")).toContainText(
    new RegExp(`${DECISION}.*History.*Take payments`, "s"),
  );
  await code.click("Record as knowledge");
  await expect(code.lens("Knowledge: Take payments")).toBeVisible();
  expect(repo.record("Take payments")?.body).toContain(EXPLANATION);
  repo.waypost("retire", "Take payments");
});

test("Search starts with everything, and finds an ADR by its number", async () => {
  await code.run("Waypost: Search");
  await expect(code.choice(DEAD_END)).toBeVisible();
  await code.input.fill("rememb");
  await expect(code.choice(KNOWLEDGE)).toBeVisible();
  await code.input.fill("adr 7");
  await code.choice("Bill monthly").click();
  await expect(code.shown.locator("main")).toContainText("One invoice a month.");
  await expect(code.shown.getByRole("button", { name: "Retire" })).toHaveCount(0);
  await code.click("Edit");
  await expect(code.lens("Waypost: Decision")).toBeVisible();
});

test("all records are listed, grouped and filtered", async () => {
  await code.clearNotifications();
  await code.run("Waypost: Group Records");
  await code.choice("By status").click();
  await code.run("Waypost: Filter Records");
  await code.choice("Risk").click();
  await expect(code.view("All Records").locator(".monaco-list-row")).toHaveText([
    /^Verified/,
    /run/,
    /^Rejected/,
    /Mondays/,
  ]);
  await code.run("Waypost: Clear Filter");
});

test("a task is saved, ticked, edited, resumed and closed", async () => {
  await code.closeEditors();
  await code.run("Waypost: Checkpoint");
  await code.answer("What are you working on?", "Back off between retries");
  await code.answer("stand?", "The loop is in __init__ of <order>");
  await code.answer("What comes next?", "Add jitter");
  await code.row("Task", "Add jitter").getByRole("checkbox").click();
  const task = () => repo.waypost("resume");
  await expect.poll(task).toMatchObject({ task: { done: ["Add jitter"], pending: [] } });

  await code.run("Waypost: Resume");
  await expect(code.shown.locator("main")).toContainText("The loop is in __init__ of <order>");
  await code.click("Edit");
  await expect(code.activeTab).toContainText("task-default");
  await code.page.keyboard.press("Control+End");
  await code.page.keyboard.insertText("- [ ] Cap the delay");
  await code.page.keyboard.press("Control+Enter");
  await expect(code.row("Task", "Cap the delay")).toBeVisible();
  await code.clearNotifications();
  await code.click("Close task");
  await expect(code.view("Task")).toContainText("No task on this branch.");
});

test("Compile Context uses the selection, even from its own result", async () => {
  await code.closeEditors();
  await code.open("pay.py");
  await code.select(6, 3);
  await code.run("Waypost: Compile Context");
  await code.answer("What is the task?", "zebra");
  await code.shown.getByRole("heading", { name: "Context for zebra" }).click();
  await code.run("Waypost: Compile Context");
  await code.answer("What is the task?", "tidy this up");
  await expect(code.shown.locator("main")).toContainText(/tidy this up.*pay\.py:6-8.*place only/s);
  await code.click("Copy");
  await expect
    .poll(() => code.clipboard())
    .toContain("A fresh key on each retry charged customers twice.");
});

test("the compiled context waits in the chat's input", async () => {
  await code.click("Send to Chat");
  await expect(code.page.locator(".interactive-input-editor")).toContainText(
    /tidy\sthis\sup.*retry-with/,
  );
  await code.run("View: Toggle Secondary Side Bar Visibility");
});

test("the graph shows a decision's links, and a record's text stays text", async () => {
  await code.closeEditors();
  await code.open("pay.py");
  await code.press(code.row("This File", DECISION), "Show Graph");
  const graph = code.shown;
  await expect(graph.locator("svg")).toContainText("depends on");
  await expect(graph.getByRole("button", { name: HOSTILE })).toBeVisible();
  await expect(graph.locator("a, img")).toHaveCount(0);

  await graph.getByRole("button", { name: HOSTILE }).click();
  await expect(code.shown.getByRole("heading", { name: "Risk:" })).toContainText(HOSTILE);
  await expect(code.shown.locator("a:not([data-offer]), img")).toHaveCount(0);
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
  await code.clickLens("Needs review · Decision");
  await code.click("See what changed");
  const diff = code.page.locator(".monaco-diff-editor");
  await expect(diff).toContainText(/new_key\(\)/);
  await code.page.locator(".editor-actions").getByRole("button", { name: "Still True" }).click();
  await expect(code.row("To Review", DECISION)).toBeHidden();
  await expect(diff).toBeHidden();
  await expect(code.lens("Needs review")).toBeHidden();
});

test("a minor change is quiet, and a lost pin is moved from another file", async () => {
  await code.closeEditors();
  await code.clearNotifications();
  const pay = readFileSync(join(repo.root, "pay.py"), "utf8");
  repo.write("pay.py", pay.replace("def charge(card, amount):", "def charge(card, amount: int):"));
  await code.press(code.row("To Review", "Minor changes"), "All Still True");
  await expect(code.row("To Review", "Minor changes")).toBeHidden();

  repo.write("pay.py", `from keys import new_key\n\n\n${pay.slice(pay.indexOf("def refund"))}`);
  await expect(code.row("To Review", DECISION)).toContainText("is gone");
  await code.open("ledger.py");
  await code.select(1);
  await code.run("Waypost: Move a Pin Here");
  await code.choice(DECISION).click();
  await expect(code.row("This File", DECISION)).toBeVisible();
  await expect(code.row("To Review", DECISION)).toBeHidden();
  repo.waypost("pin", DECISION, "pay.py::refund");
});

test("an agent gets context, and what it proposes waits for a person", async () => {
  expect(await code.invoke("waypost_context", { query: "idempotency key" })).toContain(DECISION);

  const proposal = { kind: "knowledge", title: "The sandbox never times out", at: ["pay.py"] };
  expect(await code.invoke("waypost_propose", proposal)).toMatch(/^Proposed .*\.waypost\/cards/);
  expect(await code.invoke("waypost_propose", proposal)).toMatch(/^Nothing was added/);
  await expect(code.row("To Review", proposal.title)).toContainText("proposed in this change");
  expect(repo.record(proposal.title)).toMatchObject({
    status: "candidate",
    origin: { type: "agent" },
  });
  const failed = {
    kind: "deadend",
    title: "One token for all",
    body: "It leaks.",
    at: ["tokens.py"],
  };
  expect(await code.invoke("waypost_propose", { ...failed, code: ATTEMPT })).toContain("recognise");
});

test("VS Code starts the MCP server that the extension offers", async () => {
  await code.run("MCP: List Servers");
  await code.choice("Waypost").click();
  await code.choice("Start Server").click();
  const context = () => code.invoke("mcp_waypost_context", { query: "idempotency key" });
  await expect.poll(context).toContain(DECISION);
});

test("the day has left no traceback in the log", () => {
  for (const log of server?.extensionLogs() ?? []) {
    expect(readFileSync(log, "utf8")).not.toMatch(/Traceback/);
  }
});
