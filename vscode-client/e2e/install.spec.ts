/** The first minutes of someone who has Python, but no `waypost`. pip needs a package index. */

import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

import { expect, test } from "@playwright/test";

import { CodeServer, onPath } from "./support/codeServer";
import { Repo } from "./support/repo";
import { ADR } from "./support/shop";
import { Workbench } from "./support/workbench";

let scratch: string;
let server: CodeServer | undefined;

test.afterEach(async () => {
  await server?.keepEvidence(test.info());
  await server?.stop();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

/** PATH without `waypost`, though it may share a folder with Python. */
function pathWithoutWaypost(folder: string): string {
  mkdirSync(folder);
  symlinkSync(realpathSync(onPath("python3")), join(folder, "python3"));
  const folders = (process.env.PATH ?? "").split(delimiter);
  return [folder, ...folders.filter((other) => !existsSync(join(other, "waypost")))].join(
    delimiter,
  );
}

test("the tour leads from no server to an agent whose hook answers, with no terminal", async () => {
  test.slow();
  scratch = realpathSync(mkdtempSync(join(tmpdir(), "waypost-")));
  const repo = new Repo(join(scratch, "shop"));
  repo.write("docs/adr/0007-bill-monthly.md", ADR);
  repo.write("bill.py", "def total(cents):\n    return round(cents / 100, 2)\n");
  repo.commit("Decide");
  server = new CodeServer(join(scratch, "home"), pathWithoutWaypost(join(scratch, "bin")));
  const code = new Workbench(await server.start("--disable-workspace-trust"), server);
  const ticked = code.page.locator(".getting-started-step:has(.codicon.complete)");
  await code.visit("folder", repo.root);

  const pressInTour = (title: string, button: string) =>
    expect(async () => {
      const step = code.page.locator(".getting-started-step", { hasText: title });
      await code.run("Waypost: Get Started"); // VS Code registers walkthroughs a while after it starts
      await step.locator(".step-title").click({ timeout: 10_000 });
      await step.locator(".monaco-button", { hasText: button }).click({ timeout: 10_000 });
    }).toPass();

  await pressInTour("Set up the repository", "Initialize");
  await code.notification("Waypost needs its server");
  await expect(ticked).toHaveCount(0);
  await code.reply("Waypost needs its server", "Install");
  await expect.poll(() => existsSync(join(repo.root, ".waypost")), { timeout: 600_000 }).toBe(true);
  await code.reply("It has 1 record", "Show Records");
  await expect(code.shown.locator("main")).toContainText("Bill monthly");
  await code.closeEditors();

  await pressInTour("Ask why", "Why Is This Here");
  await code.reply("Open a file of this workspace", "Open a File");
  await code.open("bill.py");
  await pressInTour("Ask why", "Why Is This Here");
  await expect(code.shown.locator("main")).toContainText("Why bill.py:1");
  await code.run("Waypost: Record a One-Liner");
  await code.choice("Decision").click();
  await expect(code.question).toContainText("What was decided?");
  await code.input.press("Escape");
  await code.run("Waypost: Record a One-Liner");
  await code.choice("Decision").click();
  await code.answer("What was decided?", "Round half to even");
  await code.answer("Why?", "The tax office does.");
  await code.open("bill.py");
  await expect(code.lens("Round half to even")).toBeVisible();

  // A teammate's settings, which name a `waypost` that this person does not have on PATH.
  repo.waypost("integrate", "claude", "--apply");
  await code.statusBar.getByText("Claude Code cannot find Waypost").click();
  await expect(code.shown.locator("main")).toContainText("git waypost hook claude");
  await code.click("Apply");
  await code.notification("Claude Code is set up, and its hook answers.");
  await expect(code.statusBar).not.toContainText("cannot find Waypost");
  for (const shared of [".claude/settings.json", ".mcp.json"]) {
    expect(readFileSync(join(repo.root, shared), "utf8")).not.toContain(scratch);
  }

  await code.clearNotifications();
  await code.closeEditors();
  await code.run("Waypost: Set Up a Coding Agent");
  await expect(code.choice("Claude Code")).not.toContainText(/not set up|cannot/);
  await code.choice("Codex").click();
  await expect(code.shown.locator("main")).toContainText(".codex/hooks.json");
  await code.run("Waypost: Get Started");
  await expect(ticked).toHaveCount(4);
});
