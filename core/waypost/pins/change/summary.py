"""Sums up how some code differs from what it was. Pure: no file, git or clock."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from waypost import limits
from waypost.pins.analysis import bindings
from waypost.pins.analysis.code import Code, Span
from waypost.pins.change.syntax import Atom, Role, pieces_of
from waypost.privacy.display import one_line
from waypost.text.languages import language_of
from waypost.text.line_diff import common_runs
from waypost.text.tokens import token_set
from waypost.text.words import words
from waypost.values.pin import UNCOMPARED, CodeChange, LineEdit, hashed

_PUNCTUATION = token_set(". , : ; ( ) [ ] { } ->")
# With numbers, these decide what a line does without changing what it mentions.
_OPERATORS = token_set("== != === !== < > <= >= && || ?? and or not ! + - / % is in += -=")
_CONSTANTS = token_set("true false True False")
_DECIDING = _OPERATORS | _CONSTANTS | {"not in", "is not"}
_KEYWORDS = token_set(
    "if else elif for range while return func def function fn const let var self this cls nil "
    "null None err error try except catch raise throw defer go with string int len not"
)
# Names and prose of every kind share these stems, so a record that has one names nothing by it.
_VAGUE = token_set("error use get set add make new run")
# Code is rewritten once this share of a body of the usual number of pieces is gone. A long body
# must lose more, since a record is about less of it. On the staleness cases a point less catches
# about 2% more of the outdated records, and of those that hold.
_REWRITTEN, _USUAL_BODY, _SHORT_BODY, _GROWTH = 0.126, 100, 40, 0.25
# A line that has lost this share of its pieces is another line.
_LINE_REPLACED = 0.6
# A word is altered once this share of its uses are. Most words of a function are all over it.
_USES_ALTERED = 0.5
_QUOTED_CHARS, _LEAD_IN_CHARS = 60, 20
_MOST_EDITS = 30
# Comparing a longer pin would hold up every save of its file.
_MOST_LINES, _MOST_CHARS = 3_000, 150_000


class Excerpt:
    """Some lines of a text."""

    def __init__(self, code: Code, span: Span) -> None:
        self.code = code
        self.span = span

    @property
    def is_too_long(self) -> bool:
        lengths = list(map(len, self.code.source.lines[self.span.cut]))
        has_long_line = max(lengths, default=0) > limits.PINNED_LINE_CHARS
        return has_long_line or len(lengths) > _MOST_LINES or sum(lengths) > _MOST_CHARS

    @cached_property
    def pieces(self) -> list[Atom]:
        return pieces_of(self.code, self.span)

    def texts(self, role: Role) -> list[str]:
        return [piece.text for piece in self.pieces if piece.role == role]

    def calls(self, name: Atom) -> bool:
        return (name.text, "(") in pairwise(self.code.tokens[name.line])

    def shown(self, line: int) -> str:
        return self.code.source.safe_lines[line].strip()


class _Gap(NamedTuple):
    """What differs between two runs of pieces that were kept."""

    removed: Sequence[Atom]
    added: Sequence[Atom]
    # The kept pieces on either side, each as it was and as it is.
    before: tuple[Atom, Atom] | None
    after: tuple[Atom, Atom] | None
    subject: Atom | None  # the kept piece before it, or before its `=`


def change_between(old: Excerpt, new: Excerpt) -> CodeChange | None:
    """None if they differ only in what a formatter rewrites."""
    if old.is_too_long or new.is_too_long:
        return UNCOMPARED
    comparison = _Comparison(old, new)
    if comparison.gaps:
        return comparison.change()
    if old.texts(Role.TYPE) != new.texts(Role.TYPE):
        return CodeChange(False, (LineEdit("only its type annotations differ"),))
    if _shape(old) != _shape(new):
        return CodeChange(True, (LineEdit("the same code is nested or grouped differently"),))
    return CodeChange(False, (LineEdit("only names differ"),)) if comparison.renames else None


def _shape(excerpt: Excerpt) -> list[str]:
    return [
        p.text if p.role == Role.SHAPE or p.text in _PUNCTUATION else "?" for p in excerpt.pieces
    ]


class _Comparison:
    def __init__(self, old: Excerpt, new: Excerpt) -> None:
        self._old, self._new = old, new
        then, now = _significant(old), _significant(new)
        self.renames = _renames(old, then, now)
        now = [piece._replace(text=self.renames.get(piece.text, piece.text)) for piece in now]
        self._then, self._now = then, now
        self.gaps = list(_gaps(then, now))
        self._lines, self._new_lines = _by_line(then), _by_line(now)

    def change(self) -> CodeChange:
        removed = [piece for gap in self.gaps for piece in gap.removed]
        successors = self._successors()
        altered = self._altered_words(Counter(piece.line for piece in removed))
        lines = sorted(successors, key=lambda line: (line not in altered, line))
        edits = [
            LineEdit(self._described(line, successors[line]), hashed(altered.get(line, ())))
            for line in lines[:_MOST_EDITS]
        ]
        old_lines = set(self._lines.values())
        added = [line for line, texts in self._new_lines.items() if texts not in old_lines]
        if more := [line for line in added if line not in successors.values()]:
            edits.append(LineEdit(f"{_quoted(self._new.shown(more[0]))} was added"))
        edits = edits or [LineEdit("a line was repeated")]
        return CodeChange(self._is_rewritten(removed), tuple(edits))

    @cached_property
    def _heading(self) -> int | None:
        """A function's first line. Its parameters change more often than what it does."""
        code, span = self._old.code, self._old.span
        heading = code.heading(span)
        return heading if code.is_block(span) and code.outline.name_at(heading) else None

    def _is_rewritten(self, removed: list[Atom]) -> bool:
        body = sum(piece.line != self._heading for piece in self._then)
        share = sum(piece.line != self._heading for piece in removed) / (body or 1)
        return bool(share >= _REWRITTEN * (max(body, _SHORT_BODY) / _USUAL_BODY) ** _GROWTH)

    def _successors(self) -> dict[int, int | None]:
        """Each old line that differs, with the new line that took its place."""
        found: dict[int, int | None] = {}
        for gap in self.gaps:
            lines = {piece.line for piece in gap.removed}
            new_lines = {piece.line for piece in gap.added}
            for then, now in filter(None, (gap.before, gap.after)):
                if then.line in lines or now.line in new_lines:
                    found[then.line] = now.line
            first_new = gap.added[0].line if gap.added else None
            for line in sorted(lines):
                found.setdefault(line, first_new if line == min(lines) else None)
        kept = set(self._new_lines.values())
        differing = {line: to for line, to in found.items() if self._lines[line] not in kept}
        return differing or {piece.line: None for gap in self.gaps for piece in gap.removed[:1]}

    def _altered_words(self, losses: Counter[int]) -> dict[int, set[str]]:
        """For each old line, its words that are gone, or now take part in something else."""
        in_line = {line: set(_words(texts)) for line, texts in self._lines.items()}
        touched: dict[int, set[str]] = defaultdict(set)
        for line, lost in losses.items():
            if lost >= _LINE_REPLACED * len(self._lines[line]):
                touched[line] |= in_line[line]
        for gap in self.gaps:
            for line, found in _touched_by(gap, in_line):
                touched[line] |= found
        uses = Counter(word for found in in_line.values() for word in found)
        hits = Counter(word for found in touched.values() for word in found)
        altered = {word for word, count in hits.items() if count >= _USES_ALTERED * uses[word]}
        before, after = (Counter(_words(p.text for p in side)) for side in (self._then, self._now))
        altered |= {w for w, lost in (before - after).items() if lost >= _USES_ALTERED * before[w]}
        named = defaultdict(set, {line: found & altered for line, found in touched.items()})
        for value in self._swapped_values():
            named[value.line].update(_words([value.text])[-1:])  # `api_key` is a key
        return {line: found for line, found in named.items() if found}

    def _swapped_values(self) -> Iterator[Atom]:
        """The values that a line which stays no longer uses, however many other lines still do.

        Each is a variable or its field, or any name whose place a call has taken.
        """
        variables = set(self._old.code.variables(self._old.span))
        for removed, added, before, after, _ in self.gaps:
            if not (0 < len(removed) <= 2 and all(piece.text.isidentifier() for piece in removed)):
                continue
            value = removed[-1]
            stays = any(kept and kept[0].line == value.line for kept in (before, after))
            if stays and value.line != self._heading and not self._old.calls(value):
                is_computed = len(removed) == 1 and any(map(self._new.calls, added))
                if is_computed or removed[0].text in variables:
                    yield value

    def _described(self, line: int, successor: int | None) -> str:
        then = self._old.shown(line)
        if successor is None:
            is_moved = self._lines[line] in self._new_lines.values()
            return f"{_quoted(then)} was {'moved' if is_moved else 'removed'}"
        now = self._new.shown(successor)
        if then == now:  # they differ in a secret, or in a string that goes on
            return f"{_quoted(then)} was edited"
        same = Prefix.similarity(then, now) if max(len(then), len(now)) > _QUOTED_CHARS else 0
        start = max(0, same - _LEAD_IN_CHARS)
        return f"{_quoted(then, start)} is now {_quoted(now, start)}"


