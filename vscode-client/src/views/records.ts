/** The side views This File and To Review. */

import { basename } from "node:path";

import { Disposable } from "vscode";

import type { Services } from "../commands/command";
import { caption } from "../ui/records";
import type { ActiveFile } from "./activeFile";
import { List } from "./list";
import { RecordRow } from "./recordRow";

export function fileView(file: ActiveFile): Disposable {
  const list = new List("waypost.file", file.onDidChange, () =>
    file.records.map(({ record, target }) => new RecordRow(record, target, caption(record))),
  );
  const name = file.onDidChange(() => {
    list.view.description = file.uri && basename(file.uri.fsPath);
  });
  return Disposable.from(list, name);
}

export function inboxView({ server, projects }: Services): Disposable {
  async function rows({ root }: { root: string }): Promise<RecordRow[]> {
    const { records } = await server.call("review", { root });
    return records.map((record) => {
      const description = [projects.nameOf(root), ...record.reasons].filter(Boolean).join(" · ");
      return new RecordRow(record, { root }, description, record.reasons);
    });
  }

  const load = async () => (await Promise.all(projects.all.map(rows))).flat();
  const list = new List("waypost.inbox", projects.onDidChange, load);
  const badge = projects.onDidChange(() => {
    list.view.badge = { value: projects.toReview, tooltip: `${projects.toReview} to review` };
  });
  return Disposable.from(list, badge);
}
