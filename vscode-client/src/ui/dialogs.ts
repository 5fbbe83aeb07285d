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

export async function ask(
  question: string,
  options: { value?: string; placeHolder?: string } = {},
): Promise<string | undefined> {
  const answer = await window.showInputBox({
    prompt: withoutIcons(withoutLinks(question)),
    ignoreFocusOut: true,
    ...options,
  });
  return answer?.trim();
}

export async function choose(question: string, choices: string[]): Promise<string | undefined> {
  const items = choices.map((choice) => ({ label: withoutIcons(choice), choice }));
  return (await window.showQuickPick(items, { placeHolder: question }))?.choice;
}