def _touched_by(gap: _Gap, in_line: Mapping[int, set[str]]) -> Iterator[tuple[int, set[str]]]:
    """The words that a gap bears on, each with its old line.

    A constant or an operator bears on its whole line. Anything else bears on itself, and on the
    name just before it, as an argument does on its keyword or its call.
    """
    added = set(_words(piece.text for piece in gap.added))
    for piece in gap.removed:
        yield (
            piece.line,
            in_line[piece.line] if _decides(piece) else set(_words([piece.text])) - added,
        )
    if gap.removed and gap.subject and gap.subject.line == gap.removed[0].line:
        yield gap.subject.line, set(_words([gap.subject.text]))
    for then, now in filter(None, (gap.before, gap.after)):
        inserted = [piece for piece in gap.added if piece.line == now.line]
        if any(map(_decides, inserted)):
            yield then.line, in_line[then.line].union(_words(piece.text for piece in inserted))


def _significant(excerpt: Excerpt) -> list[Atom]:
    return [p for p in excerpt.pieces if p.role == Role.CODE and p.text not in _PUNCTUATION]


def _gaps(then: Sequence[Atom], now: Sequence[Atom]) -> Iterator[_Gap]:
    kept = common_runs([piece.text for piece in then], [piece.text for piece in now])
    for (a, b, size), (next_a, next_b, next_size) in pairwise(
        [(0, 0, 0), *kept, (len(then), len(now), 0)]
    ):
        a, b = a + size, b + size
        if a < next_a or b < next_b:
            before = (then[a - 1], now[b - 1]) if size else None
            after = (then[next_a], now[next_b]) if next_size else None
            subject = then[a - 1 - (a > 1 and then[a - 1].text == "=")] if size else None
            yield _Gap(then[a:next_a], now[b:next_b], before, after, subject)


