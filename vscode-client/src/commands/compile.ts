/** Compile Context: ask for the task, and show the result beside the code. */

import type { Disposable } from "vscode";

import { ask } from "../ui/dialogs";
import { currentTarget, projectOf } from "../ui/targets";
import { type Services, command } from "./command";

export function compileCommand({ server, projects }: Services): Disposable {
  let query = "";

  return command("compileContext", async () => {
    const target = await currentTarget(projects);
    if (!target) return;
    const placeholder = "uri" in target ? "Leave empty for what applies to this code" : undefined;
    const question = projects.naming(projectOf(projects, target), "What is the task?");
    const { text, isGiven } = await ask(question, { value: query, placeholder });
    query = text;
    if (isGiven) await server.show("internal.page", { ...target, page: "context", query });
  });
}
