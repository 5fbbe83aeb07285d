/** A private code-server with the packaged extension installed, and a browser logged in to it. */

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

import { type Browser, type Page, type TestInfo, chromium } from "@playwright/test";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.reduceMotion": "on",
  "workbench.editor.useModal": "off",
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "security.workspace.trust.startupPrompt": "never",
  "remote.autoForwardPorts": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "editor.minimap.enabled": false,
  "editor.autoIndent": "none",
  "editor.quickSuggestions": { other: "off" },
  "editor.fontSize": 14,
};

const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export class CodeServer {
  url = "";
  private readonly password = randomUUID();
  private process?: ChildProcess;
  private browser?: Browser;
  private page?: Page;

  constructor(
    readonly home: string,
    private readonly path = process.env.PATH,
  ) {}

  async start(...flags: string[]): Promise<Page> {
    const { WAYPOST_EDITORS } = process.env;
    if (!WAYPOST_EDITORS) throw new Error("Set WAYPOST_EDITORS, or run `make test-editors`.");
    const prefix = resolve(WAYPOST_EDITORS, "code-server");
    const node = required(join(prefix, "bin/node"));
    const args = [required(join(prefix, "share/code-server/out/node/entry.js")), ...this.prepare()];
    const env = {
      PATH: this.path,
      HOME: this.home,
      LANG: "C.UTF-8",
      EXTENSIONS_GALLERY: "{}",
      VSCODE_CLI: "1", // or a login shell would replace PATH

      ...pythonSettings(),
    };
    const vsix = required(resolve(__dirname, "../../../waypost.vsix"));
    const browser = onPath("chromium");
    execFileSync(node, [...args, "--install-extension", vsix], { env, stdio: "pipe" });

    const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    this.process = spawn(node, [...args, ...offline, ...flags, "--ignore-last-opened"], {
      env,
      detached: true,
    });
    process.once("exit", () => this.kill());
    this.url = await address(this.process);
    return this.logIn(browser);
  }

  /** The extension's output channel, one file for each window in which it was activated. */
  extensionLogs(): string[] {
    const logs = this.at("data/logs");
    const files = existsSync(logs) ? readdirSync(logs, { recursive: true, encoding: "utf8" }) : [];
    return files.filter((file) => file.endsWith("Waypost.log")).map((file) => join(logs, file));
  }

  /** A screenshot after every step, and the logs after a failed one, in `test-results/`. */
  async keepEvidence(step: TestInfo): Promise<void> {
    await this.page?.screenshot({ path: step.outputPath("screen.png") });
    if (step.status === "passed") return;
    for (const path of this.extensionLogs())
      await step.attach("Waypost.log", { body: readFileSync(path) });
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    const running = this.process?.exitCode === null ? this.process : undefined;
    this.kill();
    if (running) await once(running, "exit");
  }

  /** Its whole process group: the extension hosts, and the servers that they started. */
  private kill(): void {
    const pid = this.process?.pid;
    this.process = undefined;
    try {
      if (pid) process.kill(-pid, "SIGKILL");
    } catch {
      // It has ended already.
    }
  }

  private prepare(): string[] {
    const [config, data, extensions] = [
      this.at("config.yaml"),
      this.at("data"),
      this.at("extensions"),
    ];
    mkdirSync(join(data, "User"), { recursive: true });
    writeFileSync(join(data, "User/settings.json"), JSON.stringify(SETTINGS));
    writeFileSync(config, `bind-addr: 127.0.0.1:0\nauth: password\npassword: ${this.password}\n`);
    cpSync(resolve(__dirname, "../agent"), join(extensions, "test-agent"), { recursive: true });
    return ["--config", config, "--user-data-dir", data, "--extensions-dir", extensions];
  }

  private at(name: string): string {
    return join(this.home, name);
  }

  private async logIn(executablePath: string): Promise<Page> {
    this.browser = await chromium.launch({ executablePath, args: BROWSER_FLAGS });
    const context = await this.browser.newContext({
      viewport: { width: 1280, height: 800 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(90_000);
    await context.request.post(`${this.url}login`, { form: { password: this.password } });
    return (this.page = await context.newPage());
  }
}

export function onPath(name: string): string {
  const paths = (process.env.PATH ?? "").split(delimiter).map((folder) => resolve(folder, name));
  const found = paths.find((path) => existsSync(path));
  if (!found) throw new Error(`The test needs ${name} on PATH.`);
  return found;
}

function required(path: string): string {
  if (!existsSync(path)) throw new Error(`${path} is missing. \`make test-editors\` provides it.`);
  return path;
}

/** The rest of the environment stays out: inside VS Code's terminal it would redirect the CLI. */
function pythonSettings(): NodeJS.ProcessEnv {
  const entries = Object.entries(process.env);
  return Object.fromEntries(entries.filter(([name]) => /^(PYTHON|PYENV_|PIP_)/.test(name)));
}

function address(server: ChildProcess): Promise<string> {
  return new Promise((found, failed) => {
    let output = "";
    const read = (chunk: Buffer) => {
      output += chunk.toString();
      const url = /listening on (http:\/\/127\.0\.0\.1:\d+\/)/.exec(output)?.[1];
      if (url) found(url);
    };
    server.stdout?.on("data", read);
    server.stderr?.on("data", read);
    server.once("exit", () => failed(new Error(`code-server ended:\n${output}`)));
  });
}
