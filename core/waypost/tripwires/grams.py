"""Hashes of short runs of tokens. Cards store them, so golden vectors freeze this module.

A shape gram ignores layout, brackets and the names of variables. An exact gram ignores layout only.
"""

import re
from collections.abc import Callable, Iterable
from zlib import crc32

from waypost.repo.tokens import TokenLine

KEYWORDS = frozenset(
    """and as async await bool break case catch char class const continue def default defer do elif
    else end enum except export false finally fn for from func function if impl import in int is let
    match mut new nil not null of or pass private pub public raise range return self static string
    struct switch this throw true try type undefined use var void while with yield
    None True False NULL""".split()  # noqa: SIM905
)
VARIABLE = "_"

# Formatters add and remove these.
_SEPARATORS = frozenset(",;\\")
_GROUPING = frozenset("(){}") | _SEPARATORS
_REMEMBERED_LINES = 30_000

LineGrams = tuple[int, ...]


def is_name(token: str) -> bool:
    """Whether it tells one piece of code from another: a word or literal, but no keyword."""
    return token not in KEYWORDS and token != VARIABLE and (len(token) > 1 or token.isalnum())


def _shape(line: TokenLine) -> TokenLine:
    padded = ("", "", *line, "", "")
    return tuple(
        VARIABLE if _is_variable(padded, at) else _without_holes(token)
        for at, token in enumerate(line, start=2)
        if token not in _GROUPING
    )


def _without_holes(token: str) -> str:
    """A string without the variables that it interpolates."""
    if token[0] != '"' or ("{" not in token and "$" not in token):
        return token
    return re.sub(r"(?<=[{$])[a-z_]\w*", VARIABLE, token)


def _is_variable(line: TokenLine, at: int) -> bool:
    """A lower-case word that is neither a member, a namespace nor called."""
    first = line[at][0]
    return (
        (first.islower() or first == "_")
        and line[at] not in KEYWORDS
        and line[at - 1] != "."
        and line[at - 2 : at] not in (("-", ">"), (":", ":"))
        and line[at + 1] != "("
        and line[at + 1 : at + 3] not in ((":", ":"), ("!", "("))
    )


def _exact(line: TokenLine) -> TokenLine:
    return tuple(token for token in line if token not in _SEPARATORS)


class Grams:
    """One way to cut code into grams. It remembers lines, so an edit costs only its own."""

    def __init__(self, mark: str, size: int, words: Callable[[TokenLine], TokenLine]) -> None:
        self.mark = mark
        self.size = size
        self.words = words
        self._memo: dict[tuple[TokenLine, TokenLine], tuple[LineGrams, TokenLine]] = {}

    def by_line(self, lines: Iterable[TokenLine]) -> list[LineGrams]:
        """The grams that end on each line."""
        memo, result = self._memo, []
        tail: TokenLine = ()
        for line in lines:
            known = memo.get((tail, line))
            if known is None:
                known = memo[tail, line] = self._cut(tail + self.words(line))
            grams, tail = known
            result.append(grams)
        if len(memo) > _REMEMBERED_LINES:
            self._memo = {}
        return result

    def of(self, lines: Iterable[TokenLine]) -> set[int]:
        return set().union(*self.by_line(lines))

    def _cut(self, words: TokenLine) -> tuple[LineGrams, TokenLine]:
        runs = map(" ".join, zip(*[words[at:] for at in range(self.size)], strict=False))
        grams = tuple([crc32(run.encode("utf-8", "replace")) for run in runs])
        return grams, words[1 - self.size :]


SHAPE = Grams("s", 5, _shape)
EXACT = Grams("x", 6, _exact)
