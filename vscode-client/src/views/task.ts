/** The side view Task: where this branch's work stands. A step can be ticked off. */

import {
  Disposable,
  ThemeIcon,
  TreeItem,
  TreeItemCheckboxState,
  TreeItemCollapsibleState,
} from "vscode";

import type { Services } from "../commands/command";
import type { Resume, Task } from "../server/protocol";
import { report } from "../ui/failures";
import { List } from "./list";

const { Checked, Unchecked } = TreeItemCheckboxState;

class StepRow extends TreeItem {
  constructor(
    readonly text: string,
    readonly root: string,
    readonly context: string,
    done: boolean,
  ) {
    super(text);
    this.contextValue = "waypost,step,";
    this.checkboxState = done ? Checked : Unchecked;
  }
}

class TaskRow extends TreeItem {
  readonly children: TreeItem[];
  readonly context: string;

  constructor(
    { context, title, progress, pending, done }: Task,
    readonly root: string,
    description: string,
  ) {
    super(title || "Untitled task", TreeItemCollapsibleState.Expanded);
    this.id = JSON.stringify([root, context]);
    this.context = context;
    this.contextValue = "waypost,task,";
    this.description = description;
    const standing = Object.assign(new TreeItem(progress), {
      tooltip: progress,
      iconPath: new ThemeIcon("info"),
    });
    this.children = [
      ...(progress ? [standing] : []),
      ...done.map((step) => new StepRow(step, root, context, true)),
      ...pending.map((step) => new StepRow(step, root, context, false)),
    ];
  }
}

export function taskView({ server, projects }: Services): Disposable {
  async function rows({ root }: { root: string }): Promise<TaskRow[]> {
    const resume = await server.call("resume", { root });
    const description = [projects.nameOf(root), resume.branch].filter(Boolean).join(" · ");
    return openTasks(resume).map((task) => new TaskRow(task, root, description));
  }

  const load = async () => (await Promise.all(projects.all.map(rows))).flat();
  const list = new List("waypost.task", projects.onDidChange, load);
  const ticks = list.view.onDidChangeCheckboxState(({ items }) => {
    for (const [row, state] of items) {
      if (!(row instanceof StepRow)) continue;
      const { root, context, text: step } = row;
      server
        .call("internal.tickStep", { root, context, step, done: state === Checked })
        .catch(report);
    }
  });
  return Disposable.from(list, ticks);
}

function openTasks({ task, other_tasks }: Resume): Task[] {
  return task ? [task, ...other_tasks] : [];
}
