import { Disposable, type Event, EventEmitter, type TreeItem, type TreeView, window } from "vscode";

import { coalesced } from "../coalesced";
import { messageOf } from "../errors";
import type { Projects } from "../projects";
import { pickFolder } from "../ui/targets";
import { withoutLinks } from "../ui/text";

/** Children that are given as a function are read when their parent is open. */
export type Item = TreeItem & { root?: string; children?: Item[] | (() => Promise<Item[]>) };

/** A side view. It loads its rows only while it is visible, and redraws only when they differ. */
export class List {
  readonly view: TreeView<Item>;
  private rows?: Item[];
  private readonly parents = new WeakMap<Item, Item>();
  private readonly refresh = coalesced(() => this.update());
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
          if (!parent) return (this.rows ??= await this.read());
          const { children = [] } = parent;
          const rows = typeof children === "function" ? await children() : children;
          for (const row of rows) this.parents.set(row, parent);
          return rows;
        },
      },
    });
    const { refresh } = this;
    this.listeners = Disposable.from(changed(refresh), this.view.onDidChangeVisibility(refresh));
  }

  /** The top rows that a button of the title acts on: that of the selection, or else all. */
  get meant(): Item[] {
    const selected = this.selected;
    return selected ? [selected] : (this.rows ?? []);
  }

  /** The project of those rows. Where that leaves several, or none, the person picks one. */
  async project(
    projects: Projects,
    { anyProject = false } = {},
  ): Promise<{ root: string } | undefined> {
    const rows = anyProject && !this.selected ? [] : this.meant;
    const shown = new Set(rows.flatMap(({ root }) => root ?? []));
    const root = await pickFolder(shown.size ? [...shown] : projects.all.map(({ root }) => root));
    return root ? { root } : undefined;
  }

  async reload(): Promise<void> {
    await this.refresh();
    this.redraw.fire();
  }

  private get selected(): Item | undefined {
    let [row] = this.view.selection;
    while (row && this.parents.has(row)) row = this.parents.get(row);
    return this.rows?.find(({ id }) => row && id === row.id);
  }

  dispose(): void {
    this.listeners.dispose();
    this.view.dispose();
  }

  private async update(): Promise<void> {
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
