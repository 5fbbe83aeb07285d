/** Notifications and questions. Their text may quote a record, so it never becomes a link. */

import { window } from "vscode";

import { withoutIcons, withoutLinks } from "./text";

export type Level = "info" | "warning" | "error";

const SHOW = {
  info: window.showInformationMessage,
  warning: window.showWarningMessage,
  error: window.showErrorMessage,
};

export async function tell<Action extends string>(
  level: Level,
  message: string,
  ...actions: Action[]
): Promise<Action | undefined> {
  return SHOW[level](withoutLinks(message), ...actions);
}

/** A line of text. If the box is dismissed, as Ctrl+P does too, what was typed by then. */
export function ask(
  question: string,
  options: { value?: string; placeholder?: string } = {},
): Promise<{ text: string; isGiven: boolean }> {
  const box = window.createInputBox();
  box.prompt = withoutIcons(withoutLinks(question));
  box.value = options.value ?? "";
  box.placeholder = options.placeholder;
  box.ignoreFocusOut = true;
  return new Promise((resolve) => {
    const end = (isGiven: boolean) => {
      resolve({ text: box.value.trim(), isGiven });
      box.dispose();
    };
    box.onDidAccept(() => end(true));
    box.onDidHide(() => end(false));
    box.show();
  });
}

export async function choose(question: string, choices: string[]): Promise<string | undefined> {
  const items = choices.map((choice) => ({ label: withoutIcons(choice), choice }));
  const options = { placeHolder: question, ignoreFocusOut: true };
  return (await window.showQuickPick(items, options))?.choice;
}
