/** The side view All Records: every record of the project, grouped and filtered. */

import { basename } from "node:path";

import {
  Disposable,
  EventEmitter,
  type QuickPickItem,
  QuickPickItemKind,
  TreeItem,
  TreeItemCollapsibleState,
  commands,
  window,
} from "vscode";

import { type Services, command } from "../commands/command";
import { search } from "../commands/find";
import { FACETS, type Facet, type Filter } from "../server/protocol";
import { whereabouts } from "../ui/records";
import { withoutIcons } from "../ui/text";
import { type Item, List } from "./list";
import { RecordRow } from "./recordRow";

const { Collapsed, Expanded } = TreeItemCollapsibleState;
const KEY = "allRecords";
// With more records than a tall side view holds, the groups start closed.
const ALL_IN_SIGHT = 40;

interface Arrangement {
  groupBy: Facet;
  filter: Filter;
}

export function allRecordsView(services: Services): Disposable {
  const { server, projects, state } = services;
  const changed = new EventEmitter<void>();
  let now = state.get<Arrangement>(KEY, { groupBy: "kind", filter: {} });

  async function records(root: string, filter: Filter): Promise<Item[]> {
    const { rows, total } = await server.call("internal.browse", { root, ...filter });
    const items = rows.map((row) => {
      const standing = filter.kind ? row.caption.split(" · ")[1] : row.caption;
      return new RecordRow(row, [root, filter], [standing, whereabouts(row)]);
    });
    const rest = new TreeItem(`${total - rows.length} more. Filter or search to see them.`);
    return total > rows.length ? [...items, rest] : items;
  }

  async function groups(root: string): Promise<Item[]> {
    const { groupBy, filter } = now;
    const groups = await server.call("internal.groups", { root, ...filter, groupBy });
    const total = groups.reduce((sum, { count }) => sum + count, 0);
    const opening = total > ALL_IN_SIGHT && groups.length > 1 ? Collapsed : Expanded;
    return groups.map(({ value, label, count }) =>
      Object.assign(new TreeItem(label, opening), {
        id: JSON.stringify([root, groupBy, value]),
        description: String(count),
        children: () => records(root, { ...filter, [groupBy]: value }),
      }),
    );
  }

  async function load(): Promise<Item[]> {
    const [only, ...others] = projects.all;
    if (only && !others.length) return groups(only.root);
    return projects.all.map(({ root }) =>
      Object.assign(new TreeItem(basename(root), Expanded), {
        id: root,
        root,
        children: () => groups(root),
      }),
    );
  }

  const list = new List("waypost.records", changed.event, load);

  async function arrange(change: Partial<Arrangement>) {
    now = { ...now, ...change };
    const filters = Object.entries(now.filter).map(([facet, value]) => `${facet}: ${value}`);
    list.view.description = [`by ${now.groupBy}`, ...filters].join(" · ");
    changed.fire();
    await commands.executeCommand("setContext", "waypost.isFiltered", filters.length > 0);
    await state.update(KEY, now);
  }

  /** The values of a facet that would leave something in the list. */
  async function choices(facet: Facet): Promise<(QuickPickItem & { only?: Filter })[]> {
    const others = { ...now.filter, [facet]: undefined, groupBy: facet };
    const found = await Promise.all(
      projects.all.map(({ root }) => server.call("internal.groups", { root, ...others })),
    );
    const labels = new Map(found.flat().map(({ value, label }) => [value, label]));
    const items = [...labels].map(([value, label]) => {
      return { label: withoutIcons(label), description: facet, only: { [facet]: value } };
    });
    return [{ label: "", kind: QuickPickItemKind.Separator }, ...items];
  }

  void arrange({});
  return Disposable.from(
    list,
    projects.onDidChange(() => changed.fire()),
    command("browse", () => commands.executeCommand("waypost.records.focus")),
    command("view.search", async () => {
      const project = await list.project(projects);
      if (project) await search(services, project.root);
    }),
    command("clearFilter", () => arrange({ filter: {} })),
    command("groupRecords", async () => {
      const items = FACETS.map((groupBy) => ({ label: `By ${groupBy}`, groupBy }));
      const picked = await window.showQuickPick(items, { placeHolder: "Group the records" });
      if (picked) await arrange({ groupBy: picked.groupBy });
    }),
    command("filterRecords", async () => {
      const items = Promise.all(FACETS.map(choices)).then((lists) => lists.flat());
      const options = {
        placeHolder: "Show only a kind, status, tag or folder",
        matchOnDescription: true,
      };
      const picked = await window.showQuickPick(items, options);
      if (picked) await arrange({ filter: { ...now.filter, ...picked.only } });
    }),
  );
}
