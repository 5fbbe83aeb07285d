"""Records by kind, by status, or by the starts of their titles' words. Most important first."""

from collections.abc import Iterable

from waypost.records.card import validate
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.records.record import Entry, importance


def listed(catalog: Catalog, kind: str | None, status: str | None) -> list[Entry]:
    """This checkout's records of a kind and status.

    A later version's kind may be asked for if a card has it.
    """
    if kind and not catalog.count(schema.KIND + validate.kind(kind)):
        validate.known_kind(kind)
    wanted = validate.status(status) if status else None
    entries = catalog.having(schema.KIND + validate.kind(kind)) if kind else catalog.all()
    return _in_order(e for e in entries if e.present and wanted in (None, e.record.status))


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
