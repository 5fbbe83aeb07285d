"""Who has authority over a record: its card, the source it is read from, or the journal."""

from collections.abc import Callable

from waypost.privacy.globs import scope_regex
from waypost.records.card import reader
from waypost.records.card.files import CardFile
from waypost.store.chain import Event
from waypost.values.record import Authority, Entry, Record

SAVED = "record.saved"  # data: action, card (its text), private, shared, branch


def subject(id: str) -> str:
    return f"record:{id}"


def entry_for(
    id: str, file: CardFile | None, source: Record | None, saved: Callable[[], Event | None]
) -> Entry | None:
    written = file.card.record if file and file.card else None
    if source is not None:
        return _entry(with_overlay(source, written), Authority.SOURCE, source.origin.path)
    if file and written:
        return None if is_overlay(written) else _entry(written, Authority.CARD, file.path)
    event = saved()
    if event is None:
        return None
    record = reader.parse(id, event.data["card"]).record
    authority: Authority = Authority.ABSENT if event.data["shared"] else Authority.JOURNAL
    return None if is_overlay(record) else _entry(record, authority, None, event.data["private"])


def is_overlay(record: Record) -> bool:
    """Whether this is the small card that adds pins and links to an ADR."""
    return record.origin.type == "adr"


def with_overlay(source: Record, overlay: Record | None) -> Record:
    if overlay is None:
        return source
    return source._replace(
        pins=tuple({pin.place: pin for pin in (*source.pins, *overlay.pins)}.values()),
        links=tuple(dict.fromkeys((*source.links, *overlay.links))),
        tags=tuple(dict.fromkeys((*source.tags, *overlay.tags))),
        aliases=tuple(dict.fromkeys((*source.aliases, *overlay.aliases))),
        when=tuple(dict.fromkeys((*source.when, *overlay.when))),
        errors=tuple(dict.fromkeys((*source.errors, *overlay.errors))),
        scope=overlay.scope,
        acknowledged=overlay.acknowledged,
        confirmed=overlay.confirmed,
    )


def _entry(record: Record, authority: Authority, path: str | None, private: bool = False) -> Entry:
    return Entry(record, authority, path, private, tuple(map(scope_regex, record.scope)))
