/** The count in the status bar. With nothing to say, it is hidden. */

import { Disposable, StatusBarAlignment, window } from "vscode";

import type { Projects } from "../projects";
import { count, withoutIcons } from "../ui/text";
import type { ActiveFile } from "./activeFile";

export function statusBar(projects: Projects, file: ActiveFile): Disposable {
  const item = window.createStatusBarItem("count", StatusBarAlignment.Left);
  item.name = "Waypost";
  item.command = "workbench.view.extension.waypost";

  const updates = file.onDidChange(() => {
    const [here, waiting] = [file.rows.length, projects.toReview];
    const counts = [here && count(here, "record"), waiting && `${waiting} to review`];
    const troubles = projects.all.flatMap(({ problems, degraded }) => [
      ...(problems ? [`${count(problems, "problem")} in cards: see the Problems panel.`] : []),
      ...degraded.map(withoutIcons),
    ]);
    const text = counts.filter(Boolean).join(" · ") || "Waypost";
    item.text = `$(${troubles.length ? "warning" : "milestone"}) ${text}`;
    const summary = `Waypost: ${count(here, "record")} about this file, ${waiting} to review`;
    item.tooltip = [summary, ...troubles].join("\n");
    if (here || waiting || troubles.length) item.show();
    else item.hide();
  });
  return Disposable.from(item, updates);
}
