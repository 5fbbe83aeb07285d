"""A card while it is edited: what is wrong with it, and which field the cursor is in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from lsprotocol import types

from waypost.errors import InputError
from waypost.records.record import Problem, Record
from waypost_server.lsp.text import Text

if TYPE_CHECKING:
    from waypost.project import Project

_KEY = re.compile(r"([\w-]+):(?=\s|$)")
_ITEM = re.compile(r"[^\s,\[\]\"'][^,\[\]\"']*")


class Cursor(NamedTuple):
    """A place in the frontmatter. It is found line by line: a card being typed rarely parses."""

    id: str  # of the card
    key: str | None  # None where a key is being typed
    typed: str  # of the value under the cursor, the part before it
    value: str  # the whole of it
    range: types.Range  # of `typed`


def problems_of(project: Project, path: str, text: Text) -> tuple[Problem, ...]:
    """Why the card cannot be read; else each pin and link that leads nowhere."""
    from waypost.records.index.authority import parse_card

    file = parse_card(path, "\n".join(text.lines).encode(errors="replace"))
    if file.card is None:
        return (file.problem,) if file.problem else ()
    problems = [p for p in project.catalog.problems() if p.path == path and not p.fatal]
    for name, look_up in _references(project, file.card.record):
        try:
            look_up()
        except InputError as error:
            problems.append(Problem(path, _line_naming(name, text), error.message, fatal=False))
    return tuple(problems)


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


def _references(project: Project, record: Record) -> Iterator[tuple[str, Callable[[], object]]]:
    for pin in record.pins:
        if not pin.anchor and record.kind != "deadend":  # a dead end's code is meant to be gone
            yield str(pin.place), partial(project.recorder.capture, pin.place)
    for link in record.links:
        yield link.target, partial(_require_whole_id, project, link.target)


def _require_whole_id(project: Project, id: str) -> None:
    whole = project.catalog.find(id).record.id
    if whole != id:
        raise InputError("unknown-id", f'A link needs the whole id. Write "{whole}".')


def _line_naming(name: str, text: Text) -> int:
    with suppress(StopIteration):
        return next(
            row + 1
            for row, line in enumerate(text.lines)
            if name.lower() in line.lower() and not line.startswith("title:")
        )
    return 1


def _range(text: Text, row: int, start: int, end: int) -> types.Range:
    return types.Range(text.position(row, start), text.position(row, end))
