/** The first minutes of someone who has Python, but no `waypost`. pip needs a package index. */

import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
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

test("Initialize installs the private copy and carries on, and the tour follows", async () => {
  test.slow();
  scratch = realpathSync(mkdtempSync(join(tmpdir(), "waypost-")));
  const repo = new Repo(join(scratch, "shop"));
  repo.write("docs/adr/0007-bill-monthly.md", ADR);
  repo.commit("Decide");
  server = new CodeServer(join(scratch, "home"), pathWithoutWaypost(join(scratch, "bin")));
  const code = new Workbench(await server.start("--disable-workspace-trust"), server);
  const ticked = code.page.locator(".getting-started-step:has(.codicon.complete)");
  await code.visit("folder", repo.root);

  const initialize = code.page.locator(".getting-started-step .monaco-button", {
    hasText: "Initialize",
  });
  await expect(async () => {
    await code.run("Waypost: Get Started"); // VS Code registers walkthroughs a while after it starts
    await initialize.click({ timeout: 10_000 });
  }).toPass();
  await code.notification("Waypost needs its server");
  await expect(ticked).toHaveCount(0);
  await code.reply("Waypost needs its server", "Install");
  await expect.poll(() => existsSync(join(repo.root, ".waypost")), { timeout: 600_000 }).toBe(true);
  await code.reply("It has 1 record", "Show Records");
  await expect(code.row("All Records", "Bill monthly")).toBeVisible();

  await code.run("Waypost: Record a One-Liner");
  await code.choice("Decision").click();
  await expect(code.question).toContainText("What was decided?");
  await code.input.press("Escape");
  await expect(ticked).toHaveText([/Set up the repository/]);
  await code.run("Waypost: Record a One-Liner");
  await code.choice("Decision").click();
  await code.answer("What was decided?", "Round half to even");
  await code.answer("Why?", "The tax office does.");
  await expect(ticked).toHaveText([/Set up the repository/, /Record a decision/]);
});
