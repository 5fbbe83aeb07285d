/** The side views This File and To Review. */

import { basename } from "node:path";

import { Disposable, ThemeIcon, TreeItemCollapsibleState } from "vscode";

import { type Services, command } from "../commands/command";
import type { Offers, Row } from "../server/protocol";
import type { ActiveFile } from "./activeFile";
import { type Item, List } from "./list";
import { OfferRow, RecordRow } from "./recordRow";

export function fileView(file: ActiveFile): Disposable {
  const list = new List("waypost.file", file.onDidChange, () =>
    file.rows.map((row) => new RecordRow(row, file.uri?.path, [row.caption])),
  );
  const name = file.onDidChange(() => {
    list.view.description = file.uri && basename(file.uri.fsPath);
  });
  return Disposable.from(list, name);
}

export function inboxView({ server, projects }: Services): Disposable {
  async function items({ root }: { root: string }): Promise<Item[]> {
    const inbox = await server.call("internal.inbox", { root });
    const { rows, broken, drafts, duplicates, confirmLow } = inbox;
    const project = projects.nameOf(root);
    const item = (row: Row) => new RecordRow(row, root, [project, ...row.reasons]);
    const folded = (label: string, members: Row[], offers: Offers) => {
      const group = Object.assign(new OfferRow(label, [root, label], offers), {
        description: [project, members.length].filter(Boolean).join(" · "),
        collapsibleState: TreeItemCollapsibleState.Collapsed,
        children: members.map((row) => new RecordRow(row, [root, label], row.reasons)),
      });
      return members.length ? [group] : [];
    };
    const low = rows.filter(({ priority }) => priority === "low");
    const unfinished = drafts.map(({ title, file, offers }) =>
      Object.assign(new OfferRow(title, [file], offers), {
        description: [project, "unfinished draft"].filter(Boolean).join(" · "),
        iconPath: new ThemeIcon("edit"),
      }),
    );
    const pressing = rows.filter(({ priority }) => priority !== "low");
    const faults = broken.map(({ id, reason, offers }) =>
      Object.assign(new OfferRow(id, [root, "broken", id], offers), {
        description: [project, "broken card", reason].filter(Boolean).join(" · "),
        iconPath: new ThemeIcon("error"),
      }),
    );
    return [
      ...faults,
      ...pressing.map(item),
      ...unfinished,
      ...folded("Minor changes", low, { confirmLow }),
      ...folded("Near-duplicates", duplicates, {}),
    ].map((row) => Object.assign(row, { root }));
  }

  const load = async () => (await Promise.all(projects.all.map(items))).flat();
  const list = new List("waypost.inbox", projects.onDidChange, load);
  const badge = projects.onDidChange(() => {
    list.view.badge = { value: projects.toReview, tooltip: `${projects.toReview} to review` };
  });
  const buttons = ["inbox", "tend"].map((page) =>
    command(`view.${page}`, async () => {
      const project = await list.project(projects);
      if (project) await server.show("internal.page", { ...project, page });
    }),
  );
  return Disposable.from(list, badge, ...buttons);
}
