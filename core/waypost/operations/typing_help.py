"""Help for someone who types a card or a command: faults, completions, and where a value leads."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from waypost.errors import InputError
from waypost.operations.base import operation
from waypost.project import Project
from waypost.records.card.files import parse_card, read_card
from waypost.text.source import decode
from waypost.text.symbols import Symbol, symbols_of
from waypost.values.pin import Pin, parse_place
from waypost.values.record import Kind, Problem, Record

# More than a shell can usefully show.
_MOST = 300


@operation
def problems_of(project: Project, path: str, text: str) -> tuple[Problem, ...]:
    """Why the card cannot be read; else its warnings, and each pin and link that leads nowhere."""
    file = parse_card(path, text.encode(errors="replace"))
    problems = file.problems
    if file.card is None:
        return tuple(problems)
    # The saved file's own fields may have been corrected since. Its other problems still hold.
    saved = read_card(project.root, path.rpartition("/")[2])
    stale = parse_card(path, (decode(saved.data or b"") or "").encode()).problems
    known = (p for p in project.catalog.problems() if p.path == path and not p.fatal)
    problems += [problem for problem in known if problem not in stale]
    for name, look_up in _references(project, file.card.record):
        try:
            look_up()
        except InputError as error:
            problems.append(Problem(path, _line_naming(name, text), error.message, fatal=False))
    return tuple(problems)


@operation
def records_with(project: Project, part_of_id: str, limit: int) -> list[Record]:
    """This checkout's records whose ids hold the text."""
    ids = islice((id for id in project.catalog.ids() if part_of_id in id), limit)
    return [entry.record for entry in project.catalog.get_many(ids) if entry.present]


def symbols_in(project: Project, path: str) -> list[Symbol]:
    source = project.tree.read(path)
    return list(symbols_of(source)) if source else []


def paths_like(project: Project, typed: str) -> Iterator[str]:
    """Paths that complete the text, one folder at a time. A folder's ends with a slash."""
    name = typed.rpartition("/")[2]
    prefix = typed.removesuffix(name)
    folder = project.tree.file(prefix or ".")
    for child in sorted(os.listdir(folder)) if folder and os.path.isdir(folder) else ():
        path = prefix + child
        if os.path.isdir(project.root / path):
            path += "/"
        is_hidden = child.startswith(".") and not name.startswith(".")
        if name.lower() in child.lower() and not (is_hidden or project.tree.ignore.ignores(path)):
            yield path


@operation
def pin_target(project: Project, id: str, written: str) -> tuple[Path, int] | None:
    """The file and line of a card's pin today. For code that is gone, the top of its file."""
    try:
        place = parse_place(written)
    except InputError:
        return None
    entry = project.catalog.get(id)
    pins = entry.record.pins if entry else ()
    pin = next((pin for pin in pins if pin.place == place), Pin(place))
    [placed] = project.locator.locate([pin], search=False)
    return _target(project, placed.path or place.path, placed.start or 1)


@operation
def link_target(project: Project, id: str) -> tuple[Path, int] | None:
    """The file of the record that a link names."""
    entry = project.catalog.get(id.lower())
    return _target(project, entry.path, 1) if entry and entry.path else None


def _target(project: Project, path: str, line: int) -> tuple[Path, int] | None:
    file = project.tree.file(path)
    return (file, line) if file and file.is_file() else None


def _references(project: Project, record: Record) -> Iterator[tuple[str, Callable[[], object]]]:
    for pin in record.pins:
        if not pin.anchor and record.kind != Kind.DEADEND:  # a dead end's code is meant to be gone
            yield str(pin.place), partial(project.editor.capture, pin.place)
    for link in record.links:
        yield link.target, partial(_require_whole_id, project, link.target)


def _require_whole_id(project: Project, id: str) -> None:
    whole = project.catalog.find(id).record.id
    if whole != id:
        raise InputError("unknown-id", "A link needs the whole id.", f'Write "{whole}".')


def _line_naming(name: str, text: str) -> int:
    for number, line in enumerate(text.split("\n"), 1):
        if name.lower() in line.lower() and not line.startswith("title:"):
            return number
    return 1


@operation
def ids(project: Project, typed: str) -> dict[str, str]:
    """The ids that start with the text, each with its record's title."""
    starting = [id for id in project.catalog.ids() if id.startswith(typed.lower())]
    entries = project.catalog.get_many(starting[:_MOST])
    titles = {entry.record.id: entry.record.title for entry in entries}
    return {id: titles.get(id, "") for id in starting}


@operation
def tags(project: Project) -> list[str]:
    entries = (entry for batch in project.catalog.batches() for entry in batch)
    return sorted({tag.casefold() for entry in entries for tag in entry.record.tags})


def places(project: Project, typed: str, base: Path) -> Iterable[str]:
    """The paths from `base` that continue the text, or after `::`, the file's symbols."""
    path, separator, _ = typed.partition("::")
    if separator:
        symbols = symbols_in(project, project.tree.relative(path, base))
        return [f"{path}::{symbol.name}" for symbol in symbols]
    folder, slash, name = typed.rpartition("/")
    real = project.tree.relative(folder or ".", base)
    prefix = "" if real == "." else f"{real}/"
    found = paths_like(project, prefix + name)
    return [folder + slash + path.removeprefix(prefix) for path in found]
