/** The side view Task: where this branch's work stands. A step can be ticked off. */

import {
  Disposable,
  ThemeIcon,
  TreeItem,
  TreeItemCheckboxState,
  TreeItemCollapsibleState,
} from "vscode";

import { type Services, command, runOffer } from "../commands/command";
import { pickTask } from "../commands/task";
import type { Task } from "../server/protocol";
import { report } from "../ui/failures";
import { List } from "./list";
import { OfferRow } from "./recordRow";

const { Checked, Unchecked } = TreeItemCheckboxState;

class TaskRow extends OfferRow {
  readonly children: TreeItem[];

  constructor(
    readonly task: Task,
    readonly root: string,
    override readonly description: string,
  ) {
    const { branch, context, title, progress, steps, offers } = task;
    super(title || "Untitled task", [root, branch, context], offers);
    this.collapsibleState = TreeItemCollapsibleState.Expanded;
    const standing = Object.assign(new TreeItem(progress), {
      tooltip: progress,
      iconPath: new ThemeIcon("info"),
    });
    const stepRows = steps.map(({ text, done, tick }, index) => {
      const row = new OfferRow(text, [this.id, index, done], { tick, edit: offers.edit });
      return Object.assign(row, { checkboxState: done ? Checked : Unchecked });
    });
    this.children = [...(progress ? [standing] : []), ...stepRows];
  }
}

export function taskView(services: Services): Disposable {
  const { server, projects } = services;

  async function rows({ root }: { root: string }): Promise<TaskRow[]> {
    const about = ({ branch }: Task) => [projects.nameOf(root), branch].filter(Boolean).join(" · ");
    const tasks = await server.call("internal.tasks", { root });
    return tasks.map((task) => new TaskRow(task, root, about(task)));
  }

  const load = async () => (await Promise.all(projects.all.map(rows))).flat();
  const list = new List("waypost.task", projects.onDidChange, load);

  const inProject = async (run: (project: { root: string }) => Promise<unknown>) => {
    const project = await list.project(projects);
    if (project) await run(project);
  };

  /** A button of the view's title: on the selected task, or one of those that it shows. */
  const onTask = (
    name: string,
    offer: string,
    withNone: (project: { root: string }) => Promise<unknown>,
  ) =>
    command(`view.${name}`, async () => {
      const tasks = list.meant.filter((row) => row instanceof TaskRow);
      if (tasks.length) await runOffer(services, (await pickTask(tasks))?.offers[offer]);
      else await inProject(withNone);
    });

  return Disposable.from(
    list,
    onTask("checkpoint", "checkpoint", (project) => server.show("internal.checkpoint", project)),
    onTask("resume", "open", (project) =>
      server.show("internal.page", { ...project, page: "task" }),
    ),
    command("view.newTask", async () => {
      const project = await list.project(projects, { anyProject: true });
      if (project) await server.show("internal.editTask", project);
    }),
    list.view.onDidChangeCheckboxState(async ({ items }) => {
      for (const [row] of items) {
        if (row instanceof OfferRow) await runOffer(services, row.offers.tick).catch(report);
      }
      await list.reload(); // or a box whose tick was refused would keep it
    }),
  );
}
