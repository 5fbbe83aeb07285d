/** How a record looks in a list. */

import { type QuickPickItem, ThemeColor, ThemeIcon } from "vscode";

import type { Pin, Target, WaypostRecord } from "../server/protocol";
import { shorten, withoutIcons } from "./text";

/** A record, and the way to its project. */
export interface Found {
  record: WaypostRecord;
  target: Target;
}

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

export function kindLabel({ kind }: WaypostRecord): string {
  return kind === "deadend" ? "Dead end" : kind.charAt(0).toUpperCase() + kind.slice(1);
}

/** The kind, and whatever sets the record apart from a verified one that is still true. */
export function caption(record: WaypostRecord): string {
  if (record.needs_review.length) return `${kindLabel(record)} · needs review`;
  return kindLabel(record) + (record.status === "verified" ? "" : ` · ${record.status}`);
}

export function icon(record: WaypostRecord): ThemeIcon {
  const color = record.needs_review.length ? new ThemeColor("list.warningForeground") : undefined;
  return new ThemeIcon(ICONS[record.kind] ?? "note", color);
}

export function place({ path, start, end }: Pin): string {
  if (!path || !start) return path ?? "";
  return end && end !== start ? `${path}:${start}-${end}` : `${path}:${start}`;
}

export function pickItem(found: Found): QuickPickItem & Found {
  const { record } = found;
  const where = record.pins.slice(0, 1).map(place);
  return {
    ...found,
    label: withoutIcons(record.title),
    iconPath: icon(record),
    description: withoutIcons([caption(record), ...where].filter(Boolean).join(" · ")),
    detail: withoutIcons(shorten(record.body.replace(/^#+ .*/gm, ""), 200)) || undefined,
  };
}
