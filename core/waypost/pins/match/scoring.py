"""How likely it is that some lines are a pin's code: a weighted sum of plain observations."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from itertools import chain
from math import log
from operator import mul
from posixpath import basename
from typing import NamedTuple

from waypost.pins.analysis.code import Code, Span
from waypost.pins.anchor.signature import Signature
from waypost.pins.match.candidates import Matches
from waypost.text.line_diff import line_map
from waypost.text.tokens import TokenLine
from waypost.values.pin import Place

_COMPARED_CHARS = 3_000
_DISTINCTIVE_LINES = 3


class Diffs:
    """Line maps between texts, each made once."""

    def __init__(self) -> None:
        self._maps: dict[tuple[str, str], dict[int, int]] = {}

    def sources(self, old: Code, new: Code) -> dict[int, int]:
        """For each line of the new text that a diff keeps, its line in the old."""
        if (old.blob, new.blob) not in self._maps:
            self._maps[old.blob, new.blob] = line_map(_keys(new, blank=1), _keys(old, blank=2))
        return self._maps[old.blob, new.blob]


class PinHistory:
    """What git adds to a signature: the pinned file in full, and other files as they were.

    `span` is the pin's code in `pinned`. `others` holds files as they were before it left.
    """

    def __init__(self, pinned: Code, span: Span, others: Mapping[str, Code], diffs: Diffs) -> None:
        self.pinned = pinned
        self.span = span
        self.others = others
        self._diffs = diffs

    @cached_property
    def _pinned_lines(self) -> set[TokenLine]:
        return set(self.pinned.tokens[self.span.cut]) - {()}

    def surviving_spans(self, code: Code) -> list[Span]:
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
        groups = [lines, alike] if len(alike) >= _DISTINCTIVE_LINES else [lines]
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


_FULL_SIZE = 400  # the weight of a body past which being longer proves no more


class Target(NamedTuple):
    """A pin's code, and everything that is known of it."""

    place: Place
    signature: Signature
    pinned_file: Code | None  # the pin's own file today
    past: PinHistory | None = None


class Evidence(NamedTuple):
    """What was observed about one candidate. Each observation runs from 0 to 1."""

    prior: float
    copy: float  # the same code, which had no twin
    body: float  # how alike the code is
    long_body: float  # the same, counted for more the longer it is
    size: float
    own: float  # how much of what only the pinned code had
    comments: float
    commented: float
    head: float
    above: float
    below: float
    definition: float  # a whole definition, as the pin was
    neighbours_of_definition: float  # a definition changes neighbours more easily than a line
    scope: float
    name: float  # the same name, or inside a definition of the same name
    name_elsewhere: float  # another definition here has the pin's name
    name_in_pinned_file: float  # another file, though the pin's name is still in its own
    same_file: float
    file_name: float  # another file of the same name
    # Known only with history.
    letters: float = 0
    new_name: float = 0
    new_file: float = 0
    taken: float = 0
    existed: float = 0


# Fitted by benchmarks/pin_weights.py, which also scores each repository on the others' weights.
WEIGHTS = {
    # With history, and from the anchor alone.
    "prior": (-12.1, -10.9),
    "copy": (1.1, 1.0),
    "body": (2.6, 4.2),
    "long_body": (4.6, 4.3),
    "size": (-2.5, -2.2),
    "own": (4.0, 4.3),
    "comments": (4.6, 3.4),
    "commented": (-1.0, -0.4),
    "head": (1.5, 0.7),
    "above": (3.0, 3.3),
    "below": (0.9, 1.5),
    "definition": (1.5, 1.7),
    "neighbours_of_definition": (-2.2, -3.0),
    "scope": (1.3, 0.9),
    "name": (2.6, 1.6),
    "name_elsewhere": (-1.8, -2.1),
    "name_in_pinned_file": (-2.3, -4.7),
    "same_file": (2.9, 2.7),
    "file_name": (1.3, 1.6),
    "letters": (2.1, 0),
    "new_name": (1.2, 0),
    "new_file": (1.5, 0),
    "taken": (-3.1, 0),
    "existed": (-9.0, 0),
}
_WITH_HISTORY, _FROM_ANCHOR = zip(*(WEIGHTS[name] for name in Evidence._fields), strict=True)


def score(evidence: Evidence, target: Target) -> float:
    """The log of the odds that this is the code, against its being gone."""
    return float(sum(map(mul, evidence, _WITH_HISTORY if target.past else _FROM_ANCHOR)))


def observe(target: Target, matches: Matches, span: Span) -> Evidence:
    place, signature, pinned_file, past = target
    code = matches.code
    lines, heading, name = code.code_lines(span), code.heading(span), code.name(span)
    is_same_file, is_copy = code.path == place.path, span in matches.copies
    body = 1 if is_copy else matches.body.likeness(lines)
    size = min(1, log(1 + matches.body.total) / log(_FULL_SIZE))
    above = matches.above.likeness(code.above(span))
    below = matches.below.likeness(code.below(span))
    is_definition = signature.shape.is_block and code.outline.name_at(heading) is not None
    evidence = Evidence(
        prior=1,
        copy=is_copy and not signature.shape.has_twin,
        body=body,
        long_body=body * size,
        size=size,
        own=matches.body.own(lines),
        comments=matches.comments.recall(code.comment_lines(span)),
        commented=matches.comments.total > 0,
        head=matches.head.likeness([heading]),
        above=above,
        below=below,
        definition=is_definition,
        neighbours_of_definition=is_definition * (above + below) / 2,
        scope=matches.scope.likeness(code.scope_lines(span)),
        name=name == signature.name,
        name_elsewhere=name != signature.name and signature.name in code.definitions,
        name_in_pinned_file=not is_same_file
        and pinned_file is not None
        and signature.name in pinned_file.definitions,
        same_file=is_same_file,
        file_name=not is_same_file and basename(code.path) == basename(place.path),
    )
    if past is None:
        return evidence
    return evidence._replace(
        letters=past.letters(code, span),
        new_name=name != signature.name and not past.knew(name, code.path),
        new_file=not is_same_file and code.path not in past.others,
        taken=past.taken(code, span),
        existed=0 if is_same_file else past.existed(code, span),
    )
