import { TreeItem } from "vscode";

import type { Offers, Row } from "../server/protocol";
import { icon } from "../ui/records";

/** A row with the server's offers. A click runs `open`, and its menus list only the others. */
export class OfferRow extends TreeItem {
  constructor(
    label: string,
    id: unknown[],
    readonly offers: Offers,
  ) {
    super(label);
    this.id = JSON.stringify(id);
    this.contextValue = `waypost,${Object.keys(offers).join()},`;
    if (offers.open) {
      this.command = { command: "waypost.ui.row.open", title: "Open", arguments: [{ offers }] };
    }
  }
}

export class RecordRow extends OfferRow {
  /** `within` tells apart the rows that one record has in a view. */
  constructor(row: Row, within: unknown, description: (string | undefined)[]) {
    super(row.title, [within, row.id], row.offers);
    this.description = description.filter(Boolean).join(" · ");
    this.iconPath = icon(row);
    // A string, not Markdown, so that a body can neither link nor load an image.
    this.tooltip = [
      `${row.label}: ${row.title}`,
      row.summary,
      [...row.places, ...row.reasons].join("\n"),
    ]
      .filter(Boolean)
      .join("\n\n");
  }
}
