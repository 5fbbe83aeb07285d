import { isAbsolute, relative, sep } from "node:path";

import { workspace } from "vscode";

export function workspaceFolders(): string[] {
  const folders = workspace.workspaceFolders ?? [];
  return folders.filter(({ uri }) => uri.scheme === "file").map(({ uri }) => uri.fsPath);
}

/** The path from the folder, with forward slashes. Undefined if it lies outside. */
export function within(folder: string, path: string): string | undefined {
  const steps = relative(folder, path).split(sep);
  return steps[0] === ".." || isAbsolute(steps.join(sep)) ? undefined : steps.join("/");
}
