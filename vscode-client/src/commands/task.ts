/** Checkpoint, Resume, and starting, editing and closing a task. */

import { type Disposable, window } from "vscode";

import { tell } from "../ui/dialogs";
import { currentProject } from "../ui/targets";
import { withoutIcons } from "../ui/text";
import { type Services, command } from "./command";

/** A row of the Task view is one. */
interface Which {
  root: string;
  context: string;
}

export function taskCommands({ server, projects }: Services): Disposable[] {
  async function pickTask(): Promise<Which | undefined> {
    const project = await currentProject(projects);
    if (!project) return undefined;
    const { task, other_tasks } = await server.call("resume", project);
    if (!task) return void tell("info", projects.naming(project.root, "There is no open task."));
    const items = [task, ...other_tasks].map(({ title, context }) => {
      return { ...project, context, label: withoutIcons(title) };
    });
    const placeHolder = projects.naming(project.root, "Which task?");
    return items.length > 1 ? window.showQuickPick(items, { placeHolder }) : items[0];
  }

  const onTask = (name: string, run: (which: Which) => Promise<void>) =>
    command(name, async (row?: Which) => {
      const which = row ?? (await pickTask());
      if (which) await run({ root: which.root, context: which.context });
    });

  const inProject = (name: string, run: (project: { root: string }) => Promise<void>) =>
    command(name, async () => {
      const project = await currentProject(projects);
      if (project) await run(project);
    });

  return [
    inProject("checkpoint", (project) => server.show("internal.checkpoint", project)),
    inProject("resume", (project) => server.show("internal.page", { ...project, page: "task" })),
    inProject("newTask", (project) => server.show("internal.editTask", project)),
    onTask("editTask", (which) => server.show("internal.editTask", which)),
    onTask("closeTask", (which) => server.show("checkpoint", { ...which, close: true })),
  ];
}
