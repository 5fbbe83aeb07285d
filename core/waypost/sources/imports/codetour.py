"""CodeTour's tours: a feature for each tour, and pinned knowledge for each of its steps.

A tour can hold commands and JavaScript. They are never run, and its command links are removed.
"""

import re

import attrs

from waypost.records import ids
from waypost.records.card import validate
from waypost.repo.blobs import text_at
from waypost.repo.worktree import Worktree
from waypost.sources.imports.batch import Arrival, Batch
from waypost.sources.imports.folder import Folder
from waypost.sources.parsing.loose import structure
from waypost.sources.parsing.prose import paragraphs, section, title_and_body
from waypost.text.source import SourceText
from waypost.values.pin import Pin, Place
from waypost.values.record import Kind, Link, Origin, Record

SUFFIX = ".tour"
_TAGS = ("codetour",)


@attrs.frozen
class _Position:
    line: int


@attrs.frozen
class _Selection:
    start: _Position
    end: _Position


@attrs.frozen
class _Step:
    description: str
    title: str = ""
    file: str = ""
    directory: str = ""
    line: int = 0
    pattern: str = ""
    selection: _Selection | None = None


@attrs.frozen
class _Tour:
    title: str
    steps: tuple[object, ...]
    description: str = ""
    ref: str = ""
    next_tour: str = ""


def read_tours(folder: Folder, tree: Worktree, batch: Batch) -> None:
    read_named_tours(folder, folder.files(SUFFIX, ".json"), tree, batch)


def read_named_tours(folder: Folder, names: list[str], tree: Worktree, batch: Batch) -> None:
    by_title, sequels = {}, {}
    for name in names:
        with batch.item(where := folder.where(name)):
            tour = structure(folder.json(name), _Tour)
            by_title[tour.title] = id = _read_tour(where, tour, folder, tree, batch)
            sequels[id] = tour.next_tour
    for id, title in sequels.items():
        if by_title.get(title, id) != id:
            batch.link(id, Link("related", by_title[title]))


def _read_tour(where: str, tour: _Tour, folder: Folder, tree: Worktree, batch: Batch) -> str:
    name, origin = validate.title(tour.title), Origin("import", path=where)
    tour_id = ids.mint(Kind.FEATURE, name, f"codetour:{name}")
    steps = []
    for number, data in enumerate(tour.steps, 1):
        with batch.item(at := f"{where}, step {number}"):
            step = structure(data, _Step)
            title, body = _words(step)
            named = step.directory or step.file
            file = Place(folder.place(named).path) if named else None
            place, text = _place(at, file, step, tour.ref, tree, batch)
            source = f"codetour:{name}:{step.file}:{step.line}:{title}:{body}"
            record = Record(
                ids.mint(Kind.KNOWLEDGE, title, source),
                Kind.KNOWLEDGE,
                title,
                body,
                tags=_TAGS,
                pins=(Pin(place),) if place else (),
                links=(Link("related", tour_id),),
                origin=origin,
            )
            steps.append(Arrival(at, record, texts=(text,) if text else ()))
    outline = section("Steps", (step.record.title for step in steps))
    body = paragraphs(_inert(tour.description), outline)
    whole = Record(tour_id, Kind.FEATURE, name, body, tags=_TAGS, origin=origin)
    batch.arrivals += [Arrival(where, whole), *steps]
    return tour_id


def _words(step: _Step) -> tuple[str, str]:
    text = validate.text(_inert(step.description)).strip()
    if step.title.strip():
        return validate.title(step.title), text
    if heading := re.match(r"#{1,6} +(.{1,200})(?:\n|\Z)", text):
        return validate.title(heading[1]), text[heading.end() :].strip()
    return title_and_body(text)


def _inert(markdown: str) -> str:
    return re.sub(r"(?i)\[([^\[\]]*)\]\(command:(?:[^()\n]|\([^()\n]*\))*\)", r"\1", markdown)


def _place(
    at: str, file: Place | None, step: _Step, ref: str, tree: Worktree, batch: Batch
) -> tuple[Place | None, SourceText | None]:
    """A step's place, with the text that its lines count in if the tour is tied to a revision."""
    if file is None or step.directory or not (step.line or step.selection or step.pattern):
        return file, None
    then = text_at(ref, file.path, tree)
    if ref and then is None:
        batch.warn(at, f'Its lines count at "{ref[:60]}", which is not here: it pins the file.')
        return file, None
    if step.selection:
        start, end = sorted((step.selection.start.line, step.selection.end.line))
    else:
        start = end = step.line or _line_of(step.pattern, then or tree.read(file.path))
    if not start:
        batch.warn(at, "Its pattern names no one line: it pins the file.")
        return file, None
    return file._replace(start=start, end=end), then


def _line_of(pattern: str, text: SourceText | None) -> int:
    """CodeTour writes a line's escaped text. It is matched as text: a regex could run for ever."""
    bare = re.sub(r"^\^|\[\^\\S\\n\]\*|\\s[*+]|(?<!\\)\$$", "", pattern)
    wanted = "".join(re.sub(r"\\(.)", r"\1", bare).split())
    lines = enumerate(text.lines if text and wanted else (), 1)
    found = [number for number, line in lines if wanted in "".join(line.split())]
    return found[0] if len(found) == 1 else 0
