"""What a pin remembers of its code: hashes of the lines and of what surrounds them."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple
from zlib import crc32

from waypost.pins.analysis.code import WORD, Code, Span
from waypost.pins.analysis.features import Bag, bag_of
from waypost.pins.analysis.normalize import Checksum
from waypost.pins.analysis.outline import indent_of
from waypost.pins.anchor.keywords import longest_words
from waypost.text.symbols import named

# What an anchor has room for. The body takes the features that the other bags leave.
_FEATURES, _LINE_FEATURES, _NEIGHBOUR_FEATURES = 164, 16, 24
_HEADING_KEYWORDS, _OTHER_KEYWORDS = 2, 8


class Bags(NamedTuple):
    body: Bag
    comments: Bag
    head: Bag  # its first line
    above: Bag
    below: Bag
    scope: Bag  # the headings of the definitions around it


class Shape(NamedTuple):
    is_prose: bool  # it has no code, only comments
    is_block: bool
    is_decorated: bool
    is_fragment: bool  # it starts or ends inside a bracketed list
    has_twin: bool  # the same code stood elsewhere in its file
    has_whole_name: bool  # the place names its symbol in full, so `A.run` is not its `run`


class Indentation(NamedTuple):
    """How the first line stands under the line of code before it."""

    before: int
    steps: int
    indent: int


class Signature(NamedTuple):
    span: Span  # as captured
    lead: int  # from each end to the core, past blank lines and comments
    trail: int
    shape: Shape
    name: int  # of the definition that it is, or is in; 0 for none
    checksum: Checksum
    substance: bytes
    indentation: Indentation
    bags: Bags
    keywords: tuple[int, ...]

    @property
    def core(self) -> Span:
        return Span(self.span.first + self.lead, self.span.last - self.trail)


def signature_of(
    code: Code, span: Span, symbol: str | None = None, *, whole: bool = False
) -> Signature:
    """A `whole` signature keeps every feature, so it is sharper but fits no anchor."""
    code, core = _core(code, span)
    checksum = code.checksum(core)
    return Signature(
        span=span,
        lead=core.first - span.first,
        trail=span.last - core.last,
        shape=Shape(
            is_prose=code.is_prose,
            is_block=code.is_block(core),
            is_decorated=code.heading(core) > core.first,
            is_fragment=code.is_fragment(core),
            has_twin=len(list(islice(code.copies(checksum), 2))) > 1,
            has_whole_name=bool(symbol and named(code.symbols, symbol, whole=True)),
        ),
        name=code.name(core),
        checksum=checksum,
        substance=code.substance(core, is_symbol=symbol is not None),
        indentation=indentation_of(code, core),
        bags=_bags(code, core, whole),
        keywords=_keywords(code, core),
    )


def _core(code: Code, span: Span) -> tuple[Code, Span]:
    """The part of a span that identifies it: its code, else its comments, else the nearest line
    with words, as braces are all alike.
    """
    if not any(map(WORD, code.source.lines[span.cut])):
        above, below = code.above(span), code.below(span)
        for nearest in (above + below if code.trimmed(span) else below + above)[:1]:
            span = Span(nearest, nearest)
    if not any(WORD(token) for line in code.tokens[span.cut] for token in line):
        code = code.prose
    return code, code.trimmed(span) or span


def indentation_of(code: Code, span: Span) -> Indentation:
    before = next((line for line in code.above(span) if code.tokens[line]), None)
    digest = b"" if before is None else code.checksum(Span(before, before)).digest
    steps = crc32(code.canonical[span.first].joint.replace(",", "").encode())
    indent = indent_of(code.source.lines[span.first])
    return Indentation(int.from_bytes(digest[:2]), steps & 0xFF, indent & 0xFF)


def _bags(code: Code, span: Span, whole: bool) -> Bags:
    def bag(lines: Iterable[int], room: int) -> Bag:
        features = [code.features[line] for line in lines]
        return bag_of(features, code.feature_counts, None if whole else room)

    others = (
        bag(code.comment_lines(span), _LINE_FEATURES),
        bag([code.heading(span)], _LINE_FEATURES),
        bag(code.above(span), _NEIGHBOUR_FEATURES),
        bag(code.below(span), _NEIGHBOUR_FEATURES),
        bag(code.scope_lines(span), _LINE_FEATURES),
    )
    room = _FEATURES - sum(len(other.weights) for other in others)
    return Bags(bag(code.code_lines(span), room), *others)


def _keywords(code: Code, span: Span) -> tuple[int, ...]:
    def text(lines: Iterable[int]) -> str:
        return "\n".join(code.source.lines[line] for line in lines)

    heading = longest_words([text(code.headings(span)[:1])], _HEADING_KEYWORDS)
    texts = (code.code_lines(span), code.comment_lines(span), code.above(span) + code.below(span))
    return tuple(dict.fromkeys(heading + longest_words(map(text, texts), _OTHER_KEYWORDS)))
