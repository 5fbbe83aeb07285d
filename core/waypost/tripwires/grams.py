"""Hashes of short runs of tokens. Cards store them, so golden vectors freeze this module.

A shape gram ignores layout, brackets and the names of variables. An exact gram ignores layout only.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from zlib import crc32

from waypost.text.tokens import TokenLine

KEYWORDS = frozenset(
    """and as async await bool break case catch char class const continue def default defer do elif
    else end enum except export false finally fn for from func function if impl import in int is let
    match mut new nil not null of or pass private pub public raise range return self static string
    struct switch this throw true try type undefined use var void while with yield
    None True False NULL""".split()  # noqa: SIM905
)
VARIABLE = "_"

_LOWER_CASE = frozenset("abcdefghijklmnopqrstuvwxyz_")
# Formatters add and remove these.
_SEPARATORS = frozenset(",;\\")
_GROUPING = frozenset("(){}") | _SEPARATORS
_REMEMBERED_LINES = 30_000

LineGrams = tuple[int, ...]


def is_name(token: str) -> bool:
    """Whether it tells one piece of code from another: a word or literal, but no keyword."""
    return token not in KEYWORDS and token != VARIABLE and (len(token) > 1 or token.isalnum())


def _shape(line: TokenLine) -> TokenLine:
    """A variable is a lower-case word that is neither a member, a namespace nor called."""
    padded = (*line, "", "")  # so that it can be indexed past either end
    words = []
    for at, token in enumerate(line):
        if token in _GROUPING:
            continue
        word = token
        if token[0] in _LOWER_CASE and token not in KEYWORDS:
            left, right = padded[at - 1], padded[at + 1]
            is_member = left == "." or padded[at - 2] + left in ("->", "::")
            if not (is_member or right == "(" or right + padded[at + 2] in ("::", "!(")):
                word = VARIABLE
        elif token[0] == '"' and ("{" in token or "$" in token):
            word = re.sub(r"(?<=[{$])[a-z_]\w*", VARIABLE, token)
        words.append(word)
    return tuple(words)


def _exact(line: TokenLine) -> TokenLine:
    return tuple([token for token in line if token not in _SEPARATORS])


class Grams:
    """One way to cut code into grams."""

    def __init__(self, mark: str, size: int, words: Callable[[TokenLine], TokenLine]) -> None:
        self.mark = mark
        self.size = size
        self.words = words
        self._memo: dict[tuple[TokenLine, TokenLine], tuple[LineGrams, TokenLine]] = {}

    def of(self, lines: Sequence[TokenLine]) -> set[int]:
        words = {line: self.words(line) for line in set(lines)}
        return set(self._hashes([*chain.from_iterable(map(words.__getitem__, lines))]))

    def by_line(self, lines: Iterable[TokenLine]) -> list[LineGrams]:
        """The grams that end on each line. Lines are remembered, so an edit costs only its own."""
        memo, result = self._memo, []
        tail: TokenLine = ()
        for line in lines:
            known = memo.get((tail, line))
            if known is None:
                words = tail + self.words(line)
                known = memo[tail, line] = tuple(self._hashes(words)), words[1 - self.size :]
            grams, tail = known
            result.append(grams)
        if len(memo) > _REMEMBERED_LINES:
            self._memo = {}
        return result

    def _hashes(self, words: Sequence[str]) -> Iterator[int]:
        encoded = "\n".join(words).encode(errors="replace").split(b"\n")
        runs = zip(*[encoded[at:] for at in range(self.size)], strict=False)
        return map(crc32, map(b" ".join, runs))


SHAPE = Grams("s", 5, _shape)
EXACT = Grams("x", 6, _exact)
