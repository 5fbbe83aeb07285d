import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, readdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

import { Refusal } from "../errors";
import { log } from "../log";
import { WINDOWS, findOnPath, isProgram, run } from "./programs";

const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))";
const COMPLETE = "complete"; // written last, so that an interrupted install is never used

/** The server from the wheel inside this extension, in a Python environment of its own. */
export class PrivateCopy {
  constructor(
    private readonly bundle: string,
    private readonly storage: string,
  ) {}

  async program(): Promise<string | undefined> {
    const home = await this.home();
    const path = executable(home, "waypost");
    return existsSync(join(home, COMPLETE)) && (await isProgram(path)) ? path : undefined;
  }

  async install(signal: AbortSignal): Promise<void> {
    const [python, wheel, home] = await Promise.all([findPython(), this.wheel(), this.home()]);
    await step("create its environment", python, ["venv", "--clear", home], signal);
    // By file, never by name: the name may be anyone's in a public index.
    const install = ["pip", "install", "--no-input", "--disable-pip-version-check", wheel];
    await step("install its libraries", executable(home, "python"), install, signal);
    await writeFile(join(home, COMPLETE), "");
    await removeOthers(home);
  }

  private async wheel(): Promise<string> {
    const name = (await readdir(this.bundle)).find((file) => file.endsWith(".whl"));
    if (!name) throw new Refusal("no-wheel", "This extension has no server in it. Reinstall it.");
    return join(this.bundle, name);
  }

  /** Named for the wheel's content, so that an updated extension never runs the old server. */
  private async home(): Promise<string> {
    const digest = createHash("sha256").update(await readFile(await this.wheel()));
    return join(this.storage, "servers", digest.digest("hex").slice(0, 12));
  }
}

function executable(home: string, name: string): string {
  return WINDOWS ? join(home, "Scripts", `${name}.exe`) : join(home, "bin", name);
}

async function findPython(): Promise<string> {
  for (const name of PYTHONS) {
    const python = await findOnPath(name);
    if (python && (await run(python, ["-I", "-c", IS_RECENT])).succeeded) return python;
  }
  const advice = 'Install it, restart VS Code, and run "Waypost: Install Server".';
  throw new Refusal("no-python", `Waypost needs Python 3.11 or later on PATH. ${advice}`);
}

async function step(job: string, python: string, module: string[], signal: AbortSignal) {
  const { succeeded, stdout, stderr } = await run(python, ["-I", "-m", ...module], signal);
  signal.throwIfAborted();
  if (succeeded) return;
  log.error(`${python} -m ${module.join(" ")}\n${stdout}${stderr}`);
  throw new Refusal("see-log", `Waypost could not ${job}. The log has Python's own words.`);
}

async function removeOthers(home: string): Promise<void> {
  for (const name of await readdir(dirname(home))) {
    if (name === basename(home)) continue;
    // On Windows another window may still hold an old copy. The next install takes it away.
    await rm(join(dirname(home), name), { recursive: true }).catch(() => undefined);
  }
}
