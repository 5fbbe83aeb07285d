"""Looking through all of a project's records: by search, by parts of words, and in groups."""

import re
from enum import StrEnum
from posixpath import dirname
from typing import NamedTuple

from waypost.context.search import Query
from waypost.context.terms import heading, is_searchable
from waypost.operations.base import operation
from waypost.project import Project
from waypost.records.index import schema
from waypost.text.words import words as stems_of
from waypost.values.record import KINDS, Authority, Entry, Status, View, importance

NONE = "(none)"  # the group of the records that have no tag, or no folder

# Nobody reads further down a ranking. Records that have all of the words are listed beyond it.
_RANKED = 100
_NUMBER = re.compile(r"(?i)\s*(?:adr)?[-_ #]*0*(\d+)\s*")


class Facet(StrEnum):
    KIND = "kind"
    STATUS = "status"
    TAG = "tag"
    FOLDER = "folder"


class Wanted(NamedTuple):
    """Each field that is given narrows the list."""

    typed: str = ""
    kind: str | None = None
    status: str | None = None
    tag: str | None = None
    folder: str | None = None


class Browsed(NamedTuple):
    records: list[View]  # the first of them, best first
    total: int


@operation
def browse(project: Project, wanted: Wanted, limit: int) -> Browsed:
    """This checkout's records in every status. It runs no git."""
    return _first(project, _wanted(project, wanted), limit)


@operation
def groups(project: Project, wanted: Wanted, by: Facet, limit: int) -> dict[str, Browsed]:
    """The same by each value of a facet. The groups share the `limit` between them."""
    grouped: dict[str, list[Entry]] = {}
    for entry in _wanted(project, wanted):
        for value in _values(entry, by):
            grouped.setdefault(value, []).append(entry)
    values = sorted(grouped, key=lambda value: _group_order(value, by))
    return {value: _first(project, grouped[value], limit // len(values)) for value in values}


@operation
def numbered(project: Project, typed: str) -> list[Entry]:
    """The ADRs with a number that is typed as `38`, `adr 38` or `ADR-0038`."""
    if not (number := _NUMBER.fullmatch(typed)):
        return []
    shape = re.compile(rf"adr\D*0*{number[1]}\b")
    entries = project.catalog.get_many(filter(shape.match, project.catalog.ids()))
    return [entry for entry in entries if entry.present]


def _first(project: Project, entries: list[Entry], limit: int) -> Browsed:
    return Browsed(project.views.of(entries[:limit], search=False), len(entries))


def _wanted(project: Project, wanted: Wanted) -> list[Entry]:
    filters = [(facet, value) for facet in Facet if (value := getattr(wanted, facet)) is not None]
    entries = [
        entry
        for entry in project.catalog.all()
        if entry.present and all(value in _values(entry, facet) for facet, value in filters)
    ]
    entries.sort(key=_usual_order)
    return _matching(project, entries, wanted.typed) if wanted.typed.strip() else entries


def _matching(project: Project, entries: list[Entry], typed: str) -> list[Entry]:
    """By an ADR's number, then as `search` ranks them, and then by parts of words."""
    words, adrs = typed.casefold().split(), {entry.record.id for entry in numbered(project, typed)}
    ids = {entry.record.id for entry in entries}
    hits = project.search.hits(Query(typed), _RANKED, lambda e: e.record.id in ids, search=False)
    places = {hit.view.record.id: (not hit.view.entry.active, n) for n, hit in enumerate(hits)}
    # `search` knows nothing of a word that is still being typed, so it cannot rank by it.
    is_unfinished = not project.search.hits(Query(words[-1]), 1, lambda _: True, search=False)
    stems = set(stems_of(typed))
    starts = [re.compile(rf"(?<![^\W_]){re.escape(word)}") for word in words]

    def by_parts(entry: Entry) -> int | None:
        record, title = entry.record, entry.record.title.casefold()
        if all(start.search(title) for start in starts):
            return 0
        names = " ".join([title, record.id, *record.aliases, *record.tags, *_paths(entry)])
        if all(word in names.casefold() for word in words):
            return 1
        text = f"{names} {record.body}".casefold()
        has_all = all(word in text for word in words) and all(s.search(text) for s in starts)
        if not (has_all or is_searchable(entry)):  # the index has no words of a candidate
            has_all = bool(stems) and stems.issubset(stems_of(f"{heading(record)} {record.body}"))
        return 2 if has_all else None

    def rank(entry: Entry) -> tuple[int, ...] | None:
        id = entry.record.id
        if id in adrs:
            return (0,)
        part = by_parts(entry) if is_unfinished or id not in places else None
        if part is not None:
            return 1 if is_unfinished else 3, part
        return (2, *places[id]) if id in places else None

    ranked = [(found, entry) for entry in entries if (found := rank(entry)) is not None]
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]


def _usual_order(entry: Entry) -> tuple[bool, int, str]:
    """Those in force first. ADRs go by their numbers, which their ids start with."""
    kind, id = importance(entry.record)
    name = id if entry.authority == Authority.SOURCE else entry.record.title.casefold()
    return not entry.active, kind, re.sub(r"\d+", lambda digits: digits[0].zfill(8), name)


def _group_order(value: str, by: Facet) -> tuple[bool, int, str]:
    first = KINDS if by == Facet.KIND else (Status.VERIFIED,) if by == Facet.STATUS else ()
    place = next((n for n, known in enumerate(first) if known == value), len(first))
    return value == NONE, place, value.casefold()


def _values(entry: Entry, facet: Facet) -> set[str]:
    if facet in (Facet.KIND, Facet.STATUS):
        return {str(getattr(entry.record, facet))}
    if facet == Facet.TAG:
        return {tag.casefold() for tag in entry.record.tags} or {NONE}
    scopes = map(schema.literal_folder, entry.record.scope)
    return {folder or "." for folder in (*map(dirname, _paths(entry)), *scopes)} or {NONE}


def _paths(entry: Entry) -> list[str]:
    return [pin.place.path for pin in entry.record.pins]
