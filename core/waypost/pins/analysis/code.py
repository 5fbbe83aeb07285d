"""One text, and what capturing and relocating need to know of it, each worked out once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple
from zlib import crc32

from waypost.pins.analysis import bindings
from waypost.pins.analysis.features import MARK, Features, features_of, weight_of
from waypost.pins.analysis.normalize import (
    Checksum,
    NormalLine,
    NormalText,
    canonical_lines,
    checksum_of,
    digest_of,
    flatten,
    joined_tokens,
)
from waypost.pins.analysis.outline import Outline
from waypost.text.digests import blob_id
from waypost.text.languages import language_of
from waypost.text.source import SourceText
from waypost.text.symbols import Symbol, symbols_of
from waypost.text.tokens import TokenLine

NEIGHBOURS = 3  # lines with words in them, on each side of a pin
_NEIGHBOUR_REACH = 40
_SCOPE_DEPTH = 2
WORD = re.compile(r"\w").search
_HEADING_LINES = 30
# Renames are not followed in a longer function: listing its variables would slow every pin in it.
_LONGEST_SCOPE = 1_000


class Span(NamedTuple):
    """Lines counted from 0, both ends included."""

    first: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1

    @property
    def lines(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def cut(self) -> slice:
        return slice(self.first, self.last + 1)

    def shared(self, other: "Span") -> int:
        return max(0, min(self.last, other.last) - max(self.first, other.first) + 1)


def span_of(symbol: Symbol) -> Span:
    return Span(symbol.start - 1, symbol.end - 1)


class Code:
    def __init__(self, source: SourceText, *, is_prose: bool = False) -> None:
        self.source = source
        self.path = source.path
        self.is_prose = is_prose
        self._variables: dict[int, list[str]] = {}

    @cached_property
    def prose(self) -> "Code":
        """The text as plain words, for a pin on nothing but comments."""
        return self if self.is_prose else Code(self.source, is_prose=True)

    @cached_property
    def blob(self) -> str:
        return blob_id(self.source.text)

    @cached_property
    def tokens(self) -> list[TokenLine]:
        if self.is_prose:
            return [tuple(re.findall(r"\w+", line)) for line in self.source.lines]
        return self.source.tokens

    @cached_property
    def canonical(self) -> list[NormalLine]:
        if self.is_prose:
            return [NormalLine("", tokens) for tokens in self.tokens]
        return canonical_lines(self.source)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.source)

    @cached_property
    def symbols(self) -> list[Symbol]:
        return symbols_of(self.source)

    @cached_property
    def definitions(self) -> dict[int, list[int]]:
        """The headings of definitions, by the hash of their names."""
        found: dict[int, list[int]] = {}
        for line in range(len(self.tokens)):
            if name := self.outline.name_at(line):
                found.setdefault(_name_hash(name), []).append(line)
        return found

    @cached_property
    def features(self) -> list[Features]:
        """The features of each line's code, or of its comment where it has no code."""
        lines = zip(self.tokens, self.source.lines, strict=True)
        return [features_of(" ".join(tokens) or line.strip()) for tokens, line in lines]

    @cached_property
    def feature_counts(self) -> Counter[int]:
        return Counter(chain.from_iterable(self.features))

    @cached_property
    def weights(self) -> dict[int, int]:
        return {feature: weight_of(len(lines) - 1) for feature, lines in self.lines_with.items()}

    @cached_property
    def lines_with(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = defaultdict(list)
        for at, features in enumerate(self.features):
            for feature in features:
                found[feature].append(at)
        return found

    @cached_property
    def features_by_mark(self) -> dict[int, list[int]]:
        by_mark: dict[int, list[int]] = {}
        for feature in self.lines_with:
            by_mark.setdefault(feature & MARK, []).append(feature)
        return by_mark

    def code_lines(self, span: Span) -> list[int]:
        return [line for line in span.lines if self.tokens[line]]

    def comment_lines(self, span: Span) -> list[int]:
        return [line for line in span.lines if not self.tokens[line]]

    def above(self, span: Span) -> list[int]:
        return self._worded(range(span.first - 1, max(-1, span.first - _NEIGHBOUR_REACH), -1))

    def below(self, span: Span) -> list[int]:
        return self._worded(range(span.last + 1, len(self.tokens))[:_NEIGHBOUR_REACH])

    def scope_lines(self, span: Span) -> list[int]:
        return self.outline.definitions_around(self.heading(span))[:_SCOPE_DEPTH]

    def trimmed(self, span: Span) -> Span | None:
        """The span without the blank lines and comments at its ends."""
        lines = self.code_lines(Span(max(0, span.first), min(span.last, len(self.tokens) - 1)))
        return Span(lines[0], lines[-1]) if lines else None

    def heading(self, span: Span) -> int:
        return self.outline.past_decorators(span.first, span.last)

    def block(self, heading: int) -> Span:
        return Span(heading, self.outline.last[heading])

    def is_block(self, span: Span) -> bool:
        heading = self.heading(span)
        return heading < span.last == self.outline.last[heading]

    def is_fragment(self, span: Span) -> bool:
        ends = (*self.tokens[span.first - 1 : span.first], self.tokens[span.last])
        return any(tokens[-1:] in (("(",), ("[",), (",",)) for tokens in ends)

    def headings(self, span: Span) -> list[int]:
        """The definition that the span is, if it is one, and those around it."""
        heading = self.heading(span)
        own = [heading] if self.outline.name_at(heading) and self.is_block(span) else []
        return own + self.outline.definitions_around(heading)

    def name(self, span: Span) -> int:
        """A hash of the name of the definition that the span is, or is in."""
        headings = self.headings(span)
        return _name_hash(self.outline.name_at(headings[0])) if headings else 0

    def variables(self, span: Span) -> list[str]:
        """The parameters and locals of the function that the span is, or is in; else its own."""
        functions = (line for line in self.headings(span) if self._is_function(line))
        function = next(functions, None)
        return self._declared(span, False) if function is None else self._variables_of(function)

    def checksum(self, span: Span) -> Checksum:
        return checksum_of(self.canonical[span.cut])

    def copies(self, wanted: Checksum) -> Iterator[Span]:
        for first, last in self._spelled.find(wanted):
            # A closing line may hold nothing but what a formatter added.
            while self._only_closes(last + 1):
                last += 1
            yield Span(first, last)

    def substance(self, span: Span, *, is_symbol: bool) -> bytes:
        """A digest that neither reformatting nor a rename changes."""
        heading, headings = self.heading(span), self.headings(span)
        if self.is_prose:
            return self.checksum(span).digest
        if is_symbol and heading not in headings:
            headings.insert(0, heading)
        functions = [line for line in headings if self._is_function(line)]
        own = [
            name
            for line in headings
            if line in functions
            or bindings.is_type(self.tokens[line])
            or (is_symbol and line == heading)
            for name in bindings.own_names(self.tokens[line])
        ]
        declared = self._variables_of(functions[0]) if functions else self._declared(span, False)
        numbers = {name: at for at, name in enumerate(declared)}
        numbers |= {name: -1 - at for at, name in enumerate(own)}
        decorators = flatten(self.canonical[span.first : heading])
        rest = flatten(self.canonical[heading : span.last + 1])
        rest = bindings.without_names(rest, numbers, is_function=heading in functions)
        return digest_of(joined_tokens(decorators + rest))

    @cached_property
    def _spelled(self) -> NormalText:
        return NormalText(self.canonical)

    def _is_function(self, heading: int) -> bool:
        lines = self.canonical[
            heading : min(self.outline.last[heading], heading + _HEADING_LINES) + 1
        ]
        return bindings.is_function(lines, language_of(self.path).grammar)

    def _variables_of(self, function: int) -> list[str]:
        if function not in self._variables:
            self._variables[function] = self._declared(self.block(function), True)
        return self._variables[function]

    def _declared(self, scope: Span, is_function: bool) -> list[str]:
        lines = self.canonical[scope.cut] if scope.size <= _LONGEST_SCOPE else []
        return bindings.declared_names(
            lines, language_of(self.path).grammar, is_function=is_function
        )

    def _worded(self, lines: range) -> list[int]:
        worded = (line for line in lines if WORD(self.source.lines[line]))
        return list(islice(worded, NEIGHBOURS))

    def _only_closes(self, line: int) -> bool:
        closes = line < len(self.tokens) and self.tokens[line][:1] == (")",)
        return closes and not self.canonical[line].tokens


def _name_hash(name: str | None) -> int:
    return crc32(name.encode(errors="replace")) % 0xFFFF + 1 if name else 0
