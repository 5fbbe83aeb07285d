/** What a command is about: the selection, the open file or a project. */

import { basename } from "node:path";

import { type TextEditor, window, workspace } from "vscode";
import type { Range } from "vscode-languageclient";

import { Refusal } from "../errors";
import { workspaceFolders } from "../paths";
import type { Projects } from "../projects";
import type { Target } from "../server/protocol";
import { withoutIcons } from "./text";

/** The active editor, if it shows a file of this workspace or of one of its projects. */
export function activeEditor(projects: Projects): TextEditor | undefined {
  // While a graph or the walkthrough has the focus, the one file beside it is meant.
  const beside = window.visibleTextEditors.length === 1 ? window.visibleTextEditors[0] : undefined;
  const editor = window.activeTextEditor ?? beside;
  if (editor?.document.uri.scheme !== "file") return undefined;
  const { uri } = editor.document;
  return workspace.getWorkspaceFolder(uri) || projects.around(uri.fsPath) ? editor : undefined;
}

export function atCursor({ document, selection }: TextEditor): { uri: string; range: Range } {
  const { start, end } = selection;
  return {
    uri: document.uri.toString(),
    range: {
      start: { line: start.line, character: start.character },
      end: { line: end.line, character: end.character },
    },
  };
}

/** The selected lines; else the open file; else a project. Undefined if the person backs out. */
export async function currentTarget(projects: Projects): Promise<Target | undefined> {
  const editor = activeEditor(projects);
  if (editor) {
    return editor.selection.isEmpty ? { uri: editor.document.uri.toString() } : atCursor(editor);
  }
  const roots = projects.all.map(({ root }) => root);
  const root = await pickFolder(roots.length ? roots : workspaceFolders());
  return root ? { root } : undefined;
}

export async function pickFolder(folders: string[]): Promise<string | undefined> {
  if (!folders.length) throw new Refusal("no-folder", "Waypost works on a folder. Open one first.");
  if (folders.length === 1) return folders[0];
  const items = folders.map((folder) => ({ label: withoutIcons(basename(folder)), folder }));
  return (await window.showQuickPick(items, { placeHolder: "Which folder?" }))?.folder;
}
