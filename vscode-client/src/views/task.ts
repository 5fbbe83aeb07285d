/** The side view Task: where this branch's work stands. Ticking a step saves a checkpoint. */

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
    this.checkboxState = done ? Checked : Unchecked;
  }
}

class TaskRow extends TreeItem {
  readonly children: TreeItem[];

  constructor(
    { context, title, progress, pending, done }: Task,
    root: string,
    description: string,
  ) {
    super(title || "Untitled task", TreeItemCollapsibleState.Expanded);
    this.id = JSON.stringify([root, context]);
    this.description = description;
    const standing = Object.assign(new TreeItem(progress), { iconPath: new ThemeIcon("info") });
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

  // A checkpoint replaces whole lists, so they are read afresh, and one tick at a time.
  async function tick({ text, root, context }: StepRow, finished: boolean) {
    const tasks = openTasks(await server.call("resume", { root }));
    const task = tasks.find((open) => open.context === context);
    if (!task) return;
    const done = task.done.filter((step) => step !== text);
    const pending = task.pending.filter((step) => step !== text);
    if (finished) done.push(text);
    else pending.unshift(text);
    await server.call("checkpoint", { root, context, done, pending });
  }

  const load = async () => (await Promise.all(projects.all.map(rows))).flat();
  const list = new List("waypost.task", projects.onDidChange, load);
  let ticking = Promise.resolve();
  const ticks = list.view.onDidChangeCheckboxState(({ items }) => {
    for (const [row, state] of items) {
      if (!(row instanceof StepRow)) continue;
      ticking = ticking.then(() => tick(row, state === Checked)).catch(report);
    }
  });
  return Disposable.from(list, ticks);
}

function openTasks({ task, other_tasks }: Resume): Task[] {
  return task ? [task, ...other_tasks] : [];
}
