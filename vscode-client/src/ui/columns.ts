/** The column that holds the person's code, and the one beside it. */

import { TabInputText, type TextEditor, ViewColumn, window } from "vscode";

let lastWorkedIn: TextEditor | undefined;

export function noteWorkedIn(editor: TextEditor | undefined): void {
  lastWorkedIn = editor;
}

/** The editor that the person last worked in, while its file is still open. */
export function recentEditor(): TextEditor | undefined {
  return lastWorkedIn && hasTab(lastWorkedIn) ? lastWorkedIn : undefined;
}

function hasTab({ document }: TextEditor): boolean {
  return window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .some(({ input }) => input instanceof TabInputText && input.uri.path === document.uri.path);
}

export function codeColumn(): ViewColumn {
  return lastWorkedIn?.viewColumn ?? ViewColumn.One;
}

/** Where pages and drafts open, so that they neither cover the code nor add a column each. */
export function besideCode(): ViewColumn {
  if (!recentEditor()) return ViewColumn.Active;
  const others = window.tabGroups.all.filter(({ viewColumn }) => viewColumn !== codeColumn());
  return others.at(-1)?.viewColumn ?? ViewColumn.Beside;
}
