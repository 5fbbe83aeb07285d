/** Language-model tools for agents in the editor. None of them changes a record's status. */

import { isAbsolute, resolve } from "node:path";

import { type Disposable, LanguageModelTextPart, LanguageModelToolResult, Uri, lm } from "vscode";

import type { Services } from "../commands/command";
import { within, workspaceFolders } from "../paths";
import type { Projects } from "../projects";
import type { Commands, Proposal } from "../server/protocol";
import { workingEditor } from "../ui/targets";

type Input<Fields> = Fields & { root?: string };

export function languageModelTools({ server, projects }: Services): Disposable[] {
  // Each tool passes on only its own fields: a model may send others, such as `show`.
  async function context({ root, query, at, maxChars }: Input<Commands["compileContext"][0]>) {
    const request = { root: projectRoot(projects, root), query, at, maxChars };
    const { text } = await server.call("compileContext", request);
    return text || "Nothing recorded applies to this task.";
  }

  async function check({ root, path, text }: Input<{ path: string; text?: string }>) {
    const file = isAbsolute(path) ? path : resolve(projectRoot(projects, root), path);
    if (!isOpen(projects, file)) throw new Error(`${file} is outside this workspace.`);
    const { findings } = await server.call("check", { uri: Uri.file(file).toString(), text });
    const lines = findings.map(({ path, start, end, message, id }) => {
      return `${path}:${start}${end === start ? "" : `-${end}`}: ${message} [${id}]`;
    });
    return lines.join("\n") || "No recorded dead end matches this code.";
  }

  async function propose(input: Input<Proposal>) {
    const { root, kind, title, body, at, code, when, supersedes } = input;
    const fields = { kind, title, body, at, code, when, supersedes, private: input.private };
    return (await server.call("propose", { root: projectRoot(projects, root), ...fields })).reply;
  }

  return [
    tool("waypost_context", "Compiling context", context),
    tool("waypost_check", "Checking for dead ends", check),
    tool("waypost_propose", "Proposing a record for your review", propose),
  ];
}

function tool(name: string, activity: string, run: (input: never) => Promise<string>): Disposable {
  return lm.registerTool<never>(name, {
    prepareInvocation: () => ({ invocationMessage: activity }),
    invoke: async ({ input }) =>
      new LanguageModelToolResult([new LanguageModelTextPart(await run(input))]),
  });
}

/** The project that the agent named; else the only one; else that of the active editor. */
function projectRoot(projects: Projects, named: string | undefined): string {
  const roots = projects.all.length ? projects.all.map(({ root }) => root) : workspaceFolders();
  const editing = workingEditor(projects)?.document.uri.fsPath;
  if (named) {
    if (isOpen(projects, named)) return named;
  } else {
    const root = roots.length === 1 ? roots[0] : editing && projects.around(editing);
    if (root) return root;
  }
  throw new Error(`Call again with "root" set to one of: ${roots.join(", ")}`);
}

/** The person trusts this workspace, not every repository that an agent may name. */
function isOpen(projects: Projects, path: string): boolean {
  const inside = (folder: string) => within(folder, path) !== undefined;
  return (
    isAbsolute(path) && (workspaceFolders().some(inside) || projects.around(path) !== undefined)
  );
}
