"""A record's links as boxes and arrows. Graphviz places them, and the template draws them."""

from collections.abc import Sequence
from typing import NamedTuple

import pygraphviz

from waypost.operations.graph import Edge

BOX_WIDTH, BOX_HEIGHT = 216, 64
_LABEL_HEIGHT, _LABEL_LETTER_WIDTH = 20, 6.6
_MARGIN = 4
_POINTS_PER_INCH = 72

Point = tuple[float, float]


class Arrow(NamedTuple):
    relation: str
    label_at: Point
    to_label: str  # each is the `d` of an SVG path
    from_label: str


class Picture(NamedTuple):
    width: float
    height: float
    boxes: dict[str, Point]  # each record's top left corner
    arrows: list[Arrow]


def lay_out(edges: Sequence[Edge]) -> Picture:
    """The picture of some links, from left to right.

    A relation's label is a node of its own, so that Graphviz has no text to measure and needs
    no fonts.
    """
    graph = pygraphviz.AGraph(directed=True, rankdir="LR", ranksep=0.3, nodesep=0.2)
    graph.node_attr.update(label="", shape="box", fixedsize="true")
    graph.edge_attr.update(dir="none")
    ids = list(dict.fromkeys(id for edge in edges for id in (edge.source, edge.target)))
    for id in ids:
        graph.add_node(id, **_size(BOX_WIDTH, BOX_HEIGHT))
    labels = [f"label {number}" for number in range(len(edges))]
    for label, edge in zip(labels, edges, strict=True):
        graph.add_node(label, **_size(len(edge.relation) * _LABEL_LETTER_WIDTH + 8, _LABEL_HEIGHT))
        graph.add_edges_from([(edge.source, label), (label, edge.target)])
    graph.layout("dot")
    _, _, width, height = map(float, graph.graph_attr["bb"].split(","))

    def point(text: str) -> Point:
        x, y = map(float, text.split(","))
        return round(x + _MARGIN, 1), round(height - y + _MARGIN, 1)

    def curve(source: str, target: str) -> str:
        points = map(point, graph.get_edge(source, target).attr["pos"].split())
        start, *controls = (f"{x},{y}" for x, y in points)
        return f"M{start} C{' '.join(controls)}"

    centres = {name: point(graph.get_node(name).attr["pos"]) for name in (*ids, *labels)}
    boxes = {id: (centres[id][0] - BOX_WIDTH / 2, centres[id][1] - BOX_HEIGHT / 2) for id in ids}
    arrows = [
        Arrow(edge.relation, centres[label], curve(edge.source, label), curve(label, edge.target))
        for label, edge in zip(labels, edges, strict=True)
    ]
    graph.close()
    return Picture(width + 2 * _MARGIN, height + 2 * _MARGIN, boxes, arrows)


def _size(width: float, height: float) -> dict[str, float]:
    return {"width": width / _POINTS_PER_INCH, "height": height / _POINTS_PER_INCH}
