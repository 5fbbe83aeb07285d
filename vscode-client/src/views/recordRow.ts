import { TreeItem } from "vscode";

import type { Target, WaypostRecord } from "../server/protocol";
import { type Found, icon, kindLabel, place } from "../ui/records";
import { shorten } from "../ui/text";

/** A record in the side view. A click opens it, and its menu's commands receive the row. */
export class RecordRow extends TreeItem implements Found {
  constructor(
    readonly record: WaypostRecord,
    readonly target: Target,
    description: string,
    reasons = record.needs_review.map(({ message }) => message),
  ) {
    super(record.title);
    this.id = JSON.stringify([target, record.id]);
    this.description = description;
    this.iconPath = icon(record);
    this.contextValue = `waypost.${record.needs_review.length ? "flagged" : record.status}`;
    // A string, not Markdown, so that a body can neither link nor load an image.
    this.tooltip = [
      `${kindLabel(record)}: ${record.title}`,
      shorten(record.body, 400),
      [...record.pins.map(place), ...reasons].filter(Boolean).join("\n"),
    ]
      .filter(Boolean)
      .join("\n\n");
    this.command = { command: "waypost.ui.open", title: "Open", arguments: [{ record, target }] };
  }
}
