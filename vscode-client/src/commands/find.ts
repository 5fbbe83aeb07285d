/** Why Is This Here, and Search. Both end by opening a record. */

import { type Disposable, type QuickPickItem, window } from "vscode";

import { Refusal } from "../errors";
import type { Target } from "../server/protocol";
import type { Server } from "../server/server";
import { tell } from "../ui/dialogs";
import { report } from "../ui/failures";
import { type Found, pickItem } from "../ui/records";
import { activeEditor, atCursor, currentTarget } from "../ui/targets";
import { type Services, command } from "./command";

export function findCommands(services: Services): Disposable[] {
  const { server, projects } = services;
  const open = async (found?: Found) =>
    found && server.call("open", { ...found.target, ids: [found.record.id] });

  return [
    command("open", open),
    command("why", async () => open(await why(services))),
    command("search", async () => {
      const target = await currentTarget(projects);
      if (target) await open(await search(server, target));
    }),
  ];
}

async function why({ server, projects }: Services): Promise<Found | undefined> {
  const editor = activeEditor(projects);
  if (!editor) throw new Refusal("no-file", "Open a file of this workspace first.");
  const lines = atCursor(editor);
  for (const [target, placeHolder] of [
    [lines, "Recorded about this code"],
    [{ uri: lines.uri }, "Nothing about these lines. Recorded elsewhere in this file:"],
  ] as const) {
    const { records } = await server.call("why", target);
    const items = records.map((record) => pickItem({ record, target }));
    if (items.length) return window.showQuickPick(items, { placeHolder });
  }
  void tell("info", "Nothing is recorded about this file.");
  return undefined;
}

/** The server searches at each key press; the picker only shows its answer. */
function search(server: Server, target: Target): Promise<Found | undefined> {
  const picker = window.createQuickPick<QuickPickItem & Partial<Found>>();
  picker.placeholder = "Search decisions, knowledge and dead ends";

  async function answer(query: string) {
    picker.busy = true;
    const { records } = query.trim()
      ? await server.call("search", { ...target, query })
      : { records: [] };
    if (query !== picker.value) return;
    const items = records.map((record) => ({ ...pickItem({ record, target }), alwaysShow: true }));
    const nothing = { label: "No verified record matches", alwaysShow: true };
    picker.items = items.length || !query.trim() ? items : [nothing];
    picker.busy = false;
  }

  return new Promise((resolve) => {
    picker.onDidChangeValue((query) => {
      answer(query).catch((error: unknown) => {
        picker.hide();
        report(error);
      });
    });
    picker.onDidAccept(() => {
      const record = picker.selectedItems[0]?.record;
      if (!record) return;
      resolve({ record, target });
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}
