import { Uri, commands } from "vscode";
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
import { codeColumn } from "../ui/columns";
import { withoutIcons } from "../ui/text";
import { noteResult } from "../ui/tour";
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
      initializationOptions: { prompts: true, notifications: true, pages: true, autosaves: true },
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: {
        // A refused lens or code action is told once, in the server's words.
        executeCommand: (command, args) => execute(client, command, args).catch(report),
        async provideCodeLenses(document, token, next) {
          const lenses = await next(document, token);
          for (const { command } of lenses ?? []) {
            if (command) command.title = withoutIcons(command.title);
          }
          return lenses;
        },
        window: {
          // In the code's column: the active one may be that of the page whose link was clicked.
          async showDocument({ uri, selection }) {
            const range = selection && client.protocol2CodeConverter.asRange(selection);
            const options = { viewColumn: codeColumn(), selection: range };
            await commands.executeCommand("vscode.open", Uri.parse(uri), options);
            return { success: true };
          },
        },
      },
    },
  );
  client.onRequest(PROMPT, async ({ message, choices, value }) => {
    if (choices) return (await choose(message, choices)) ?? null;
    const { text, isGiven } = await ask(message, { value });
    return isGiven ? text : { typed: text };
  });
  return client;
}

export async function execute(client: LanguageClient, command: string, args: unknown[]) {
  try {
    const params = { command, arguments: args };
    const result = (await client.sendRequest(ExecuteCommandRequest.type, params)) as unknown;
    noteResult(command, result);
    return result;
  } catch (error) {
    if (!(error instanceof ResponseError)) throw error;
    const code = (error.data as { code?: string } | null | undefined)?.code;
    throw code ? new Refusal(code, error.message) : error;
  }
}
