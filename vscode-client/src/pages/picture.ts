/** A record's links as SVG: a box for each record, and a labelled arrow for each link. */

import {
  type EdgeLabel,
  Graph as Layout,
  type GraphLabel,
  type NodeLabel,
  layout,
} from "@dagrejs/dagre";

import type { Graph, WaypostRecord } from "../server/protocol";
import { escapeHtml } from "../ui/text";

const BOX = { width: 220, height: 72 };
const LABEL = { characterWidth: 6, height: 16 };
const ARROW = `<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>`;

export function picture({ records, edges, truncated }: Graph, focus: string): string {
  const known = new Map(records.map((record) => [record.id, record]));
  const graph = new Layout<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ nodesep: 24, ranksep: 56, marginx: 8, marginy: 8 });
  const ids = [...new Set([...known.keys(), ...edges.map(({ target }) => target)])];
  // Numbers as names: the library keeps nodes in plain objects, and `constructor` is a valid id.
  const node = (id: string) => String(ids.indexOf(id));
  for (const id of ids) graph.setNode(node(id), { ...BOX });
  edges.forEach(({ source, relation, target }, index) => {
    const size = { width: relation.length * LABEL.characterWidth, height: LABEL.height };
    graph.setEdge(node(source), node(target), { ...size, labelpos: "c" }, String(index));
  });
  layout(graph);

  const arrows = edges.map(({ source, relation, target }, index) =>
    arrow(graph.edge(node(source), node(target), String(index)), relation),
  );
  const boxes = ids.map((id) => box(graph.node(node(id)), id, known.get(id), id === focus));
  const { width = 0, height = 0 } = graph.graph();
  const svg = `<svg width="${width}" height="${height}">${ARROW}${[...arrows, ...boxes].join("")}</svg>`;
  const note = truncated ? "Only the nearest records are shown." : "";
  return `${svg}<p>${edges.length ? note : "This record has no links yet."}</p>`;
}

function arrow({ points = [], x = 0, y = 0 }: EdgeLabel, relation: string): string {
  const line = points.map((point) => `${point.x},${point.y}`).join(" ");
  const label = escapeHtml(relation.replaceAll("-", " "));
  return `<polyline points="${line}"/><text x="${x}" y="${y}">${label}</text>`;
}

function box(
  { x = 0, y = 0 }: NodeLabel,
  id: string,
  record: WaypostRecord | undefined,
  focus: boolean,
): string {
  const classes = [
    focus && "focus",
    record && needsReview(record) && "flagged",
    record?.status !== "verified" && "inactive",
  ];
  const title = escapeHtml(record?.title ?? id);
  return `<foreignObject x="${x - BOX.width / 2}" y="${y - BOX.height / 2}" width="${BOX.width}" height="${BOX.height}">
    <button class="${classes.filter(Boolean).join(" ")}" data-record="${escapeHtml(id)}" title="${title}" ${record ? "" : "disabled"}>
      <small>${escapeHtml(record ? caption(record) : "Not in this checkout")}</small><span>${title}</span>
    </button>
  </foreignObject>`;
}

function needsReview({ needs_review }: WaypostRecord): boolean {
  return needs_review.some(({ priority }) => priority === "high");
}

function caption(record: WaypostRecord): string {
  const kind = record.kind === "deadend" ? "dead end" : record.kind;
  const standing = needsReview(record) ? "needs review" : record.status;
  return standing === "verified" ? kind : `${kind} · ${standing}`;
}
