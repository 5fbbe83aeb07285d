/** Checkpoint and Resume. */

import { type Disposable, window } from "vscode";

import { ask } from "../ui/dialogs";
import { Page } from "../ui/page";
import { currentTarget } from "../ui/targets";
import { type Services, command } from "./command";

export function taskCommands({ server, projects }: Services): Disposable[] {
  const page = new Page("waypost-task", "Resume");

  async function checkpoint() {
    const target = await currentTarget(projects);
    if (!target) return;
    const { task } = await server.call("resume", target);
    const title = await ask("What are you working on?", { value: task?.title });
    if (!title) return;
    const progress = await ask("Where does it stand?", { value: task?.progress });
    if (progress === undefined) return;
    const next = await ask("What comes next?", { placeHolder: "One step to add, or nothing" });
    if (next === undefined) return;
    const pending = next ? [...(task?.pending ?? []), next] : undefined;
    await server.call("checkpoint", {
      ...target,
      context: task?.context,
      title,
      progress,
      pending,
    });
    window.setStatusBarMessage("$(check) Checkpoint saved", 3000);
  }

  async function resume() {
    const target = await currentTarget(projects);
    if (target) await page.show((await server.call("resume", target)).markdown);
  }

  return [page.register(), command("checkpoint", checkpoint), command("resume", resume)];
}
