"""Writing a card: one record as Markdown with YAML frontmatter."""

from collections.abc import Callable, Sequence
from itertools import groupby

from waypost.records.card.frontmatter import scalar
from waypost.records.card.reader import CONFIRMED, SCHEMA, WORD_LISTS, place_digest
from waypost.values.pin import Pin
from waypost.values.record import RELATIONS, Origin, Record

Value = str | tuple[str, ...] | dict[str, str]

GAP = ""  # among a list's items: a blank line
# These come last, after anything that a person wrote.
MACHINE_KEYS = ("anchors", "fingerprint", "confirmed")


def render(record: Record) -> str:
    """The text of a new card. `revision` changes one that exists."""
    texts = {key: field_text(key, value) for key, value in values(record).items() if value}
    machine = [texts.pop(key) for key in MACHINE_KEYS if key in texts]
    lines = [f"schema: {SCHEMA}", *texts.values(), record.unknown, *machine]
    return "\n".join(["---", *filter(None, lines), "---", *filter(None, [record.body]), ""])


def values(record: Record) -> dict[str, Value]:
    """What each key holds, in the order of a card. A key with an empty value is not written."""
    origin = {key: value for key, value in record.origin._asdict().items() if value}
    return {
        "kind": record.kind,
        "title": record.title,
        "status": record.status,
        "on-merge": record.on_merge or "",
        "status-reason": record.status_reason,
        "created": record.created,
        "tags": record.tags,
        "aliases": record.aliases,
        "when": record.when,
        "scope": record.scope,
        "at": _by_file(record.pins, lambda pin: [str(pin.place)]),
        **{relation: tuple(record.targets(relation)) for relation in RELATIONS},
        "acknowledged": record.acknowledged,
        "patterns": record.patterns,
        "errors": record.errors,
        "origin": origin if record.origin != Origin() else {},
        "anchors": _by_file([pin for pin in record.pins if pin.anchor], _anchor_lines),
        "fingerprint": record.fingerprint,
        "confirmed": record.confirmed,
    }


def _by_file(pins: Sequence[Pin], items_of: Callable[[Pin], list[str]]) -> tuple[str, ...]:
    """Git merges two changes only if a line stands between them, so a `GAP` parts the files."""
    items: list[str] = []
    for _, same_file in groupby(pins, key=lambda pin: pin.place.path):
        items += [GAP, *(item for pin in same_file for item in items_of(pin))]
    return tuple(items[1:])


def _anchor_lines(pin: Pin) -> list[str]:
    digest = place_digest(pin.place)
    confirmation = [f"{digest}{CONFIRMED} {pin.confirmed}"] if pin.confirmed else []
    return [f"{digest} {pin.anchor}", *confirmation]


def field_text(key: str, value: Value) -> str:
    """One field as YAML. A list of anything but words has a line for each item, to merge well."""
    if isinstance(value, str):
        return f"{key}: {value if key == 'created' else scalar(value)}"
    if isinstance(value, dict):
        pairs = (f"{name}: {scalar(text, in_brackets=True)}" for name, text in value.items())
        return f"{key}: {{{', '.join(pairs)}}}"
    if key in WORD_LISTS:
        return f"{key}: [{', '.join(scalar(item, in_brackets=True) for item in value)}]"
    return "\n".join([f"{key}:", *(item and f"  - {scalar(item)}" for item in value)])
