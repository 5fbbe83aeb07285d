/** Review, and the verdicts on a record in the side view. */

import { type Disposable, commands } from "vscode";

import { ask } from "../ui/dialogs";
import type { Found } from "../ui/records";
import { type Services, command } from "./command";

export function reviewCommands({ server, projects }: Services): Disposable[] {
  async function review() {
    // Until there is a project the inbox is hidden, and the first view says what to do.
    await commands.executeCommand(`waypost.${projects.all.length ? "inbox" : "file"}.focus`);
  }

  async function retire({ record, target }: Found) {
    const reason = await ask(`Why does "${record.title}" no longer apply?`);
    if (reason !== undefined) await server.call("retire", { ...target, id: record.id, reason });
  }

  const verdict = (name: "verify" | "reject") =>
    command(name, ({ record, target }: Found) => server.call(name, { ...target, id: record.id }));

  return [
    command("review", review),
    verdict("verify"),
    verdict("reject"),
    command("retire", retire),
  ];
}
