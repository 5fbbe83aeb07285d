/** Checkpoint, Resume, and starting, editing and closing a task. */

import { type Disposable, window } from "vscode";

import type { Task } from "../server/protocol";
import { tell } from "../ui/dialogs";
import { currentProject } from "../ui/targets";
import { withoutIcons } from "../ui/text";
import { type Services, command, runOffer } from "./command";

/** The only task, or the one that the person picks. */
export async function pickTask<T extends { task: Task; description?: string }>(
  found: T[],
): Promise<T | undefined> {
  if (found.length < 2) return found[0];
  const items = found.map((one) => {
    return { one, label: withoutIcons(one.task.title), description: one.description };
  });
  return (await window.showQuickPick(items, { placeHolder: "Which task?" }))?.one;
}

export function taskCommands(services: Services): Disposable[] {
  const { server, projects } = services;

  const inProject = (name: string, run: (project: { root: string }) => Promise<unknown>) =>
    command(name, async () => {
      const project = await currentProject(projects);
      if (project) await run(project);
    });

  const onTask = (name: string, offer: string, withNone = noTask) =>
    inProject(name, async (project) => {
      const tasks = await server.show("internal.tasks", project);
      if (tasks?.length === 0) return withNone(project);
      const description = projects.nameOf(project.root);
      const picked = await pickTask((tasks ?? []).map((task) => ({ task, description })));
      return runOffer(services, picked?.task.offers[offer]);
    });

  function noTask({ root }: { root: string }): unknown {
    return void tell("info", projects.naming(root, "There is no open task."));
  }

  return [
    onTask("checkpoint", "checkpoint", (project) => server.show("internal.checkpoint", project)),
    inProject("resume", (project) => server.show("internal.page", { ...project, page: "task" })),
    inProject("newTask", (project) => server.show("internal.editTask", project)),
    onTask("editTask", "edit"),
    onTask("closeTask", "close"),
  ];
}