def _renames(old: Excerpt, then: Sequence[Atom], now: Sequence[Atom]) -> dict[str, str]:
    """For each new name that took the place of one that the code declares, the old name."""
    code, span = old.code, old.span
    grammar = language_of(code.path).grammar
    declared = bindings.declared_names(code.canonical[span.cut], grammar, is_function=True)
    declared += bindings.own_names(code.tokens[code.heading(span)]) if code.is_block(span) else []
    gone = set(declared).difference(piece.text for piece in now)
    known = {piece.text for piece in then}
    return {
        new.text: was.text
        for gap in (_gaps(then, now) if gone else ())
        if len(gap.removed) == len(gap.added)
        for was, new in zip(gap.removed, gap.added, strict=True)
        if was.text in gone and new.text not in known and new.text.isidentifier()
    }


def _by_line(pieces: Iterable[Atom]) -> dict[int, tuple[str, ...]]:
    lines = defaultdict(list)
    for piece in pieces:
        lines[piece.line].append(piece.text)
    return {line: tuple(texts) for line, texts in lines.items()}


def _decides(piece: Atom) -> bool:
    return piece.text in _DECIDING or piece.text[0].isdigit()


def _words(texts: Iterable[str]) -> list[str]:
    found = words(" ".join(text for text in texts if text not in _KEYWORDS))
    return [word for word in found if word not in _VAGUE]


def _quoted(line: str, start: int = 0) -> str:
    text = ("…" if start else "") + line[start:]
    return f"`{one_line(text, _QUOTED_CHARS)}`"
