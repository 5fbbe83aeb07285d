"""Pins in an unsaved buffer: carried over from the saved file, or found in the new lines.

It runs at every keystroke.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from waypost.pins.analysis.code import Code
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.anchor.header import as_captured
from waypost.pins.anchor.keywords import word_hashes
from waypost.pins.match.relocate import quick_match
from waypost.text.dirty import dirty_hunks
from waypost.text.line_diff import Run, common_runs
from waypost.text.source import SourceText
from waypost.values.pin import LOST, Pin, Place, Placement

_WORDS = re.compile(r"\w+")
_ENOUGH = 0.5  # of the worth of a pin's words, for edited lines to be still its code
_MOST_REWRITTEN_LINES = 2_000
_MOST_COPIES = 50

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


def saved_lines(place: Place, saved: SourceText, buffer: SourceText) -> Place:
    """The lines of the saved file that these lines of its buffer were.

    New lines stand for those that they replaced, or else for the line above them.
    """
    if place.start is None or place.end is None or saved.text == buffer.text:
        return place
    runs = _runs(saved, buffer)

    def sources(line: int) -> tuple[int, int]:
        """The first and last saved line for a line of the buffer, all counted from 1."""
        at = bisect_right(runs, line - 1, hi=len(runs) - 1, key=lambda run: run[1]) - 1
        (old_start, new_start, size), (next_old_start, _, _) = runs[at], runs[at + 1]
        if line <= new_start + size:
            return line + old_start - new_start, line + old_start - new_start
        return min(old_start + size + 1, next_old_start), next_old_start

    start, end = sources(place.start)[0], sources(place.end)[1]
    return Place(place.path, None, max(start, 1), end) if end else Place(place.path)


def _runs(saved: SourceText, buffer: SourceText) -> list[Run]:
    """The lines that both have, however they are indented, between two empty runs at the ends."""
    old, new = _lines(saved.text), buffer.lines
    runs, a, b = list[Run](), 0, 0
    for was, now in dirty_hunks(saved.text, buffer):
        inside = common_runs(_stripped(old, was), _stripped(new, now))
        runs.append((a, b, was.start - a))
        runs += [(was.start + x, now.start + y, size) for x, y, size in inside]
        a, b = was.stop, now.stop
    joined = [(0, 0, 0)]
    for run in (run for run in (*runs, (a, b, len(old) - a)) if run[2]):
        a, b, size = joined[-1]
        joined += [(a, b, joined.pop()[2] + run[2])] if run[:2] == (a + size, b + size) else [run]
    return [*joined, (len(old), len(new), 0)]


class _Edit:
    def __init__(self, old: SourceText, new: SourceText) -> None:
        self._text = old.text
        self._old, self._new = _lines(old.text), new.lines
        self._moves: dict[range, list[tuple[str, int, int]]] = {}
        self._runs = _runs(old, new)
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
        lines = _stripped(self._old, range(first, end))
        key = max(range(len(lines)), key=lambda at: len(lines[at]))
        a, b, size = self._runs[self._run_before(first + key)]
        kept = [first + key + b - a] if first + key < a + size else []
        starts = [
            at - key
            for at in (*kept, *self._added.get(lines[key], ())[:_MOST_COPIES])
            if at >= key and _stripped(self._new, range(at - key, at - key + len(lines))) == lines
        ]
        return (starts[0], starts[0] + len(lines)) if len(starts) == 1 else None

    @cached_property
    def _added(self) -> dict[str, list[int]]:
        """Where each of the new lines is."""
        added: dict[str, list[int]] = {}
        for (_, b, size), (_, next_b, _) in pairwise(self._runs):
            for at in range(b + size, next_b):
                added.setdefault(self._new[at].strip(), []).append(at)
        return added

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
            if len(old) == len(new) == 1 and self._new[new[0]].strip():
                # A line that is being typed on may pass through any state.
                lines.append(new[0])
                worth = max(worth, _ENOUGH * self._worth(_words(self._old, old)))
            kept += worth
        is_enough = kept >= _ENOUGH * self._worth(_words(self._old, range(first, end)))
        return (min(lines), max(lines) + 1) if lines and is_enough else None

    def _worth(self, words: Iterable[str]) -> float:
        """How much these words identify some code. A word that the file is full of says little."""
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


def _stripped(text: list[str], lines: range) -> list[str]:
    return list(map(str.strip, text[lines.start : lines.stop]))


@lru_cache(maxsize=2)
def _lines(saved: str) -> list[str]:
    return SourceText("", saved).lines


@lru_cache(maxsize=2)
def _distinct_lines(saved: str) -> frozenset[str]:
    return frozenset(_lines(saved))


@lru_cache(maxsize=2)
def _word_counts(text: str) -> Counter[str]:
    return Counter(_WORDS.findall(text))


class _Sighting(NamedTuple):
    keywords: set[int]
    text: SourceText
    placement: Placement


class Unsaved:
    """Reading a buffer as code is too slow for a keystroke. So that is done only when the new
    lines gain or lose one of a pin's keywords, and the place is carried along in between."""

    def __init__(self) -> None:
        self._seen: dict[Pin, _Sighting] = {}

    def place(self, pins: Sequence[Pin], saved: SourceText, buffer: SourceText) -> list[Placement]:
        typed = (buffer.lines[at] for _, now in dirty_hunks(saved.text, buffer) for at in now)
        new_words = word_hashes("\n".join(set(typed) - _distinct_lines(saved.text)))
        code = Code(buffer)
        self._seen = seen = {pin: self._sighting(pin, code, new_words) for pin in pins}
        return [follow([seen[pin].placement], seen[pin].text, buffer)[0] for pin in pins]

    def _sighting(self, pin: Pin, code: Code, new_words: set[int]) -> _Sighting:
        signature, nothing = anchored_signature(pin), _Sighting(set(), code.source, LOST)
        if signature is None or new_words.isdisjoint(signature.keywords):
            return nothing
        keywords, last = new_words.intersection(signature.keywords), self._seen.get(pin, nothing)
        if keywords == last.keywords or follow([last.placement], last.text, code.source) != [LOST]:
            return last
        found = as_captured(pin, code.path, code.blob, len(code.source.lines))
        found = found or quick_match(pin.place, signature, code)
        return _Sighting(keywords, code.source, found or LOST)
