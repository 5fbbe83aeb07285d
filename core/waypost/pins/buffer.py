"""Carries placements from a saved file to its unsaved buffer. It runs at every keystroke."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from math import sqrt

from waypost.pins.match.line_diff import common_runs
from waypost.pins.pin import LOST, Placement
from waypost.repo.text.source import SourceText

_WORDS = re.compile(r"\w+")
_ENOUGH = 0.5  # of the worth of a pin's words, for edited lines to be still its code
_MOST_REWRITTEN_LINES = 2_000

Lines = tuple[int, int]  # the first, counted from 0, and one past the last


def follow(placed: Sequence[Placement], saved: SourceText, buffer: SourceText) -> list[Placement]:
    if saved.text == buffer.text:
        return list(placed)
    edit = _Edit(saved, buffer)
    followed = []
    for placement in placed:
        if placement.path == buffer.path and placement.start and placement.end:
            now = edit.carry(placement.start - 1, placement.end)
            placement = placement._replace(start=now[0] + 1, end=now[1]) if now else LOST
        followed.append(placement)
    return followed


class _Edit:
    def __init__(self, old: SourceText, new: SourceText) -> None:
        self._text = old.text
        self._old, self._new = list(map(str.strip, old.lines)), list(map(str.strip, new.lines))
        self._moves: dict[range, list[tuple[str, int, int]]] = {}
        ending = (len(self._old), len(self._new), 0)
        self._runs = [(0, 0, 0), *common_runs(self._old, self._new), ending]
        self._starts = [run[0] for run in self._runs]

    def carry(self, first: int, end: int) -> Lines | None:
        if end > len(self._old):
            return None
        a, b, size = self._runs[self._run_before(first)]
        if end <= a + size:
            return first + b - a, end + b - a
        return self._pasted(first, end) or self._edited(first, end)

    def _run_before(self, line: int) -> int:
        return bisect_right(self._starts, line) - 1

    def _pasted(self, first: int, end: int) -> Lines | None:
        """The one place that has the same lines, and did not have them before."""
        lines = self._old[first:end]
        key = max(range(len(lines)), key=lambda at: len(lines[at]))
        starts = [
            at - key
            for at in _indexes(self._new, lines[key])
            if self._new[at - key : at - key + len(lines)] == lines
            and self._sources[at] in (-1, first + key)
        ]
        return (starts[0], starts[0] + len(lines)) if len(starts) == 1 else None

    @cached_property
    def _sources(self) -> list[int]:
        sources = [-1] * len(self._new)
        for a, b, size in self._runs:
            sources[b : b + size] = range(a, a + size)
        return sources

    def _edited(self, first: int, end: int) -> Lines | None:
        """The lines that kept some of the pin's, if between them they kept enough of its words."""
        lines, kept = [], 0.0
        for at in range(self._run_before(first), self._run_before(end - 1) + 1):
            (a, b, size), (next_a, next_b, _) = self._runs[at], self._runs[at + 1]
            same = range(max(a, first), min(a + size, end))
            lines += [line + b - a for line in same]
            kept += self._worth(_words(self._old, same))
            old, new = range(a + size, next_a), range(b + size, next_b)
            touched = range(max(old.start, first), min(old.stop, end))
            if not touched or max(len(old), len(new)) > _MOST_REWRITTEN_LINES:
                continue
            moves = [move for move in self._word_moves(old, new) if move[1] in touched]
            lines += [to for _, _, to in moves]
            worth = self._worth(word for word, _, _ in moves)
            if len(old) == len(new) == 1 and self._new[new[0]]:
                # A line that is being typed on may pass through any state.
                lines.append(new[0])
                worth = max(worth, _ENOUGH * self._worth(_words(self._old, old)))
            kept += worth
        is_enough = kept >= _ENOUGH * self._worth(_words(self._old, range(first, end)))
        return (min(lines), max(lines) + 1) if lines and is_enough else None

    def _worth(self, words: Iterable[str]) -> float:
        """A word that the file is full of says little."""
        counts = _word_counts(self._text)
        return sum(1 / sqrt(counts[word]) for word in words)

    def _word_moves(self, old: range, new: range) -> list[tuple[str, int, int]]:
        """Each word that survives a rewrite of some lines, with its line before and after."""
        if old not in self._moves:
            before, after = (
                [(word, line) for line in lines for word in _WORDS.findall(text[line])]
                for text, lines in ((self._old, old), (self._new, new))
            )
            runs = common_runs([word for word, _ in before], [word for word, _ in after])
            self._moves[old] = [
                (*before[a + at], after[b + at][1]) for a, b, size in runs for at in range(size)
            ]
        return self._moves[old]


def _words(text: list[str], lines: range) -> list[str]:
    return _WORDS.findall(" ".join(text[lines.start : lines.stop]))


@lru_cache(maxsize=2)
def _word_counts(text: str) -> Counter[str]:
    return Counter(_WORDS.findall(text))


def _indexes(lines: list[str], wanted: str, most: int = 50) -> Iterator[int]:
    at = -1
    with suppress(ValueError):
        for _ in range(most):
            yield (at := lines.index(wanted, at + 1))
