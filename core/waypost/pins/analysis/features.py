"""The small things that lines have in common when one is an edit of the other.

A feature is the hash of a word, of a part of one (`max` in `maxRetries`), or of two neighbours.
Golden vectors freeze it.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

# An anchor keeps a feature's low bits, its mark. The high bits decide whether a sample has it.
MARK_BITS, RANK_BITS = 14, 12
MARK = (1 << MARK_BITS) - 1
EVERY_RANK = (1 << RANK_BITS) - 1
_FEATURE = (1 << MARK_BITS + RANK_BITS) - 1
_LINE_CHARS = 400
_REMEMBERED = 12_000
_MIXER = 0x9E3779B1

_PIECES = re.compile(r"\w+|[^\w\s\"'`,;]")
_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")

Features = tuple[int, ...]

# A feature weighs from 1, if the rest of its file is full of it, to OWN, if it is nowhere else.
OWN = 4


class Bag(NamedTuple):
    """The features of some lines, up to a rank: all of them, or an even sample."""

    weights: dict[int, int]  # by mark
    top_rank: int = EVERY_RANK


@lru_cache(maxsize=_REMEMBERED)
def features_of(line: str) -> Features:
    pieces = list(map(_piece, _PIECES.findall(line, 0, _LINE_CHARS)))
    pairs = [(a * _MIXER + b) & _FEATURE for (a, _), (b, _) in pairwise(pieces)]
    return tuple(set(pairs).union(*[words for _, words in pieces]))


def weight_of(lines_elsewhere: int) -> int:
    return OWN - (lines_elsewhere > 0) - (lines_elsewhere > 2) - (lines_elsewhere > 10)


def bag_of(lines: Iterable[Features], in_file: Counter[int], size: int | None) -> Bag:
    here = Counter([feature for line in lines for feature in line])
    ranked, top_rank = sorted(here), EVERY_RANK
    if size is not None and len(ranked) > size:
        top_rank = max(0, (ranked[size] >> MARK_BITS) - 1)
        ranked = [feature for feature in ranked[:size] if feature >> MARK_BITS <= top_rank]
    return Bag({f & MARK: weight_of(in_file[f] - here[f]) for f in ranked}, top_rank)


@lru_cache(maxsize=_REMEMBERED)
def _piece(piece: str) -> tuple[int, tuple[int, ...]]:
    """The hash of a word or mark, and the features that it has alone."""
    parts = (piece, *_PARTS.findall(piece)) if piece[0].isalnum() or piece[0] == "_" else ()
    return _hash(piece), tuple(_hash(part.lower()) for part in parts)


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace")) & _FEATURE
