"""A comment that names a record acts as a pin on the code that it belongs to.

Nothing is stored: the comment moves with its code, so it is read where it stands.
"""

import re
from collections.abc import Iterable, Iterator

from waypost.pins.comments import Comments
from waypost.records import ids
from waypost.records.cited_names import cited_names
from waypost.records.graph import successors
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.text.source import SourceText
from waypost.values.pin import Pin, PinState, Placement
from waypost.values.record import Authority, Citation, Entry, View

# What shows that `read-only`, which could be a card's id, is meant as one.
_POINTS_AT = r"(?:\b(?:see|see also|per|cf|ref|waypost|card|cards|record|decision)\W+|[\[`(]|^\W*)"
_DOCS_FOLDER = r"(?i)(?:^|/)[._]?(?:docs?|documentation|architecture|adrs?|decisions)\b"


def citations_in(
    source: SourceText, lines: Iterable[int], catalog: Catalog
) -> dict[Entry, list[Citation]]:
    """The active records that the comments on those lines, from 0, cite.

    A superseded record's successors stand in for it.
    """
    comments = Comments(source)
    found: dict[Entry, list[Citation]] = {}
    for at in lines:
        for entry in _cited(comments.text_on(at), source.path, catalog):
            superseded = "" if entry.active else entry.record.id
            for standing in successors(superseded, catalog) if superseded else [entry]:
                citation = Citation(at + 1, comments.subject(at), superseded)
                found.setdefault(standing, []).append(citation)
    return found


def as_pinned(view: View, citations: list[Citation]) -> View:
    """The view with a pin for each citation, before its own."""
    places = dict.fromkeys(citation.place for citation in citations)
    placements = (Placement(PinState.INTACT, at.path, at.start, at.end) for at in places)
    record = view.record._replace(pins=(*map(Pin, places), *view.record.pins))
    return view._replace(
        entry=view.entry._replace(record=record),
        placements=(*placements, *view.placements),
        citations=tuple(citations),
    )


def _cited(comment: str, path: str, catalog: Catalog) -> Iterator[Entry]:
    if re.search(r"(?i)waypost:\s*allow", comment):
        return  # it asks for silence about that dead end
    entries = []
    for name in sorted(cited_names(comment)):
        named = catalog.having(schema.ID + name, schema.CITED_AS + name)
        meant = _nearest([entry for entry in named if entry.present], comment, path)
        entries += [entry for entry in meant if _is_meant(entry, name, comment)]
    yield from dict.fromkeys(entry for entry in entries if entry.path != path)


def _nearest(entries: list[Entry], comment: str, path: str) -> list[Entry]:
    """Of ADRs with one number, that of the file's own package. If two are as near, neither."""

    def nearness(entry: Entry) -> tuple[bool, int, int]:
        package = re.split(_DOCS_FOLDER, entry.path or "")[0]
        is_own = f"/{path}".startswith(f"/{package}/".replace("//", "/"))
        return bool(entry.path and entry.path in comment), is_own, len(package) if is_own else 0

    best = max(map(nearness, entries), default=None)
    nearest = [entry for entry in entries if nearness(entry) == best]
    return nearest if len(nearest) == 1 else []


def _is_meant(entry: Entry, name: str, comment: str) -> bool:
    is_unmistakable = ids.looks_minted(name) or len(re.findall(r"[-._]", name)) > 1
    if is_unmistakable or entry.authority == Authority.SOURCE:
        return True
    return bool(re.search(rf"(?i){_POINTS_AT}{re.escape(name)}(?! [a-z])", comment))
