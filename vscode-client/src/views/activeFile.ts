import { Disposable, EventEmitter, window } from "vscode";

import { isRefusal, messageOf } from "../errors";
import { log } from "../log";
import type { Projects } from "../projects";
import type { Server } from "../server/server";
import type { Found } from "../ui/records";
import { activeEditor } from "../ui/targets";

/** The records about the file in the active editor, for the side view and the status bar. */
export class ActiveFile {
  records: Found[] = [];
  private reads = 0;
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly server: Server,
    private readonly projects: Projects,
  ) {}

  watch(): Disposable {
    return Disposable.from(
      window.onDidChangeActiveTextEditor(() => this.read()),
      this.projects.onDidChange(() => this.read()),
    );
  }

  private async read(): Promise<void> {
    const turn = ++this.reads;
    const uri = activeEditor(this.projects)?.document.uri.toString();
    const records = uri && this.server.state === "running" ? await this.about(uri) : [];
    if (turn !== this.reads) return;
    this.records = records;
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
