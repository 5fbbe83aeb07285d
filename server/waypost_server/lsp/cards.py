"""A card while it is edited: which field the cursor is in."""

import re
from typing import NamedTuple

from lsprotocol import types

from waypost_server.lsp.text import Text

_KEY = re.compile(r"([\w-]+):(?=\s|$)")
_ITEM = re.compile(r"[^\s,\[\]\"'][^,\[\]\"']*")


class Cursor(NamedTuple):
    """A place in the frontmatter. It is found line by line: a card being typed rarely parses."""

    id: str  # of the card
    key: str | None  # None where a key is being typed
    typed: str  # of the value under the cursor, the part before it
    value: str  # the whole of it
    range: types.Range  # of `typed`


def cursor_in(id: str, text: Text, position: types.Position) -> Cursor | None:
    row, index = text.locate(position)
    if sum(line.rstrip() == "---" for line in text.lines[:row]) != 1:
        return None
    line = text.lines[row]
    own = _KEY.match(line)
    if line[:1] not in (" ", "-") and (own is None or index < own.end()):
        return Cursor(id, None, line[:index], "", _range(text, row, 0, index))
    keys = filter(None, map(_KEY.match, reversed(text.lines[: row + 1])))
    key = next((found[1].lower().replace("_", "-") for found in keys), "")
    first = own.end() if own else len(line) - len(line.lstrip(" -"))
    for item in _ITEM.finditer(line, first):
        if item.start() <= index <= item.end():
            typed = line[item.start() : index]
            return Cursor(id, key, typed, item[0].strip(), _range(text, row, item.start(), index))
    return Cursor(id, key, "", "", _range(text, row, index, index))


def _range(text: Text, row: int, start: int, end: int) -> types.Range:
    return types.Range(text.position(row, start), text.position(row, end))
