import { homedir } from "node:os";
import { isAbsolute } from "node:path";

import { workspace } from "vscode";

import { Refusal } from "../errors";
import type { PrivateCopy } from "./privateCopy";
import { findOnPath, isProgram } from "./programs";

/** The `waypost` program: from the setting, else PATH, else the extension's own copy. */
export async function locate(copy: PrivateCopy): Promise<string> {
  // The setting has machine scope, so VS Code never takes it from a workspace.
  const setting = workspace.getConfiguration("waypost").get<string | null>("path")?.trim();
  if (setting) return configured(setting);
  const found = (await findOnPath("waypost")) ?? (await copy.program());
  if (!found) throw new Refusal("no-server", "The waypost program was not found.");
  return found;
}

async function configured(setting: string): Promise<string> {
  const path = setting.replace(/^~(?=[\\/])/, homedir);
  if (isAbsolute(path) && (await isProgram(path))) return path;
  const cause = isAbsolute(path) ? "a program" : "an absolute path";
  const message = `The setting waypost.path is "${setting}", which is not ${cause}.`;
  throw new Refusal("bad-setting", `${message} Correct it, or clear it.`);
}
