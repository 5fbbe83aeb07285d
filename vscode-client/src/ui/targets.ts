/** What a command is about: the selection, the file that the person works on, or a project. */

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import {
  type Disposable,
  type TextEditor,
  Uri,
  type WebviewPanel,
  window,
  workspace,
} from "vscode";
import type { Range } from "vscode-languageclient";

import { Refusal } from "../errors";
import { workspaceFolders } from "../paths";
import type { Projects } from "../projects";
import type { Target } from "../server/protocol";
import { isCard } from "./cards";
import { noteWorkedIn, recentEditor } from "./columns";
import { isDraft, rootOfDraft } from "./drafts";
import { withoutIcons } from "./text";

/** The project of each open page. */
export const pageRoots = new Map<WebviewPanel, string>();

export function followEditors(projects: Projects): Disposable {
  const note = () => noteWorkedIn(workingEditor(projects));
  note();
  return window.onDidChangeActiveTextEditor(note);
}

/** The editor with the person's code. It stays the same while they are in a page, card or draft. */
export function workingEditor(projects: Projects): TextEditor | undefined {
  return [window.activeTextEditor, recentEditor(), ...window.visibleTextEditors].find((editor) => {
    const uri = editor?.document.uri;
    if (uri?.scheme !== "file" || isCard(uri) || isDraft(uri)) return false;
    return Boolean(workspace.getWorkspaceFolder(uri) ?? projects.around(uri.fsPath));
  });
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

export function requiredCursor(projects: Projects): { uri: string; range: Range } {
  const editor = workingEditor(projects);
  if (!editor) throw new Refusal("no-file", "Open a file of this workspace, and select some code.");
  return atCursor(editor);
}

/** The selected lines; else the open file; else a project. Undefined if the person backs out. */
export async function currentTarget(projects: Projects): Promise<Target | undefined> {
  const editor = workingEditor(projects);
  if (!editor) return currentProject(projects);
  return editor.selection.isEmpty ? { uri: editor.document.uri.toString() } : atCursor(editor);
}

/**
 * That of the page, draft or file in front, or else the one that the person picks.
 * It may be a folder that is not set up: the server then offers to initialize it.
 */
export async function currentProject(projects: Projects): Promise<{ root: string } | undefined> {
  const page = [...pageRoots].find(([tab]) => tab.active)?.[1];
  const [ofFile] = [window.activeTextEditor, workingEditor(projects)].flatMap(
    (editor) => (editor && folderOf(projects, editor.document.uri)) ?? [],
  );
  const open = page ?? ofFile;
  const roots = projects.all.map(({ root }) => root);
  const root = open ?? (await pickFolder(roots.length ? roots : workspaceFolders()));
  return root ? { root } : undefined;
}

/** The nearest folder above a file that is a project or a repository, or else its workspace's. */
function folderOf(projects: Projects, uri: Uri): string | undefined {
  if (uri.scheme !== "file" || isDraft(uri)) return rootOfDraft(uri);
  const known = projects.around(uri.fsPath) ?? workspace.getWorkspaceFolder(uri)?.uri.fsPath;
  for (let at = dirname(uri.fsPath); known && at.length > known.length; at = dirname(at)) {
    if (existsSync(join(at, ".git"))) return at;
  }
  return known;
}

export async function pickFolder(folders: string[]): Promise<string | undefined> {
  if (!folders.length) throw new Refusal("no-folder", "Waypost works on a folder. Open one first.");
  if (folders.length === 1) return folders[0];
  const items = folders.map((folder) => ({ label: withoutIcons(basename(folder)), folder }));
  return (await window.showQuickPick(items, { placeHolder: "Which folder?" }))?.folder;
}

export function projectOf(projects: Projects, target: Target): string | undefined {
  return "root" in target ? target.root : projects.around(Uri.parse(target.uri).fsPath);
}
