import { commands } from "vscode";

import { Refusal, messageOf } from "../errors";
import { log } from "../log";
import { type Level, tell } from "./dialogs";

type Remedies = Record<string, () => unknown>;

const INSTALL = { Install: () => commands.executeCommand("waypost.ui.install") };
const INITIALIZE = { Initialize: () => commands.executeCommand("waypost.ui.initialize") };
const SET_PATH = {
  "Set Path": () => commands.executeCommand("workbench.action.openSettings", "waypost.path"),
};
const OPEN_FILE = { "Open a File": () => commands.executeCommand("workbench.action.quickOpen") };
const OPEN_FOLDER = { "Open a Folder": () => commands.executeCommand("vscode.openFolder") };
const SHOW_LOG = { "Show Log": () => log.show() };
const INSTALL_QUESTION =
  "Waypost needs its server. Install the copy that came with this extension? " +
  "It goes into a private Python environment, and pip downloads its libraries.";

/** Tell the person what went wrong, with a button for the next step. */
export function report(error: unknown): void {
  if (!(error instanceof Refusal)) log.error(error instanceof Error ? error : messageOf(error));
  offer(...notice(error));
}

function notice(error: unknown): [Level, string, Remedies] {
  if (!(error instanceof Refusal))
    return ["error", `Waypost failed: ${messageOf(error)}`, SHOW_LOG];
  switch (error.code) {
    case "no-server":
      return ["info", INSTALL_QUESTION, { ...INSTALL, ...SET_PATH }];
    case "no-file":
      return ["info", error.message, OPEN_FILE];
    case "no-folder":
      return ["info", error.message, OPEN_FOLDER];
    case "no-python":
      return ["error", error.message, INSTALL];
    case "not-initialized":
      return ["info", "Waypost is not set up in this folder yet.", INITIALIZE];
    case "bad-setting":
      return ["error", error.message, SET_PATH];
    case "see-log":
      return ["error", error.message, SHOW_LOG];
    default:
      return ["warning", error.message, {}];
  }
}

/** Returns at once: a notification may stay unanswered for ever. */
export function offer(level: Level, message: string, remedies: Remedies): void {
  tell(level, message, ...Object.keys(remedies))
    .then((choice) => choice && remedies[choice]?.())
    .catch(report);
}
