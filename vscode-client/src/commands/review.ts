/** Review, and whatever the server offers on a row or in a message. */

import { type Disposable, commands, window } from "vscode";
import { MessageType } from "vscode-languageclient";

import { OFFER, type Offers } from "../server/protocol";
import { type Level, tell } from "../ui/dialogs";
import { offer } from "../ui/failures";
import { pickItem } from "../ui/records";
import { currentProject, requiredCursor } from "../ui/targets";
import { type Services, command, isSecondClick, runOffer } from "./command";

/** Each is `waypost.ui.row.NAME`, in the menu of the rows that have an offer of that name. */
const ON_ROWS = [
  ...["changes", "verify", "confirm", "reject", "retire", "move", "edit", "graph"],
  ...["undo", "revive", "discard", "confirmLow", "close"],
];
const LEVELS: Partial<Record<MessageType, Level>> = {
  [MessageType.Error]: "error",
  [MessageType.Warning]: "warning",
};

export function reviewCommands(services: Services): Disposable[] {
  const { server, projects } = services;

  async function review() {
    // Until there is a project the inbox is hidden, and the first view says what to do.
    await commands.executeCommand(`waypost.${projects.all.length ? "inbox" : "file"}.focus`);
  }

  async function movePin() {
    const inbox = await server.show("internal.inbox", requiredCursor(projects));
    if (!inbox) return;
    const items = inbox.rows.filter(({ offers }) => offers.move).map(pickItem);
    if (!items.length) return void tell("info", "No record has a lost or changed pin.");
    const picked = await window.showQuickPick(items, {
      placeHolder: "Move the pin of which record?",
    });
    await runOffer(services, picked?.row.offers.move);
  }

  return [
    command("review", review),
    ...["inbox", "tend"].map((page) =>
      command(page, async () => {
        const project = await currentProject(projects);
        if (project) await server.show("internal.page", { ...project, page });
      }),
    ),
    command("row.open", ({ offers }: { offers: Offers }) => runOffer(services, offers.open)),
    command("movePin", movePin),
    ...ON_ROWS.map((name) =>
      command(`row.${name}`, async ({ offers }: { offers: Offers }) => {
        if (!isSecondClick()) await runOffer(services, offers[name]);
      }),
    ),
    server.on(OFFER, ({ message, offers, type }) => {
      const buttons = offers.map((next) => [next.label, () => runOffer(services, next)] as const);
      offer(LEVELS[type] ?? "info", message, Object.fromEntries(buttons));
    }),
  ];
}
