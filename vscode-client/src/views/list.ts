import { Disposable, type Event, EventEmitter, type TreeItem, type TreeView, window } from "vscode";

import { coalesced } from "../coalesced";
import { messageOf } from "../errors";
import { withoutLinks } from "../ui/text";

export type Row = TreeItem & { children?: Row[] };

/** A side view. It loads its rows only while it is visible, and redraws only when they differ. */
export class List {
  readonly view: TreeView<Row>;
  private rows?: Row[];

  private readonly redraw = new EventEmitter<void>();
  private readonly listeners: Disposable;

  constructor(
    id: string,
    changed: Event<void>,
    private readonly load: () => Row[] | Promise<Row[]>,
  ) {
    this.view = window.createTreeView<Row>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.redraw.event,
        getTreeItem: (row) => row,
        getChildren: async (parent) => (parent ? parent.children : (this.rows ?? this.read())),
      },
    });
    const refresh = coalesced(() => this.refresh());
    this.listeners = Disposable.from(changed(refresh), this.view.onDidChangeVisibility(refresh));
  }

  dispose(): void {
    this.listeners.dispose();
    this.view.dispose();
  }

  private async refresh(): Promise<void> {
    if (!this.view.visible) return;

    const rows = await this.read();
    if (JSON.stringify(rows) === JSON.stringify(this.rows)) return;
    this.rows = rows;
    this.redraw.fire();
  }

  private async read(): Promise<Row[]> {
    try {
      const rows = await this.load();
      this.view.message = undefined;
      return rows;
    } catch (error) {
      this.view.message = withoutLinks(messageOf(error));
      return [];
    }
  }
}
