"""Records by kind, status, tag or place, or by the starts of their titles' words."""

from collections.abc import Iterable

from waypost.records.card import validate
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog, in_scope
from waypost.records.views import distance
from waypost.values.pin import Place
from waypost.values.record import Entry, View, importance


def listed(
    catalog: Catalog, kind: str | None, status: str | None, tags: Iterable[str] = ()
) -> list[Entry]:
    """This checkout's records of a kind and status that have all of the tags, in any letter case.

    A later version's kind may be asked for if a card has it.
    """
    if kind and not catalog.count(schema.KIND + validate.kind(kind)):
        validate.known_kind(kind)
    wanted = validate.status(status) if status else None
    entries = catalog.having(schema.KIND + validate.kind(kind)) if kind else catalog.all()
    asked = {tag.strip().casefold() for tag in tags}
    return _in_order(
        entry
        for entry in entries
        if entry.present
        and wanted in (None, entry.record.status)
        and asked <= {tag.casefold() for tag in entry.record.tags}
    )


def is_about(view: View, span: Place) -> bool:
    """Whether a record is pinned or scoped to the lines, the file, or anything in the folder."""
    inside = "" if span.path == "." else f"{span.path}/"
    pairs = zip(view.record.pins, view.placements, strict=True)
    paths = [placed.path or pin.place.path for pin, placed in pairs]
    scopes = [f"{schema.literal_folder(glob)}/" for glob in view.record.scope]
    return (
        distance(view, span) is not None
        or in_scope(view.entry, span.path)
        or any(path.startswith(inside) for path in (*paths, *scopes))
        or any(span.path.startswith(f"{path}/") for path in paths)
    )


def titled(catalog: Catalog, typed: str, limit: int) -> list[Entry]:
    """Active records whose titles have a word that starts with each word typed."""
    with catalog.reading() as index:
        keys = set(index.postings(schema.ACTIVE).keys)
        for word in schema.plain_words(typed):
            start = schema.TITLE_WORD + word
            whole = index.present(start + rest for rest in index.terms(start))
            keys &= {key for postings in whole.values() for key in postings.keys}
    return _in_order(catalog.entries(sorted(keys)[:limit]))


def _in_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: importance(entry.record))
