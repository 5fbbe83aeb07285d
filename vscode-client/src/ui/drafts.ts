/** Which open files are Waypost's drafts. The list outlasts a reload, as their tabs do. */

import { type Memento, type Uri, commands } from "vscode";

const KEY = "drafts";
const REMEMBERED = 50;

let paths: string[] = [];

export function isDraft({ scheme, fsPath }: Uri): boolean {
  return scheme === "file" && paths.includes(fsPath);
}

export async function rememberDrafts(state: Memento, ...opened: Uri[]): Promise<void> {
  const all = new Set([...state.get<string[]>(KEY, []), ...opened.map(({ fsPath }) => fsPath)]);
  paths = [...all].slice(-REMEMBERED);
  await commands.executeCommand("setContext", "waypost.drafts", paths);
  await state.update(KEY, paths);
}
