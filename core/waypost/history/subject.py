"""The lines that were asked about, as other people's text may refer to them."""

from collections import Counter
from functools import cached_property
from math import log

from waypost.text.source import SourceText
from waypost.text.words import words

# More lines than these are about too many things for their words to tell.
_MOST_LINES = 40
# How common a word is in the file is judged from this many lines on either side.
_CONTEXT_LINES = 1_000


class Subject:
    def __init__(self, source: SourceText, lines: range) -> None:
        """`lines` count from 0."""
        self.path = source.path
        self._source = source
        self._lines = lines

    @cached_property
    def words(self) -> dict[str, float]:
        """Each word on the lines, with its rarity in the file: from 1 for once, down to 0."""
        lines, asked = self._source.lines, self._lines
        if len(asked) > _MOST_LINES:
            return {}
        around = lines[max(asked.start - _CONTEXT_LINES, 0) : asked.stop + _CONTEXT_LINES]
        counts = Counter(word for line in around for word in set(words(line)))
        found = words("\n".join(lines[asked.start : asked.stop]))
        scale = log(len(around) + 2)
        return {w: 1 - log(counts[w] or 1) / scale for w in found if len(w) > 1 or not w.isascii()}

    def has_line(self, line: str, above: str) -> bool:
        """Whether a reviewed line is one of these. If it recurs, the line above it must match."""
        at = self._numbers.get(squeezed(line), [])
        if len(at) > 1:
            at = [
                n for n in at if n and squeezed(self._source.safe_lines[n - 1]) == squeezed(above)
            ]
        return len(at) == 1 and at[0] in self._lines

    @cached_property
    def _numbers(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, line in enumerate(self._source.safe_lines):
            if any(map(str.isalnum, line)):
                numbers.setdefault(squeezed(line), []).append(number)
        return numbers


def squeezed(line: str) -> str:
    return "".join(line.split())
