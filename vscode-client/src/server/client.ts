import {
  ExecuteCommandRequest,
  LanguageClient,
  ResponseError,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";

import { Refusal } from "../errors";
import { log } from "../log";
import { ask, choose } from "../ui/dialogs";
import { report } from "../ui/failures";
import { NEUTRAL_FOLDER } from "./programs";
import { PROMPT } from "./protocol";

/** A client for `waypost lsp` that answers its questions with VS Code's own dialogs. */
export function createClient(program: string): LanguageClient {
  const client: LanguageClient = new LanguageClient(
    "waypost",
    "Waypost",
    { command: program, args: ["lsp"], options: { cwd: NEUTRAL_FOLDER } },
    {
      documentSelector: [{ scheme: "file" }],
      initializationOptions: { prompts: true, notifications: true },
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: {
        // A refused lens or code action is told once, in the server's words.
        executeCommand: (command, args) => execute(client, command, args).catch(report),
      },
    },
  );
  client.onRequest(PROMPT, async ({ message, choices }) => {
    return (await (choices ? choose(message, choices) : ask(message))) ?? null;
  });
  return client;
}

export async function execute(client: LanguageClient, command: string, args: unknown[]) {
  try {
    const params = { command, arguments: args };
    return (await client.sendRequest(ExecuteCommandRequest.type, params)) as unknown;
  } catch (error) {
    if (!(error instanceof ResponseError)) throw error;
    const code = (error.data as { code?: string } | null | undefined)?.code;
    throw code ? new Refusal(code, error.message) : error;
  }
}
