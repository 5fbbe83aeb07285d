/** Initialize: run `waypost init`, and say what it found. */

import { basename } from "node:path";

import { type Disposable, ProgressLocation, commands, window } from "vscode";

import { Refusal } from "../errors";
import { log } from "../log";
import { workspaceFolders } from "../paths";
import { run } from "../server/programs";
import { offer } from "../ui/failures";
import { pickFolder } from "../ui/targets";
import { count } from "../ui/text";
import { type Services, command } from "./command";

type Reply = { root: string } | { error: { code: string; message: string } };

export function initializeCommand({ server, projects }: Services): Disposable {
  return command("initialize", async () => {
    const fresh = workspaceFolders().filter((folder) => !projects.around(folder));
    const folder = await pickFolder(fresh.length ? fresh : workspaceFolders());
    if (!folder) return;
    const program = await server.program();
    const progress = { location: ProgressLocation.Notification, title: "Setting up Waypost…" };
    const { root, verified, candidates } = await window.withProgress(progress, async () => {
      const status = await server.call("status", { root: await init(program, folder) });
      await projects.discover();
      return status;
    });
    const found = [
      `Waypost is set up in ${basename(root)}.`,
      verified ? `It has ${count(verified, "record")}.` : "",
      candidates ? `It proposes ${count(candidates, "record")} for your review.` : "",
    ];
    const next = (name: string) => () => commands.executeCommand(`waypost.ui.${name}`);
    offer("info", found.filter(Boolean).join(" "), {
      ...(verified && { "Show Records": next("browse") }),
      ...(candidates ? { Review: next("review") } : { "Get Started": next("walkthrough") }),
    });
  });
}

async function init(program: string, folder: string): Promise<string> {
  const { stdout, stderr } = await run(program, ["-C", folder, "init", "--json"]);
  let reply: Reply;
  try {
    reply = JSON.parse(stdout) as Reply;
  } catch {
    log.error(`waypost init\n${stdout}${stderr}`);
    throw new Refusal("see-log", "Setting up Waypost failed. The log says why.");
  }
  if ("error" in reply) throw new Refusal(reply.error.code, reply.error.message);
  return reply.root;
}
