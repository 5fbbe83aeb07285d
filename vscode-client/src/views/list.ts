import { Disposable, type Event, EventEmitter, type TreeItem, type TreeView, window } from "vscode";

import { coalesced } from "../coalesced";
import { messageOf } from "../errors";
import { withoutLinks } from "../ui/text";

/** Children that are given as a function are read when their parent is open. */
export type Item = TreeItem & { children?: Item[] | (() => Promise<Item[]>) };

/** A side view. It loads its rows only while it is visible, and redraws only when they differ. */
export class List {
  readonly view: TreeView<Item>;
  private rows?: Item[];

  private readonly redraw = new EventEmitter<void>();
  private readonly listeners: Disposable;

  constructor(
    id: string,
    changed: Event<void>,
    private readonly load: () => Item[] | Promise<Item[]>,
  ) {
    this.view = window.createTreeView<Item>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.redraw.event,
        getTreeItem: (row) => row,
        getChildren: async (parent) => {
          if (!parent) return this.rows ?? this.read();
          return typeof parent.children === "function" ? parent.children() : parent.children;
        },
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
    const isWhole = rows.every(({ children }) => typeof children !== "function");
    if (isWhole && JSON.stringify(rows) === JSON.stringify(this.rows)) return;
    this.rows = rows;
    this.redraw.fire();
  }

  private async read(): Promise<Item[]> {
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
