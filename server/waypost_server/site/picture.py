"""A record's links as boxes and arrows, in columns from left to right. The template draws them.

A picture has a dozen links at most. Each passes through a spot in every column that it crosses, so
no line runs behind a box, and the spot nearest its middle carries the label.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import inf
from statistics import fmean
from typing import NamedTuple

from waypost.values.graph import Edge

BOX_WIDTH, BOX_HEIGHT = 216, 64
_LABEL_HEIGHT, _LABEL_LETTER_WIDTH = 20, 6.6
_MARGIN, _ROW_GAP, _COLUMN_GAP = 4.0, 14, 36
_SWEEPS = 4

Point = tuple[float, float]
Spot = str | tuple[int, int]  # a record's id, or a link's number and a column that it crosses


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
    column: dict[Spot, int] = {id: 2 * depth for id, depth in _depths(edges).items()}
    routes: list[list[Spot]] = []
    for number, (source, _, target) in enumerate(edges):
        step = 1 if column[source] < column[target] else -1
        crossed = {(number, at): at for at in range(column[source] + step, column[target], step)}
        column.update(crossed.items())
        routes.append([source, *crossed, target])
    labels = [route[len(route) // 2] for route in routes]
    widths = dict.fromkeys(column.values(), 0.0) | {column[e.source]: BOX_WIDTH for e in edges}
    widths |= {column[edge.target]: BOX_WIDTH for edge in edges}
    for label, edge in zip(labels, edges, strict=True):
        widths[column[label]] = max(widths[column[label]], _label_width(edge))
    lefts = list(accumulate((widths[at] + _COLUMN_GAP for at in sorted(widths)), initial=_MARGIN))
    ys = _heights(column, routes)

    def across(spot: Spot, width: float, step: int) -> list[Point]:
        """Where a line enters the spot, and where it leaves."""
        middle = lefts[column[spot]] + widths[column[spot]] / 2
        return [(round(middle + side * step * width / 2, 1), ys[spot]) for side in (-1, 1)]

    arrows = []
    for edge, route, label in zip(edges, routes, labels, strict=True):
        step = 1 if column[edge.source] < column[edge.target] else -1
        points = [point for spot in route for point in across(spot, widths[column[spot]], step)]
        at = 2 * route.index(label)
        before, after = across(label, _label_width(edge), step)
        centre = across(label, 0, step)[0]
        arrows.append(
            Arrow(
                edge.relation,
                centre,
                _path([*points[1 : at + 1], before]),
                _path([after, *points[at + 1 : -1]]),
            )
        )
    boxes = {
        s: (lefts[at], ys[s] - BOX_HEIGHT / 2) for s, at in column.items() if isinstance(s, str)
    }
    height = max(y + _size(spot) / 2 for spot, y in ys.items())
    return Picture(lefts[-1] - _COLUMN_GAP + _MARGIN, height + _MARGIN, dict(boxes), arrows)


def _depths(edges: Sequence[Edge]) -> dict[str, int]:
    """How far to the right each record stands. A link that closes a circle points back."""
    before: dict[str, set[str]] = {id: set() for edge in edges for id in (edge.source, edge.target)}
    for source, _, target in edges:
        first, last = (target, source) if target in before[source] else (source, target)
        for id, earlier in before.items():
            earlier |= {first, *before[first]} if id == last or last in earlier else set()
    depths: dict[str, int] = {}
    for id in sorted(before, key=lambda id: len(before[id])):
        depths[id] = max((depths[earlier] + 1 for earlier in before[id]), default=0)
    return depths


def _heights(column: dict[Spot, int], routes: list[list[Spot]]) -> dict[Spot, float]:
    """Each column in turn lines up with the one beside it, which also untangles the lines."""
    neighbours: dict[Spot, list[Spot]] = {spot: [] for spot in column}
    for one, other in (pair for route in routes for pair in pairwise(route)):
        neighbours[one].append(other)
        neighbours[other].append(one)
    ys = dict.fromkeys(column, 0.0)
    for sweep in range(_SWEEPS + 1):
        side = 1 if sweep % 2 else -1
        for at in sorted(set(column.values()), reverse=side == 1):
            wanted = {
                spot: fmean(
                    [ys[n] for n in neighbours[spot] if column[n] == at + side] or [ys[spot]]
                )
                for spot in column
                if column[spot] == at
            }
            ys |= _stacked(wanted)
    top = min(y - _size(spot) / 2 for spot, y in ys.items())
    return {spot: round(y - top + _MARGIN, 1) for spot, y in ys.items()}


def _stacked(wanted: dict[Spot, float]) -> dict[Spot, float]:
    """As near as they can be to where they want to be, without touching."""
    ys, free = {}, -inf
    for spot in sorted(wanted, key=wanted.__getitem__):
        ys[spot] = max(wanted[spot], free + _size(spot) / 2)
        free = ys[spot] + _size(spot) / 2 + _ROW_GAP
    pushed = fmean(ys[spot] - wanted[spot] for spot in ys)
    return {spot: y - pushed for spot, y in ys.items()}


def _size(spot: Spot) -> int:
    return BOX_HEIGHT if isinstance(spot, str) else _LABEL_HEIGHT


def _label_width(edge: Edge) -> float:
    return len(edge.relation) * _LABEL_LETTER_WIDTH + 8


def _path(points: list[Point]) -> str:
    """A line through the points, which leaves and reaches each one level."""
    curves = (
        f"C{(x + to_x) / 2},{y} {(x + to_x) / 2},{to_y} {to_x},{to_y}"
        for (x, y), (to_x, to_y) in pairwise(dict.fromkeys(points))
    )
    return " ".join([f"M{points[0][0]},{points[0][1]}", *curves])
