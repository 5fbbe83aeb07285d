"""Which lines of one text are the same lines in another."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

# An exact alignment takes a bit of memory for each pair of items: 50 MB at this size.
_MOST_PAIRS = 400_000_000

Run = tuple[int, int, int]  # where it starts in the old text and in the new, and its length


def common_runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Run]:
    if len(old) * len(new) <= _MOST_PAIRS:
        return _exact_runs(old, new, 0, 0)
    runs, a, b = [], 0, 0
    for next_a, next_b in (*_landmarks(old, new), (len(old), len(new))):
        if old[a:next_a] == new[b:next_b]:
            runs.append((a, b, next_a - a))
        elif (next_a - a) * (next_b - b) <= _MOST_PAIRS:
            runs += _exact_runs(old[a:next_a], new[b:next_b], a, b)
        a, b = next_a, next_b
    return [run for run in runs if run[2]]


class Hunk(NamedTuple):
    """Where two texts differ. One of the sides may be empty."""

    old: range
    new: range


def hunks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    runs = [(0, 0, 0), *common_runs(old, new), (len(old), len(new), 0)]
    gaps = (
        Hunk(range(a + size, next_a), range(b + size, next_b))
        for (a, b, size), (next_a, next_b, _) in pairwise(runs)
    )
    return [gap for gap in gaps if gap.old or gap.new]


def line_map(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    return {a + at: b + at for a, b, size in common_runs(old, new) for at in range(size)}


def _exact_runs(old: Sequence[Hashable], new: Sequence[Hashable], a: int, b: int) -> list[Run]:
    from rapidfuzz.distance import Indel

    blocks = Indel.editops(old, new).as_matching_blocks()
    return [(a + block.a, b + block.b, block.size) for block in blocks if block.size]


def _landmarks(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """The longest chain of items that each text has once, and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    places = {item: at for at, item in enumerate(new) if in_new[item] == in_old[item] == 1}
    pairs = [(at, places[item]) for at, item in enumerate(old) if item in places]
    ends: list[int] = []
    lengths = []
    for _, place in pairs:
        lengths.append(length := bisect_left(ends, place))
        ends[length : length + 1] = [place]
    chain, wanted = [], len(ends) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            chain.append(pair)
            wanted -= 1
    return reversed(chain)
