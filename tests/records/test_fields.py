"""A record's fields are declared once. These fail for a new field that something has missed."""

import json
from typing import NamedTuple

from waypost.records.card import reader
from waypost.records.card.writer import render
from waypost.records.index import schema
from waypost.records.index.codec import shape_of
from waypost.sources.imports.rows import arrival_of, row_of
from waypost.values.pin import Pin, Place
from waypost.values.record import (
    Authority,
    Entry,
    Kind,
    Link,
    Origin,
    Record,
    Status,
    View,
    record_json,
)

FULL = Record(
    id="full",
    kind=Kind.DEADEND,
    title="Every field",
    body="Has a value.",
    status=Status.RETIRED,
    created="2026-03-02",
    tags=("tag",),
    aliases=("alias",),
    when=("a refund is sent twice, or late",),
    on_merge=Status.ARCHIVED,
    scope=("src/**",),
    pins=(Pin(Place("pay.py", "charge"), "p1 anchor"),),
    links=(Link("related", "other"),),
    origin=Origin("revert", "1a2b", "notes.md", "3c4d"),
    patterns=("eval($X)",),
    errors=("KeyError",),
    fingerprint="g1 x",
    status_reason="Gone",
    acknowledged=("other",),
    unknown="later: field",
    confirmed="still true, though `a: 1` is now `a: 2`",
)
NOT_IN_JSON = {"fingerprint", "acknowledged", "unknown"}


def test_the_sample_sets_every_field():
    assert [
        name for name, default in Record._field_defaults.items() if getattr(FULL, name) == default
    ] == []


def test_a_card_keeps_every_field():
    assert reader.parse("full", render(FULL)).record == FULL


def test_the_index_keeps_every_field_with_its_type():
    entry = Entry(FULL, Authority.CARD, "full.md", True, ("src/.*",))
    assert repr(schema.entry_from(json.loads(json.dumps(entry)))) == repr(entry)


def test_an_export_keeps_every_field():
    row = json.loads(json.dumps(row_of(Entry(FULL, Authority.CARD))))
    assert arrival_of("line 1", row).record == FULL


def test_a_row_may_be_confirmed_with_any_value():
    row = {"kind": "risk", "title": "From another tool", "confirmed": True}
    assert arrival_of("line 1", row).record.confirmed == "true"


def test_json_has_every_field_that_is_not_machine_data():
    shown = record_json(View(Entry(FULL._replace(pins=()), Authority.CARD)))
    assert set(Record._fields) - shown.keys() == NOT_IN_JSON


def test_a_new_inner_field_changes_the_index_format():
    def outer(inner):
        return NamedTuple("Outer", [("items", tuple[inner, ...])])

    old = NamedTuple("Inner", [("path", str)])  # noqa: UP014
    new = NamedTuple("Inner", [("path", str), ("line", int | None)])  # noqa: UP014
    assert shape_of(outer(old)) != shape_of(outer(new))
