/** Compile Context: ask for the task, show the result, and offer to copy it or send it to chat. */

import { type Disposable, commands, env, window } from "vscode";

import { Refusal } from "../errors";
import { ask, tell } from "../ui/dialogs";
import { offer } from "../ui/failures";
import { Page } from "../ui/page";
import { currentTarget } from "../ui/targets";
import { count } from "../ui/text";
import { type Services, command } from "./command";

const OPEN_CHAT = "workbench.action.chat.open";

export function compileCommands({ server, projects }: Services): Disposable[] {
  const page = new Page("waypost-context", "Compiled Context");
  let task = "";

  async function compile() {
    const target = await currentTarget(projects);
    if (!target) return;
    const placeHolder = "uri" in target ? "Leave empty for what applies to this code" : undefined;
    const query = await ask("What is the task?", { value: task, placeHolder });
    if (query === undefined) return;
    task = query;
    const { text } = await server.call("compileContext", { ...target, query });
    if (!text) return void tell("info", "Nothing recorded applies to this task.");
    await page.show(text);
    const size = count(Array.from(text).length, "character");
    offer("info", `Compiled ${size} of context.`, { Copy: copy, "Send to Chat": send });
  }

  async function copy() {
    await env.clipboard.writeText(page.text);
    window.setStatusBarMessage("$(check) Context copied", 3000);
  }

  async function send() {
    if (!(await commands.getCommands()).includes(OPEN_CHAT)) {
      throw new Refusal("no-chat", "This editor has no chat. Copy the context instead.");
    }
    // A partial query waits in the chat's input: the person decides what is sent.
    const query = `${task}\n\n${page.text}`.trim();
    await commands.executeCommand(OPEN_CHAT, { query, isPartialQuery: true });
  }

  return [
    page.register(),
    command("compileContext", compile),
    command("copyContext", copy),
    command("sendContext", send),
  ];
}
