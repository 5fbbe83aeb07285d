/** Which open files are Waypost's drafts. The list outlasts a reload, as their tabs do. */

import { type Memento, type Uri, commands } from "vscode";

type Draft = [path: string, root: string];

const KEY = "draftRoots";
const REMEMBERED = 50;

let roots = new Map<string, string>();

/** The project that a draft belongs to. Undefined for any other file. */
export function rootOfDraft({ scheme, fsPath }: Uri): string | undefined {
  return scheme === "file" ? roots.get(fsPath) : undefined;
}

export function isDraft(uri: Uri): boolean {
  return rootOfDraft(uri) !== undefined;
}

export async function rememberDrafts(state: Memento, ...opened: Draft[]): Promise<void> {
  const earlier = state.get<Draft[]>(KEY, []).filter(([path]) => path !== opened[0]?.[0]);
  roots = new Map([...earlier, ...opened].slice(-REMEMBERED));
  await commands.executeCommand("setContext", "waypost.drafts", [...roots.keys()]);
  await state.update(KEY, [...roots]);
}
