"""A record as one line of JSON. Programs depend on every key here: add, never rename or remove."""

import json
from collections.abc import Mapping
from typing import Any

import attrs

from waypost.privacy.display import one_line
from waypost.records import ids
from waypost.records.card import reader, validate
from waypost.records.card.frontmatter import scalar
from waypost.sources.imports.batch import Arrival, status_named
from waypost.sources.parsing.loose import structure
from waypost.sources.parsing.prose import key_of
from waypost.values.pin import Pin, parse_place
from waypost.values.record import RELATIONS, Entry, Link, Origin, Record, Status


@attrs.frozen
class _Link:
    relation: str
    target: str


@attrs.frozen
class _Origin:
    type: str = "import"
    commit: str | None = None
    path: str | None = None
    attempt: str | None = None


@attrs.frozen
class _Row:
    kind: str
    title: str
    id: str = ""
    body: str = ""
    status: str = ""
    on_merge: str = ""
    status_reason: str = ""
    confirmed: object = ""  # another tool's rows may have `true` here, which is no fault
    created: str = ""
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    when: tuple[str, ...] = ()
    scope: tuple[str, ...] = ()
    at: tuple[str, ...] = ()
    links: tuple[_Link, ...] = ()
    acknowledged: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    origin: _Origin = _Origin()
    private: bool = False
    frontmatter: str = ""  # the keys of a card that this version does not know, as YAML
    anchors: dict[str, str] = attrs.Factory(dict)  # by place
    confirmed_at: dict[str, str] = attrs.Factory(dict)  # by place
    fingerprint: str = ""


_KEYS = frozenset(attrs.fields_dict(_Row))
_CARD_KEYS = frozenset(map(key_of, reader.KEYS))
_RELATION_KEYS = {key_of(relation): relation for relation in RELATIONS}


def row_of(entry: Entry) -> dict[str, Any]:
    """A record as a row of JSON. Empty values are left out."""
    record = entry.record
    row = {
        "id": record.id,
        "kind": record.kind,
        "title": record.title,
        "body": record.body,
        "status": record.status,
        "on_merge": record.on_merge,
        "status_reason": record.status_reason,
        "confirmed": record.confirmed,
        "created": record.created,
        "tags": record.tags,
        "aliases": record.aliases,
        "when": record.when,
        "scope": record.scope,
        "at": [str(pin.place) for pin in record.pins],
        "links": [link._asdict() for link in record.links],
        "acknowledged": record.acknowledged,
        "patterns": record.patterns,
        "errors": record.errors,
        "origin": {key: value for key, value in record.origin._asdict().items() if value},
        "private": entry.private,
        "frontmatter": record.unknown,
        "anchors": {str(pin.place): pin.anchor for pin in record.pins if pin.anchor},
        "confirmed_at": {str(pin.place): pin.confirmed for pin in record.pins if pin.confirmed},
        "fingerprint": record.fingerprint,
    }
    return {key: value for key, value in row.items() if value}


def other_keys(data: Mapping[str, Any]) -> dict[str, Any]:
    """What a row has beyond the format. Its card keeps these, so that nothing is lost."""
    return {
        key: value
        for key, value in data.items()
        if key_of(key) not in _KEYS and key_of(key) not in _CARD_KEYS and value is not None
    }


def arrival_of(where: str, data: Any) -> Arrival:
    row = structure(data, _Row)
    kind, title = validate.kind(row.kind), validate.title(row.title)
    if not row.id:
        kind = validate.known_kind(kind)  # only an export, which has ids, brings later kinds
    places = [text.strip() for text in row.at if text.strip()]
    content = "\0".join([kind, title, validate.text(row.body).strip(), *places])
    extra = [f"{scalar(key)}: {_yaml(value)}" for key, value in other_keys(data).items()]
    status = status_named(row.status)
    record = Record(
        id=validate.record_id(row.id) if row.id.strip() else ids.mint(kind, title, content),
        kind=kind,
        title=title,
        body=row.body,
        status=status or Status.CANDIDATE,
        on_merge=validate.status(row.on_merge) if row.on_merge.strip() else None,
        created=row.created,
        tags=_words(data, "tags", row.tags),
        aliases=_words(data, "aliases", row.aliases),
        when=row.when,
        scope=row.scope,
        pins=tuple(
            Pin(parse_place(at), one_line(row.anchors.get(at, "")), row.confirmed_at.get(at, ""))
            for at in places
        ),
        links=_links(row, data),
        origin=Origin(*attrs.astuple(row.origin)),
        patterns=row.patterns,
        errors=row.errors,
        fingerprint=one_line(row.fingerprint),
        status_reason=row.status_reason,
        confirmed=row.confirmed if isinstance(row.confirmed, str) else _yaml(row.confirmed),
        acknowledged=tuple(map(validate.record_id, row.acknowledged)),
        unknown="\n".join(filter(None, [row.frontmatter.strip("\n"), *extra])),
    )
    return Arrival(where, record, row.private, written_status=status or row.status)


def _words(data: Mapping[str, Any], key: str, given: tuple[str, ...]) -> tuple[str, ...]:
    """A list of words. As in a card, the text `a, b` is two words."""
    return tuple(given[0].split(",")) if given and isinstance(data.get(key), str) else given


def _links(row: _Row, data: Mapping[str, Any]) -> tuple[Link, ...]:
    """A row's links, also as a card has them: `"depends-on": ["an-id"]`."""
    links = list(row.links)
    for key, targets in data.items():
        if targets and (relation := _RELATION_KEYS.get(key_of(key))):
            links += [_Link(relation, target) for target in structure(targets, tuple[str, ...])]
    return tuple(Link(validate.relation(k.relation), validate.record_id(k.target)) for k in links)


def _yaml(value: Any) -> str:
    return scalar(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
