/** Find and run programs, without letting a repository choose which. */

import { execFile } from "node:child_process";
import { constants } from "node:fs";
import { access, stat } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";

import { within, workspaceFolders } from "../paths";

export const WINDOWS = process.platform === "win32";

// Windows looks for a program in the working folder first, and so would the server for git.
export const NEUTRAL_FOLDER = __dirname;

export interface Outcome {
  succeeded: boolean;
  stdout: string;
  stderr: string;
}

export async function findOnPath(name: string): Promise<string | undefined> {
  const barred = WINDOWS ? workspaceFolders() : [];
  for (const folder of (process.env.PATH ?? "").split(delimiter)) {
    if (!isAbsolute(folder) || barred.some((root) => within(root, folder) !== undefined)) continue;
    const path = join(folder, WINDOWS ? `${name}.exe` : name);
    if (await isProgram(path)) return path;
  }
  return undefined;
}

export async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}

/** Run a program to its end, with no shell and nothing on its input. */
export function run(program: string, args: string[], signal?: AbortSignal): Promise<Outcome> {
  const options = { cwd: NEUTRAL_FOLDER, maxBuffer: Infinity, windowsHide: true, signal };
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      resolve({ succeeded: !error, stdout, stderr: stderr || (error?.message ?? "") });
    });
    child.stdin?.end();
  });
}
