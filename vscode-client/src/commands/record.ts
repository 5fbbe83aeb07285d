/** Record Decision, Knowledge and Dead End. The server asks for the title and the reason. */

import type { Disposable } from "vscode";

import { activeEditor, atCursor, currentTarget } from "../ui/targets";
import { type Services, command } from "./command";

export function recordCommands({ server, projects }: Services): Disposable[] {
  async function add(kind: string) {
    const editor = activeEditor(projects);
    const target = editor ? atCursor(editor) : await currentTarget(projects);
    if (target) await server.call("add", { ...target, kind, show: true });
  }

  async function abandon() {
    const target = await currentTarget(projects);
    if (target) await server.call("abandon", { ...target, show: true });
  }

  return [
    command("recordDecision", () => add("decision")),
    command("recordKnowledge", () => add("knowledge")),
    command("recordDeadEnd", abandon),
  ];
}
