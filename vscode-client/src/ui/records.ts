/** How a record looks in a list. */

import { type QuickPickItem, ThemeColor, ThemeIcon } from "vscode";

import type { Row } from "../server/protocol";
import { withoutIcons } from "./text";

const ICONS: Partial<Record<string, string>> = {
  deadend: "circle-slash",
  decision: "milestone",
  knowledge: "lightbulb",
  risk: "flame",
  task: "tasklist",
  feature: "star-empty",
  module: "package",
  project: "repo",
};

export function icon({ kind, priority }: Row): ThemeIcon {
  const color = priority === "high" ? new ThemeColor("list.warningForeground") : undefined;
  return new ThemeIcon(ICONS[kind] ?? "note", color);
}

/** An ADR is known by its file's name, and anything else by its code. */
export function whereabouts({ source, places }: Row): string | undefined {
  return source?.split("/").at(-1) ?? places[0];
}

export function pickItem(row: Row): QuickPickItem & { row: Row } {
  return {
    row,
    label: withoutIcons(row.title),
    iconPath: icon(row),
    description: withoutIcons([row.caption, whereabouts(row)].filter(Boolean).join(" · ")),
    detail: withoutIcons(row.summary) || undefined,
  };
}
