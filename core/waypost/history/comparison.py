"""Where some lines of a file were in its version before. Layout is no change: indentation, line
breaks, the kind of quotes, and the brackets and commas that a formatter adds as it wraps."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

_TOKEN = re.compile(r"\w+|[^\w\s]")
_COMMENT_MARK = re.compile(r"^\s*(?:#|//+|/?\*+|--)(?:\s|$)")
_WORD = re.compile(r"\w")
_PUNCTUATION = frozenset(",;\\")
_BRACKETS = frozenset("(){}")
# A line with this share of its tokens in common with an old one is that line, edited.
_SIMILAR = 0.5
# Comparing is quadratic. A hunk with more old lines than this is searched only near each line.
_MOST_HUNK_LINES = 400


class TracedText:
    """A file's text at one time. Its lines count from 0."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def squeezed(self) -> str:
        return self.text.replace(" ", "").replace("\t", "").replace("'", '"')

    @cached_property
    def keys(self) -> list[str]:
        """What is compared of each line."""
        return self.squeezed.split("\n")

    def has_words(self, line: int) -> bool:
        return bool(_WORD.search(self.keys[line]))

    def indentation(self, line: int) -> int:
        return len(self.lines[line]) - len(self.lines[line].lstrip())

    def tokens(self, line: int) -> list[str]:
        found = _TOKEN.findall(_COMMENT_MARK.sub("", self.lines[line][:2_000]).replace("'", '"'))
        return [token for token in found if token not in _PUNCTUATION]


class Fate(NamedTuple):
    """What a change did to one line."""

    old: int | None  # the line that it was, or that it replaced
    changed: int = 0  # tokens, added and removed
    is_new: bool = False  # written, and not edited


class Replacement(NamedTuple):
    new: range
    old: range


class Comparison:
    """Two versions, or a part of each."""

    def __init__(self, new: TracedText, old: TracedText, within: Replacement | None = None) -> None:
        self.new, self.old = new, old
        self._within = within or Replacement(range(len(new.keys)), range(len(old.keys)))
        self.hunks = list(self._hunks())
        self._ends = [hunk.new.stop - 1 for hunk in self.hunks]
        self._rewrapped: dict[Replacement, dict[int, int]] = {}
        self._old_tokens: dict[int, list[str]] = {}

    def fate(self, line: int) -> Fate:
        at = bisect_left(self._ends, line)
        if at < len(self.hunks) and line in self.hunks[at].new:
            return self._fate_in(self.hunks[at], line)
        if at:
            return Fate(line - self.hunks[at - 1].new.stop + self.hunks[at - 1].old.stop)
        return Fate(line - self._within.new.start + self._within.old.start)

    def level_with(self, line: int) -> int:
        """Where in the old version the change to a line begins."""
        return self.hunks[bisect_left(self._ends, line)].old.start

    def removed(self) -> set[int]:
        """The old lines that are not where they were."""
        return {line for hunk in self.hunks for line in hunk.old}

    def deleted_tokens(self, hunk: Replacement) -> int:
        """How much of a hunk's old lines is gone, with nothing in its place or elsewhere."""
        if len(hunk.old) <= len(hunk.new):
            return 0
        old = (n for n in hunk.old[:_MOST_HUNK_LINES] if self.old.keys[n] not in self._added)
        before = _Words(map(self._tokens, old))
        after = _Words(map(self.new.tokens, hunk.new[:_MOST_HUNK_LINES]))
        return max(0, len(before.tokens) - len(after.tokens))

    @cached_property
    def _added(self) -> set[str]:
        return {self.new.keys[line] for hunk in self.hunks for line in hunk.new}

    def _hunks(self) -> Iterator[Replacement]:
        """The runs of lines that differ. A blank line or a lone bracket does not part two runs."""
        new, old = self._within
        blocks = Indel.editops(
            self.new.keys[new.start : new.stop], self.old.keys[old.start : old.stop]
        ).as_matching_blocks()
        new_at, old_at = new.start, old.start
        for block in blocks:
            first, old_first = new.start + block.a, old.start + block.b
            if block.size and not any(map(self.new.has_words, range(first, first + block.size))):
                continue
            if (first, old_first) != (new_at, old_at):
                yield Replacement(range(new_at, first), range(old_at, old_first))
            new_at, old_at = first + block.size, old_first + block.size

    def _fate_in(self, hunk: Replacement, line: int) -> Fate:
        tokens = self.new.tokens(line)
        if not hunk.old:
            return Fate(None, len(tokens), is_new=True)
        if (old := self._rewraps(hunk).get(line)) is not None:
            return Fate(old)
        level = hunk.old[(line - hunk.new.start) * len(hunk.old) // len(hunk.new)]
        reach = _MOST_HUNK_LINES // 2
        nearby = range(max(hunk.old.start, level - reach), min(hunk.old.stop, level + reach))
        likeness = {
            old: Indel.normalized_similarity(tokens, self._tokens(old))
            for old in sorted(nearby, key=lambda old: abs(old - level))
            if self.old.has_words(old)
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best is None or not self._share_a_word(tokens, best):
            return Fate(next(iter(likeness), None), len(tokens), is_new=True)
        if likeness[best] < _SIMILAR:
            return Fate(best, len(tokens), is_new=True)
        return Fate(best, Indel.distance(tokens, self._tokens(best)))

    def _share_a_word(self, tokens: list[str], old: int) -> bool:
        return any(map(_WORD.match, set(tokens).intersection(self._tokens(old))))

    def _tokens(self, old: int) -> list[str]:
        if old not in self._old_tokens:
            self._old_tokens[old] = self.old.tokens(old)
        return self._old_tokens[old]

    def _rewraps(self, hunk: Replacement) -> dict[int, int]:
        """The lines that were only broken elsewhere, each with the old line where it began."""
        if hunk not in self._rewrapped:
            is_small = max(len(hunk.new), len(hunk.old)) <= _MOST_HUNK_LINES
            new = _Words(map(self.new.tokens, hunk.new) if is_small else ())
            old = _Words(map(self._tokens, hunk.old) if is_small else ())
            self._rewrapped[hunk] = {
                hunk.new[line]: hunk.old[was] for line, was in _rewrapped(new, old)
            }
        return self._rewrapped[hunk]


class _Words:
    """The tokens of some lines in one row, without their brackets."""

    def __init__(self, lines: Iterable[Sequence[str]]) -> None:
        rows = [[token for token in line if token not in _BRACKETS] for line in lines]
        self.tokens = [token for row in rows for token in row]
        self.line_of = [line for line, row in enumerate(rows) for _ in row]
        self.breaks = {0, *accumulate(map(len, rows))}


def _rewrapped(new: _Words, old: _Words) -> Iterator[tuple[int, int]]:
    """Pairs of lines, from runs of equal tokens that start and end at line breaks on both sides."""
    for block in Indel.editops(new.tokens, old.tokens).as_matching_blocks():
        shift = block.b - block.a
        breaks = range(block.a, block.a + block.size + 1)
        shared = [at for at in breaks if at in new.breaks and at + shift in old.breaks]
        for start, end in pairwise(shared):
            # One line for one line was not wrapped, so its brackets may matter.
            spans = (new.line_of[start:end], old.line_of[start + shift : end + shift])
            if any(lines[0] != lines[-1] for lines in spans):
                yield from dict(zip(*map(reversed, spans), strict=True)).items()
