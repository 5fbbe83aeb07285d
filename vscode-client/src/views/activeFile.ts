import { Disposable, EventEmitter, type Uri, commands, window } from "vscode";

import { coalesced } from "../coalesced";
import { isRefusal, messageOf } from "../errors";
import { log } from "../log";
import type { Projects } from "../projects";
import type { Row } from "../server/protocol";
import type { Server } from "../server/server";
import { workingEditor } from "../ui/targets";

/** The file that the person works on, and its records, for the side view and the status bar. */
export class ActiveFile {
  uri?: Uri;
  rows: Row[] = [];
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly projects: Projects,
  ) {}

  watch(): Disposable {
    const read = coalesced(() => this.read());
    return Disposable.from(
      window.onDidChangeActiveTextEditor(read),
      window.tabGroups.onDidChangeTabs(({ closed }) => closed.length && read()),
      this.projects.onDidChange(read),
    );
  }

  private async read(): Promise<void> {
    const uri = (this.uri = workingEditor(this.projects)?.document.uri);
    this.rows = uri && this.server.state === "running" ? await this.about(uri.toString()) : [];
    await commands.executeCommand("setContext", "waypost.hasFile", uri !== undefined);
    this.changed.fire();
  }

  private async about(uri: string): Promise<Row[]> {
    try {
      const { held, rows } = await this.server.call("internal.inFile", { uri });
      return [...held, ...rows];
    } catch (error) {
      if (!isRefusal(error, "not-initialized")) log.warn(`${uri}: ${messageOf(error)}`);
      return [];
    }
  }
}
