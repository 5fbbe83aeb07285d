/** See what changed: the editor's own diff, from the code as it was verified to the real file. */

import {
  Disposable,
  EventEmitter,
  type FileChangeEvent,
  FileChangeType,
  FileSystemError,
  type FileSystemProvider,
  FileType,
  Range,
  type Tab,
  TabInputTextDiff,
  Uri,
  commands,
  window,
  workspace,
} from "vscode";

import { type Services, command } from "../commands/command";
import { CHANGES } from "../server/protocol";
import { report } from "../ui/failures";
import { codeColumn } from "../ui/columns";

const SCHEME = "waypost-verified";

/** A left side's URI holds this, so that it can be read again when the code changes. */
interface Side {
  root: string;
  id: string;
  /** Absent for the empty right side of code that is gone. */
  index?: number;
}

export function changes({ server, projects }: Services): Disposable {
  const events = new EventEmitter<FileChangeEvent[]>();
  const reread = (uri: Uri) => events.fire([{ type: FileChangeType.Changed, uri }]);

  async function textOf(uri: Uri): Promise<string | undefined> {
    const { root, id, index } = JSON.parse(uri.query) as Side;
    if (index === undefined) return "";
    return (await server.call("internal.changes", { root, id })).changes[index]?.before;
  }

  /** A diff whose record was confirmed or withdrawn has nothing left to show. */
  async function refresh() {
    for (const tab of window.tabGroups.all.flatMap(({ tabs }) => tabs)) {
      const left = leftOf(tab);
      if (!left || server.state !== "running") continue;
      if ((await textOf(left)) !== undefined) reread(left);
      else if (!tab.isDirty) await window.tabGroups.close(tab, true);
    }
  }

  const activeLeft = () => leftOf(window.tabGroups.activeTabGroup.activeTab);
  const noteActive = () =>
    commands.executeCommand("setContext", "waypost.inChanges", !!activeLeft());
  void noteActive();

  return Disposable.from(
    workspace.registerFileSystemProvider(SCHEME, readOnly(events, textOf), {
      isReadonly: true,
      isCaseSensitive: true,
    }),
    server.on(CHANGES, async ({ root, id, changes }) => {
      for (const [index, { title, path, uri, line }] of changes.entries()) {
        const left = uriOf(path, { root, id, index });
        const right = uri ? Uri.parse(uri) : uriOf(path, { root, id });
        const selection = new Range(line - 1, 0, line - 1, 0);
        reread(left);
        const options = { viewColumn: codeColumn(), selection, preview: changes.length === 1 };
        await commands.executeCommand("vscode.diff", left, right, title, options);
      }
    }),
    command("confirmChanges", async () => {
      const left = activeLeft();
      if (left) await server.show("verify", JSON.parse(left.query) as Side);
    }),
    projects.onDidChange(() => refresh().catch(report)),
    window.tabGroups.onDidChangeTabs(noteActive),
    window.tabGroups.onDidChangeTabGroups(noteActive),
  );
}

/** A file system, because VS Code brings a diff back after a reload only if both sides are files. */
function readOnly(
  events: EventEmitter<FileChangeEvent[]>,
  textOf: (uri: Uri) => Promise<string | undefined>,
): FileSystemProvider {
  const refuse = () => {
    throw FileSystemError.NoPermissions();
  };
  return {
    onDidChangeFile: events.event,
    watch: () => new Disposable(() => undefined),
    stat: () => ({ type: FileType.File, ctime: 0, mtime: Date.now(), size: 0 }),
    readFile: async (uri) => Buffer.from((await textOf(uri)) ?? ""),
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
}

function uriOf(path: string, side: Side): Uri {
  return Uri.from({ scheme: SCHEME, path: `/${path}`, query: JSON.stringify(side) });
}

function leftOf(tab?: Tab): Uri | undefined {
  const input = tab?.input;
  return input instanceof TabInputTextDiff && input.original.scheme === SCHEME
    ? input.original
    : undefined;
}
