import { type Event, type TreeItem, type TreeView, window } from "vscode";

import { messageOf } from "../errors";
import { withoutLinks } from "../ui/text";

export type Row = TreeItem & { children?: Row[] };

/** A side view that loads its rows again after each change, but only while it is visible. */
export function listView(
  id: string,
  changed: Event<void>,
  load: () => Row[] | Promise<Row[]>,
): TreeView<Row> {
  const view: TreeView<Row> = window.createTreeView<Row>(id, {
    treeDataProvider: {
      onDidChangeTreeData: changed,
      getTreeItem: (row) => row,
      async getChildren(parent) {
        if (parent) return parent.children;
        try {
          const rows = await load();
          view.message = undefined;
          return rows;
        } catch (error) {
          view.message = withoutLinks(messageOf(error));
          return [];
        }
      },
    },
  });
  return view;
}
