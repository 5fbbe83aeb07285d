import { Disposable, EventEmitter, type Uri, commands, window } from "vscode";

import { coalesced } from "../coalesced";
import { isRefusal, messageOf } from "../errors";
import { log } from "../log";
import type { Projects } from "../projects";
import type { Server } from "../server/server";
import { isCard } from "../ui/cards";
import type { Found } from "../ui/records";
import { activeEditor } from "../ui/targets";

/**
 * The file that the person works on, and its records, for the side view and the status bar.
 * It stays the same while they read a card or a graph, so a click does not empty the list.
 */
export class ActiveFile {
  uri?: Uri;
  records: Found[] = [];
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
    const active = activeEditor(this.projects)?.document.uri;
    if (active && !isCard(active)) this.uri = active;
    else if (!window.tabGroups.all.some(({ tabs }) => tabs.length)) this.uri = undefined;
    const { uri } = this;
    this.records = uri && this.server.state === "running" ? await this.about(uri.toString()) : [];
    await commands.executeCommand("setContext", "waypost.hasFile", uri !== undefined);
    this.changed.fire();
  }

  private async about(uri: string): Promise<Found[]> {
    try {
      const { records } = await this.server.call("why", { uri });
      return records.map((record) => ({ record, target: { uri } }));
    } catch (error) {
      if (!isRefusal(error, "not-initialized")) log.warn(`${uri}: ${messageOf(error)}`);
      return [];
    }
  }
}
