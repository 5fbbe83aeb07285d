/** The side views This File and To Review. */

import { Disposable } from "vscode";

import type { Services } from "../commands/command";
import { caption } from "../ui/records";
import type { ActiveFile } from "./activeFile";
import { listView } from "./list";
import { RecordRow } from "./recordRow";

export function fileView(file: ActiveFile): Disposable {
  return listView("waypost.file", file.onDidChange, () =>
    file.records.map(({ record, target }) => new RecordRow(record, target, caption(record))),
  );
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
  const view = listView("waypost.inbox", projects.onDidChange, load);
  const badge = projects.onDidChange(() => {
    view.badge = { value: projects.toReview, tooltip: `${projects.toReview} to review` };
  });
  return Disposable.from(view, badge);
}
