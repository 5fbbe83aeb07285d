import { Disposable, EventEmitter, Uri } from "vscode";
import { type LanguageClient, type NotificationType, State } from "vscode-languageclient/node";

import { Refusal, isRefusal, messageOf } from "../errors";
import { log } from "../log";
import { report } from "../ui/failures";
import { createClient, execute } from "./client";
import { locate } from "./locate";
import type { PrivateCopy } from "./privateCopy";
import { run } from "./programs";
import { CHANGED, type Commands, type Target } from "./protocol";

export type ServerState = "idle" | "starting" | "running" | "missing" | "stopped";

/**
 * One `waypost lsp` for every folder, started when it is first needed.
 * A second could not start: the library registers the server's commands with VS Code.
 */
export class Server {
  state: ServerState = "idle";
  private client?: Promise<LanguageClient>;
  private readonly listeners = new Map<string, (params: never) => unknown>();
  private readonly stateChanged = new EventEmitter<void>();
  private readonly projectChanged = new EventEmitter<string>();
  readonly onDidChangeState = this.stateChanged.event;
  /** Gives the root of a project whose records or work state may have changed. */
  readonly onDidChangeProject = this.projectChanged.event;

  constructor(private readonly copy: PrivateCopy) {}

  program(): Promise<string> {
    return locate(this.copy);
  }

  async call<Name extends keyof Commands>(
    name: Name,
    args: Target & Commands[Name][0],
  ): Promise<Commands[Name][1]> {
    return this.execute(`waypost.${name}`, args);
  }

  /** Run a command whose outcome the server shows the person itself. A refusal gives null. */
  async show<Name extends keyof Commands>(
    name: Name,
    args: Target & Commands[Name][0],
  ): Promise<Commands[Name][1] | null> {
    return this.call(name, { ...args, show: true });
  }

  async execute(command: string, args: object): Promise<unknown> {
    return execute(await this.start(), command, [args]);
  }

  /** Listen to this server, and to any that replaces it. Call it before the first one starts. */
  on<Params>(type: NotificationType<Params>, listener: (params: Params) => unknown): Disposable {
    this.listeners.set(type.method, listener);
    return new Disposable(() => this.listeners.delete(type.method));
  }

  start(): Promise<LanguageClient> {
    return (this.client ??= this.launch().catch((error: unknown) => {
      this.client = undefined;
      const missing = isRefusal(error, "no-server") || isRefusal(error, "bad-setting");
      this.enter(missing ? "missing" : "stopped");
      throw error;
    }));
  }

  async stop(): Promise<void> {
    const stopping = this.client;
    this.client = undefined;
    // A server that does not end in time is killed by the library.
    await stopping?.then((client) => client.dispose()).catch(() => undefined);
    this.enter("idle");
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  private async launch(): Promise<LanguageClient> {
    this.enter("starting");
    const program = await this.program();
    log.info(`Starting ${await version(program)} from ${program}`);
    const client = createClient(program);
    client.onNotification(CHANGED, ({ root }) => this.projectChanged.fire(Uri.parse(root).fsPath));
    for (const [method, listener] of this.listeners) {
      client.onNotification(method, (params: unknown) => {
        Promise.resolve(listener(params as never)).catch(report);
      });
    }
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Starting) this.enter("starting");
      else this.enter(newState === State.Running ? "running" : "stopped");
    });
    await client.start().catch((error: unknown) => {
      throw new Refusal("see-log", `The Waypost server did not start: ${messageOf(error)}`);
    });
    const offered = client.initializeResult?.capabilities.executeCommandProvider?.commands;
    if (offered?.includes("waypost.internal.page")) return client;
    await client.dispose();
    const advice = "Upgrade it, or set waypost.path to a newer copy.";
    throw new Refusal("bad-setting", `${program} is older than this extension. ${advice}`);
  }

  private enter(state: ServerState): void {
    this.state = state;
    this.stateChanged.fire();
  }
}

/** Asked first, because the library answers a broken program with a pile of notifications. */
async function version(program: string): Promise<string> {
  const { succeeded, stdout, stderr } = await run(program, ["--version"]);
  if (succeeded && stdout.startsWith("waypost ")) return stdout.trim();
  log.error(`${program} --version\n${stdout}${stderr}`);
  const advice = "Reinstall it, or set waypost.path to a working copy.";
  throw new Refusal("see-log", `${program} does not run as Waypost. ${advice}`);
}
