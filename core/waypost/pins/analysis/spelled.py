"""A file's canonical code as one string, in which a pin's code is found by length and digest."""

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from waypost.pins.analysis.normalize import Line, flatten, spell

# Only a long pin in a file of near-identical lines comes close. It is 40 ms of hashing.
_MOST_HASHED_CHARS = 20_000_000
_LONGEST_FRAGMENT_SEARCH = 5_000
_OPENING_CHARS = 8


class Spelling(NamedTuple):
    """Enough to know the same code again, however it is laid out."""

    length: int
    opening: int  # one byte from its first characters, which rules out most lines at no cost
    digest: bytes


def digest_of(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=6).digest()


def spelling_of(lines: Sequence[Line]) -> Spelling:
    text = spell(flatten(lines))
    return Spelling(len(text), _opening(text, 0), digest_of(text))


def holds_fragment(lines: Sequence[Line], wanted: Spelling) -> bool:
    """Whether the code is here as whole items of a list, on lines shared with other items."""
    text = spell(flatten(lines))[:_LONGEST_FRAGMENT_SEARCH]
    for start in (0, *(mark.end() for mark in re.finditer(r"\0[(\[{,]", text))):
        end = start + wanted.length
        is_whole = text[end + 1 : end + 2] in ",)]}" or text[end - 1 : end] in "([{"
        if is_whole and digest_of(text[start:end]) == wanted.digest:
            return True
    return False


class Spelled:
    def __init__(self, lines: Sequence[Line]) -> None:
        spellings = [spell((*joint, *tokens)) for joint, tokens in lines]
        self._text = "".join(spellings)
        self._starts: dict[int, int] = {}
        self._ends: dict[int, int] = {}
        for at, end in enumerate(accumulate(map(len, spellings))):
            if lines[at].tokens:
                self._starts[end - len(spellings[at]) + len(spell(lines[at].joint))] = at
                self._ends[end] = at
        self._by_opening: dict[int, list[int]] = {}
        for start in self._starts:
            self._by_opening.setdefault(_opening(self._text, start), []).append(start)

    def find(self, wanted: Spelling) -> Iterator[tuple[int, int]]:
        """The first and last line of each place where whole lines spell it."""
        length, ends = wanted.length, self._ends
        opening = (
            self._by_opening.get(wanted.opening, []) if length >= _OPENING_CHARS else self._starts
        )
        starts = [start for start in opening if start + length in ends]
        for start in starts[: _MOST_HASHED_CHARS // (length or 1)]:
            if digest_of(self._text[start : start + length]) == wanted.digest:
                yield self._starts[start], ends[start + length]


def _opening(text: str, start: int) -> int:
    return crc32(text[start : start + _OPENING_CHARS].encode(errors="replace")) & 0xFF
