"""A record's links as boxes and arrows, a dozen links at most. The template draws them."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import inf
from statistics import fmean
from typing import NamedTuple

from waypost.values.graph import Edge

BOX_WIDTH, BOX_HEIGHT = 200, 64
_LABEL_HEIGHT, _LABEL_LETTER_WIDTH = 20, 6.8
_MARGIN, _ROW_GAP, _COLUMN_GAP = 4.0, 14, 30
_SWEEPS = 4
_LANE_GAP, _LANES_WIDTH, _PORT_GAP = 12, 72, 16
# Columns that are wider would shrink until their text could not be read.
_WIDEST = 1000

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


def pictures(edges: Sequence[Edge]) -> dict[str, Picture]:
    """By its class: the picture in columns, if it fits a page, and the one that fits a phone."""
    wide = lay_out(edges)
    return ({"picture": wide} if wide.width <= _WIDEST else {}) | {"stack": stack(edges)}


def stack(edges: Sequence[Edge]) -> Picture:
    """One box under another. Lines run down the left, and each has its label over its lower box."""
    order = _from_the_top(edges)
    ends = ([order.index(edge.source), order.index(edge.target)] for edge in edges)
    spans = [(min(rows), max(rows)) for rows in ends]
    lanes = _lanes(spans)
    gap = min(_LANE_GAP, _LANES_WIDTH / (max(lanes.values()) + 1))
    left = _MARGIN + _PORT_GAP + gap * max(lanes.values())
    tops, label_ys, y = [], {}, _MARGIN
    for row in range(len(order)):
        arriving = [number for number, (_, lower) in enumerate(spans) if lower == row]
        for number in sorted(arriving, key=lambda number: lanes[spans[number][0]]):
            label_ys[number] = y + _LABEL_HEIGHT / 2
            y += _LABEL_HEIGHT
        tops.append(y := y + (_ROW_GAP if arriving else 0))
        y += BOX_HEIGHT + _ROW_GAP / 2
    arrows = []
    for number, (edge, (upper, lower)) in enumerate(zip(edges, spans, strict=True)):
        lane, level = left - _PORT_GAP - gap * lanes[upper], label_ys[number]
        start, end = tops[upper] + BOX_HEIGHT / 2, left + BOX_WIDTH - 2 * _PORT_GAP
        down = [(left, start), (lane, start), (lane, level), (left, level)]
        on = [(left + _label_width(edge), level), (end, level), (end, tops[lower])]
        halves = (down, on) if edge.source == order[upper] else (on[::-1], down[::-1])
        paths = ("M" + " ".join(f"{x:g},{y:g}" for x, y in half) for half in halves)
        arrows.append(Arrow(edge.relation, (left + _label_width(edge) / 2, level), *paths))
    boxes = {id: (left, top) for id, top in zip(order, tops, strict=True)}
    return Picture(left + BOX_WIDTH + _MARGIN, tops[-1] + BOX_HEIGHT + _MARGIN, boxes, arrows)


def _from_the_top(edges: Sequence[Edge]) -> list[str]:
    """Each record comes as soon as all that lead to it have, so that a chain stays together."""
    depths = _depths(edges)
    pairs = [sorted((edge.source, edge.target), key=depths.__getitem__) for edge in edges]
    order: list[str] = []

    def place(id: str) -> None:
        if id not in order and all(upper in order for upper, lower in pairs if lower == id):
            order.append(id)
            for lower in (lower for upper, lower in pairs if upper == id):
                place(lower)

    for id in depths:
        place(id)
    return order


def _lanes(spans: list[tuple[int, int]]) -> dict[int, int]:
    """For each row that lines start from, how far out they run: past those that start below."""
    reach = dict(sorted(spans))
    lanes: dict[int, int] = {}
    for upper in sorted(reach, reverse=True):
        lanes[upper] = max((lanes[row] + 1 for row in lanes if row < reach[upper]), default=0)
    return lanes


def lay_out(edges: Sequence[Edge]) -> Picture:
    """In columns from left to right. A link passes through a spot in every column that it crosses,
    so no line runs behind a box, and the spot nearest its middle carries the label.
    """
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

    def beside(spot: Spot, side: int) -> float:
        near = [ys[other] for other in neighbours[spot] if column[other] == column[spot] + side]
        return fmean(near or [ys[spot]])

    for sweep in range(_SWEEPS + 1):
        side = 1 if sweep % 2 else -1
        for at in sorted(set(column.values()), reverse=side == 1):
            spots = [spot for spot in column if column[spot] == at]
            # Those that want the same place are ordered by the column on their other side.
            spots.sort(key=lambda spot: beside(spot, -side))
            ys |= _stacked({spot: beside(spot, side) for spot in spots})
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
