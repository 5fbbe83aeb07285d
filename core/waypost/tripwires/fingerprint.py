"""A sketch of abandoned code: for each of its main files, a sample of the grams that it added.

Written `f1 PART…`. A part is `GRAMS:HOME:LINES:HASHES`: `s` or `x`, a hash of the name of the only
file that it applies to (empty for any file), the lines that the attempt added, and base64 of
ascending big-endian 32-bit hashes.
"""

import sys
from array import array
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from waypost.tripwires.grams import EXACT, SHAPE, Grams

SCHEME = "f1"
MAX_CHARS = 4000
MAX_PARTS = 6
# At 16/3 characters each, these and the parts' headers fit in MAX_CHARS.
MAX_HASHES = 700

# With these, 89% of real re-lands warn and 1.2% of the next ordinary commits to the same files.
# The slack asks more of a small part, whose grams could meet by chance.
_ANYWHERE_SHARE, _SLACK, _OWN_FILE_SHARE = 0.5, 3, 0.8

_GRAMS = {grams.mark: grams for grams in (SHAPE, EXACT)}


class Part(NamedTuple):
    grams: Grams
    only_in: str
    lines: int
    hashes: tuple[int, ...]  # the smallest, ascending: a fair sample, and the same for everyone

    @property
    def needed(self) -> float:
        """How many of its grams must be back."""
        size = len(self.hashes)
        return (
            _OWN_FILE_SHARE * size if self.only_in else min(size, _ANYWHERE_SHARE * size + _SLACK)
        )

    def applies_to(self, path: str) -> bool:
        return not self.only_in or self.only_in == path_digest(path)


def path_digest(path: str) -> str:
    """From the file's name alone, so that it survives a move to another folder."""
    return f"{crc32(path.rpartition('/')[2].lower().encode(errors='replace')):08x}"


def encode(parts: Iterable[Part]) -> str:
    words = [
        f"{part.grams.mark}:{part.only_in}:{part.lines}:"
        + b2a_base64(_big_endian(array("I", part.hashes)), newline=False).decode()
        for part in parts
    ]
    return " ".join([SCHEME, *words]) if words else ""


def decode(fingerprint: str) -> list[Part]:
    """No parts for one that is malformed or in a scheme that this version does not know."""
    scheme, *words = fingerprint.split(" ")
    if scheme != SCHEME or len(fingerprint) > MAX_CHARS or len(words) > MAX_PARTS:
        return []
    try:
        return [_part(*word.split(":")) for word in words]
    except (KeyError, TypeError, ValueError):
        return []


def _part(mark: str, only_in: str, lines: str, hashes: str) -> Part:
    found = _big_endian(array("I", a2b_base64(hashes, strict_mode=True)))
    if len(found) < _SLACK or not lines.isdecimal():
        raise ValueError(hashes)
    return Part(_GRAMS[mark], only_in, int(lines[:9]), tuple(found))


def _big_endian(numbers: "array[int]") -> "array[int]":
    if sys.byteorder == "little":
        numbers.byteswap()
    return numbers
