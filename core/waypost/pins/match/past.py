"""What git adds to a trace: the pinned file in full, and the other files as they were."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from itertools import chain

from waypost.pins.analysis.code import Code, Span
from waypost.pins.match.line_diff import line_map
from waypost.repo.text.tokens import TokenLine

_COMPARED_CHARS = 3_000
_TELLING_LINES = 3


class Diffs:
    """Line maps between texts, each made once."""

    def __init__(self) -> None:
        self._maps: dict[tuple[str, str], dict[int, int]] = {}

    def sources(self, old: Code, new: Code) -> dict[int, int]:
        """For each line of the new text that a diff keeps, its line in the old."""
        if (old.blob, new.blob) not in self._maps:
            self._maps[old.blob, new.blob] = line_map(_keys(new, blank=1), _keys(old, blank=2))
        return self._maps[old.blob, new.blob]


class Past:
    """`span` is the pin's code in `pinned`. `others` holds files as they were before it left."""

    def __init__(self, pinned: Code, span: Span, others: Mapping[str, Code], diffs: Diffs) -> None:
        self.pinned = pinned
        self.span = span
        self.others = others
        self._diffs = diffs

    @cached_property
    def _pinned_lines(self) -> set[TokenLine]:
        return set(self.pinned.tokens[self.span.cut]) - {()}

    def kept(self, code: Code) -> list[Span]:
        """Where a diff leaves the pinned lines, unless it scatters them."""
        first, last = self.span
        sources = self._diffs.sources(self.pinned, code).items()
        lines = [new for new, old in sources if first <= old <= last and code.features[new]]
        is_close = lines and lines[-1] - lines[0] < 3 * self.span.size + 10
        return [Span(lines[0], lines[-1])] if is_close else []

    def taken(self, code: Code, span: Span) -> float:
        """The share of these lines that were other lines of the pinned file."""
        sources = self._diffs.sources(self.pinned, code)
        lines = _worded(code, span)
        return sum(at in sources and sources[at] not in self.span.lines for at in lines) / len(
            lines
        )

    def existed(self, code: Code, span: Span) -> float:
        """The share of these lines that another file had before the pinned code left its own.

        A lookalike may have grown since, so the lines that make it one are also counted alone.
        """
        if code.path not in self.others:
            return 0
        sources = self._diffs.sources(self.others[code.path], code)
        lines = _worded(code, span)
        alike = [line for line in lines if code.tokens[line] in self._pinned_lines]
        groups = [lines, alike] if len(alike) >= _TELLING_LINES else [lines]
        return max(sum(line in sources for line in group) / len(group) for group in groups)

    def knew(self, name: int, path: str) -> bool:
        files = (self.pinned, self.others.get(path))
        return any(file is not None and name in file.definitions for file in files)

    def letters(self, code: Code, span: Span) -> float:
        """How alike the two are, letter by letter."""
        from rapidfuzz.distance import Indel

        old, new = (
            "".join(chain.from_iterable(text.tokens[lines.cut]))[:_COMPARED_CHARS]
            for text, lines in ((self.pinned, self.span), (code, span))
        )
        return Indel.normalized_similarity(old, new)


def _keys(code: Code, blank: int) -> list[Hashable]:
    """Blank lines match nothing: they would hold unrelated code together."""
    lines = zip(code.source.tokens, code.source.lines, strict=True)
    return [tokens or line.strip() or (blank,) for tokens, line in lines]


def _worded(code: Code, span: Span) -> list[int]:
    return [line for line in span.lines if code.features[line]] or [span.first]
