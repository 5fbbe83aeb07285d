"""Writing a card: one record as Markdown with YAML frontmatter."""

from collections.abc import Sequence

from waypost.records.card.frontmatter import scalar
from waypost.records.card.reader import SCHEMA, place_digest
from waypost.records.record import RELATIONS, Origin, Record


def render(record: Record) -> str:
    """The text of a record's card.

    Machine data comes last, one line each. A list of places has a line each, to merge well.
    """
    anchors = [f"{place_digest(pin.place)} {pin.anchor}" for pin in record.pins if pin.anchor]
    origin = [
        f"{key}: {_bracketed(value)}" for key, value in record.origin._asdict().items() if value
    ]
    lines = [
        f"schema: {SCHEMA}",
        f"kind: {scalar(record.kind)}",
        f"title: {scalar(record.title)}",
        f"status: {record.status}",
        record.status_reason and f"status-reason: {scalar(record.status_reason)}",
        record.created and f"created: {record.created}",
        _inline("tags", record.tags),
        _inline("aliases", record.aliases),
        _block("scope", record.scope),
        _block("at", [str(pin.place) for pin in record.pins]),
        *(_inline(relation, record.targets(relation)) for relation in RELATIONS),
        _inline("acknowledged", record.acknowledged),
        _block("patterns", record.patterns),
        _block("errors", record.errors),
        f"origin: {{{', '.join(origin)}}}" if record.origin != Origin() else "",
        record.unknown,
        _block("anchors", anchors),
        record.fingerprint and f"fingerprint: {scalar(record.fingerprint)}",
    ]
    return "\n".join(["---", *filter(None, lines), "---", *filter(None, [record.body]), ""])


def _bracketed(text: str) -> str:
    return scalar(text, in_brackets=True)


def _inline(key: str, items: Sequence[str]) -> str:
    return f"{key}: [{', '.join(map(_bracketed, items))}]" if items else ""


def _block(key: str, items: Sequence[str]) -> str:
    return "\n".join([f"{key}:", *(f"  - {scalar(item)}" for item in items)]) if items else ""
