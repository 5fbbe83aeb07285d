/** Record Decision, Knowledge and Dead End. The server asks for the title and the reason. */

import type { Disposable } from "vscode";

import type { Added } from "../server/protocol";
import { tell } from "../ui/dialogs";
import { activeEditor, atCursor, currentTarget } from "../ui/targets";
import { type Services, command } from "./command";

export function recordCommands({ server, projects }: Services): Disposable[] {
  async function add(kind: string) {
    const editor = activeEditor(projects);
    const target = editor ? atCursor(editor) : await currentTarget(projects);
    if (target) confirm(await server.call("add", { ...target, kind }));
  }

  async function abandon() {
    const target = await currentTarget(projects);
    if (target) confirm(await server.call("abandon", target));
  }

  return [
    command("recordDecision", () => add("decision")),
    command("recordKnowledge", () => add("knowledge")),
    command("recordDeadEnd", abandon),
  ];
}

/** Null if the person dismissed a question. */
function confirm(added: Added | null): void {
  if (!added) return;
  const { title, note, twin } = added;
  const sentences = [`Recorded "${title}".`, note, twin && `It resembles ${twin}.`];
  void tell("info", sentences.filter(Boolean).join(" "));
}
