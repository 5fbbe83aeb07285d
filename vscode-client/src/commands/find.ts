/** Why Is This Here, Search and Show Graph. Each ends in a page. */

import { type Disposable, type QuickPickItem, ThemeIcon, window } from "vscode";

import type { Browsed, Offer, Row } from "../server/protocol";
import { tell } from "../ui/dialogs";
import { report } from "../ui/failures";
import { pickItem } from "../ui/records";
import { currentProject, requiredCursor } from "../ui/targets";
import { count, withoutIcons } from "../ui/text";
import { type Services, command, isSecondClick, runOffer } from "./command";

const SHOWN = 50;
const VERDICTS = { verify: "check", reject: "close" };

type Found = QuickPickItem & { row?: Row; isHistory?: boolean };

export function findCommands(services: Services): Disposable[] {
  const { server, projects } = services;
  return [
    command("why", () =>
      server.show("internal.page", { ...requiredCursor(projects), page: "why" }),
    ),
    command("search", async () => {
      const project = await currentProject(projects);
      if (project) await search(services, project.root);
    }),
    command("graph", () => graph(services)),
  ];
}

/** Of the card or ADR in front, or else of a record that the person picks. */
async function graph({ server, projects }: Services): Promise<void> {
  const project = await currentProject(projects);
  if (!project) return;
  const uri = window.activeTextEditor?.document.uri;
  const isInProject = uri?.scheme === "file" && projects.around(uri.fsPath) === project.root;
  const open = isInProject
    ? await server.call("internal.inFile", { uri: uri.toString() })
    : undefined;
  let id = open?.held.length === 1 ? open.held[0]?.id : undefined;
  if (!id) {
    const { records } = await server.call("graph", project);
    const items = records.map(({ id, title }) => ({ id, label: withoutIcons(title) }));
    if (!items.length) {
      return void tell("info", "No record links to another yet. Add depends-on to a card.");
    }
    const placeHolder = projects.naming(project.root, "Around which record?");
    id = (await window.showQuickPick(items, { placeHolder }))?.id;
  }
  if (id) await server.show("internal.page", { ...project, page: "graph", id });
}

/** The server searches at each key press; the picker only shows its answer. */
export async function search(services: Services, root: string): Promise<void> {
  const { server, projects } = services;
  const picker = window.createQuickPick<Found>();
  picker.placeholder = projects.naming(root, "Search by words, their parts, or an ADR's number");
  Object.assign(picker, { sortByLabel: false }); // not yet in the typed API

  async function answer(query: string) {
    picker.busy = true;
    const found = await server.show("internal.browse", { root, query, limit: SHOWN });
    if (!found) picker.hide();
    if (!found || query !== picker.value) return;
    const items = [...found.rows.map(withVerdicts), ...inHistory(query), ...lastLine(found)];
    picker.items = items.map((item) => ({ ...item, alwaysShow: true }));
    const isAll = found.total === found.rows.length;
    picker.title = (isAll ? "" : `The first ${SHOWN} of `) + count(found.total, "record");
    picker.busy = false;
  }

  const ask = (query: string) =>
    answer(query).catch((error: unknown) => {
      picker.hide();
      report(error);
    });

  picker.onDidChangeValue(ask);
  picker.onDidAccept(() => {
    const [{ row, isHistory } = {}, query] = [picker.selectedItems[0], picker.value];
    if (row || isHistory) picker.hide();
    if (row) runOffer(services, row.offers.open).catch(report);
    if (isHistory) server.show("internal.page", { root, page: "search", query }).catch(report);
  });
  picker.onDidTriggerItemButton(async ({ button }) => {
    if (isSecondClick()) return;
    await runOffer(services, (button as { offer?: Offer }).offer).catch(report);
    await ask(picker.value);
  });
  picker.onDidHide(() => picker.dispose());
  picker.show();
  await ask("");
}

/** A candidate can be judged where it is found. */
function withVerdicts(row: Row): Found {
  const buttons = Object.entries(VERDICTS).flatMap(([name, icon]) => {
    const offer = row.offers[name];
    return offer ? [{ offer, iconPath: new ThemeIcon(icon), tooltip: offer.label }] : [];
  });
  return { ...pickItem(row), buttons };
}

function inHistory(query: string): Found[] {
  const label = `Search history for "${withoutIcons(query.trim())}"`;
  return query.trim() ? [{ label, iconPath: new ThemeIcon("history"), isHistory: true }] : [];
}

function lastLine({ rows, total }: Browsed): QuickPickItem[] {
  if (!total) return [{ label: "No record matches" }];
  return total > rows.length
    ? [{ label: `${total - rows.length} more. Type to narrow them.` }]
    : [];
}
