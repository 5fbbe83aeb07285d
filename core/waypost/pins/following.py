"""Carries placements from a saved file to its unsaved buffer. It runs at every keystroke."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from waypost.pins.alignment import common_runs
from waypost.pins.pin import LOST, Placement
from waypost.repo.text import SourceText

_WORDS = re.compile(r"\w+")
_ENOUGH_WORDS = 0.4  # of the pin's, for edited lines to be still its code
_MOST_REWRITTEN_LINES = 2_000

Lines = tuple[int, int]  # the first, counted from 0, and one past the last


def follow(placed: Sequence[Placement], saved: SourceText, buffer: SourceText) -> list[Placement]:
    if saved.text == buffer.text:
        return list(placed)
    edit = _Edit(saved.lines, buffer.lines)
    followed = []
    for placement in placed:
        if placement.path == buffer.path and placement.start and placement.end:
            now = edit.carry(placement.start - 1, placement.end)
            placement = placement._replace(start=now[0] + 1, end=now[1]) if now else LOST
        followed.append(placement)
    return followed


class _Edit:
    def __init__(self, old: list[str], new: list[str]) -> None:
        self._old, self._new = list(map(str.strip, old)), list(map(str.strip, new))
        ending = (len(old), len(new), 0)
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
        lines, kept = [], 0
        for at in range(self._run_before(first), self._run_before(end - 1) + 1):
            (a, b, size), (next_a, next_b, _) = self._runs[at], self._runs[at + 1]
            same = range(max(a, first), min(a + size, end))
            lines += [line + b - a for line in same]
            kept += len(_WORDS.findall(" ".join(self._old[same.start : same.stop])))
            old, new = range(a + size, next_a), range(b + size, next_b)
            touched = range(max(old.start, first), min(old.stop, end))
            if touched and len(old) == len(new) == 1 and self._new[new[0]]:
                # A line that is being typed on may pass through any state.
                lines.append(new[0])
                kept += len(_WORDS.findall(self._old[old[0]]))
            elif touched and max(len(old), len(new)) <= _MOST_REWRITTEN_LINES:
                words = [to for line, to in self._word_moves(old, new) if line in touched]
                lines, kept = lines + words, kept + len(words)
        wanted = _ENOUGH_WORDS * len(_WORDS.findall(" ".join(self._old[first:end])))
        return (min(lines), max(lines) + 1) if lines and kept >= wanted else None

    def _word_moves(self, old: range, new: range) -> Iterator[tuple[int, int]]:
        """For each word that survives a rewrite of some lines, its line before and after."""
        before, after = (
            [(word, line) for line in lines for word in _WORDS.findall(text[line])]
            for text, lines in ((self._old, old), (self._new, new))
        )
        for a, b, size in common_runs([w for w, _ in before], [w for w, _ in after]):
            yield from ((before[a + at][1], after[b + at][1]) for at in range(size))


def _indexes(lines: list[str], wanted: str, most: int = 50) -> Iterator[int]:
    at = -1
    with suppress(ValueError):
        for _ in range(most):
            yield (at := lines.index(wanted, at + 1))
