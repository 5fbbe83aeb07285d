"""A place in the code, a pin made there, and where that pin is today."""

import posixpath
import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple
from zlib import crc32

from waypost import limits
from waypost.errors import InputError


class PinState(StrEnum):
    INTACT = "intact"
    CHANGED = "changed"
    LOST = "lost"
    UNAVAILABLE = "unavailable"  # its file cannot be looked at, or has not been searched for yet


class Place(NamedTuple):
    """A file or folder, a symbol in a file, or its lines `start` to `end`, counted from 1."""

    path: str
    symbol: str | None = None
    start: int | None = None
    end: int | None = None

    @property
    def is_whole_file(self) -> bool:
        return self.symbol is None and self.start is None

    def __str__(self) -> str:
        if self.symbol:
            return f"{self.path}::{self.symbol}"
        if self.start is None:
            return self.path
        return f"{self.path}:{self.start}" + (f"-{self.end}" if self.end != self.start else "")


class Pin(NamedTuple):
    """A place as the card names it, and the hashes that find its code again."""

    place: Place
    anchor: str = ""  # one line that names its scheme; empty for a bare, hand-written place
    confirmed: str = ""  # of a record in several files: what had changed here, when last confirmed


class LineEdit(NamedTuple):
    """One line of pinned code that differs from what it was."""

    description: str
    words: tuple[int, ...] = ()  # the `hashed` stems of what it removed or altered


def hashed(words: Iterable[str]) -> tuple[int, ...]:
    """Words in a form that can be cached: one of them may be a secret."""
    return tuple(sorted(crc32(word.encode(errors="replace")) for word in words))


class CodeChange(NamedTuple):
    """How a pin's code differs from what was verified. With no edits, that text is unknown."""

    is_rewritten: bool
    edits: tuple[LineEdit, ...] = ()  # the most important first


UNCOMPARED = CodeChange(is_rewritten=True)


class Copy(NamedTuple):
    """One of several places that are equally likely to hold a pin's code."""

    place: str
    is_intact: bool


class Placement(NamedTuple):
    """A pin today. A lost pin has no path or lines; a whole-file pin has no lines."""

    state: PinState
    path: str | None = None
    start: int | None = None
    end: int | None = None
    symbol: str | None = None  # the present name of a pinned symbol
    change: CodeChange | None = None  # of a changed pin, once it has been compared
    cause: str = ""  # why it cannot be looked for; of a lost pin, why the search proves little
    copies: tuple[Copy, ...] = ()  # of a lost pin whose code is not gone, but in several places

    @property
    def awaits_comparison(self) -> bool:
        return self.state == PinState.CHANGED and self.change is None


LOST = Placement(PinState.LOST)
UNAVAILABLE = Placement(PinState.UNAVAILABLE)


def parse_place(text: str) -> Place:
    """Read `PATH`, `PATH:12`, `PATH:12-20` or `PATH::Class.method`."""
    limits.require_within("A place", len(text), limits.PLACE_CHARS, "characters", "Shorten it.")
    path, separator, symbol = text.strip().partition("::")
    start = end = None
    if not separator and (lines := re.fullmatch(r"(.*):([0-9]{1,9})(?:-([0-9]{1,9}))?", path)):
        path, start, end = lines[1], int(lines[2]), int(lines[3] or lines[2])
        if not 1 <= start <= end:
            raise _bad(text, "Lines count from 1, and a range runs from its first line to its last")
    if (
        not path
        or (separator and not symbol.strip())
        or re.search(r"[\x00-\x1f\ud800-\udfff]", text.strip())
    ):
        raise _bad(text, "Write PATH, PATH:12, PATH:12-20 or PATH::Class.method")
    path = posixpath.normpath(path.replace("\\", "/"))
    # Such a path would read back from a card as another place.
    if path != path.strip() or re.search(r":(?:[0-9]+(?:-[0-9]+)?)?$", path):
        raise _bad(text, "A path cannot end with a colon, a space or line numbers of its own")
    return Place(path, symbol.strip() or None, start, end)


def _bad(text: str, advice: str) -> InputError:
    return InputError("bad-place", f'Cannot read the place "{text}".', f"{advice}.")
