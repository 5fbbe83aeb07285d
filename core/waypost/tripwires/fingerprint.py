"""A sketch of abandoned code: for each of its main files, a sample of the grams that it added.

Written `f1 PART…`. A part is `GRAMS:HOME:LINES:HASHES`: `s` or `x`, a hash of the name of the only
file that it applies to (empty for any file), the lines that the attempt added, and base64 of
ascending big-endian 32-bit hashes.
"""

from binascii import a2b_base64, b2a_base64
from collections.abc import Iterable
from struct import pack, unpack
from typing import NamedTuple
from zlib import crc32

from waypost.tripwires.grams import EXACT, SHAPE, Grams

SCHEME = "f1"
MAX_CHARS = 4000
MAX_PARTS = 6
# At 16/3 characters each, these and the parts' headers fit in MAX_CHARS.
MAX_HASHES = 700

_GRAMS = {grams.mark: grams for grams in (SHAPE, EXACT)}


class Part(NamedTuple):
    grams: Grams
    home: str
    lines: int
    hashes: tuple[int, ...]  # the smallest, ascending: a fair sample, and the same for everyone


def home_of(path: str) -> str:
    """From the file's name alone, so that it survives a move to another folder."""
    return f"{crc32(path.rpartition('/')[2].lower().encode(errors='replace')):08x}"


def encode(parts: Iterable[Part]) -> str:
    words = [
        f"{part.grams.mark}:{part.home}:{part.lines}:"
        + b2a_base64(pack(f">{len(part.hashes)}I", *part.hashes), newline=False).decode()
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


def _part(mark: str, home: str, lines: str, hashes: str) -> Part:
    data = a2b_base64(hashes, strict_mode=True)
    if not data or len(data) % 4:
        raise ValueError(hashes)
    return Part(_GRAMS[mark], home, int(lines[:9]), unpack(f">{len(data) // 4}I", data))
