"""Reading a card: one record as Markdown with YAML frontmatter."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

from waypost import limits
from waypost.errors import InputError
from waypost.privacy.globs import scope_regex
from waypost.records.card import frontmatter, lint, validate
from waypost.records.card.frontmatter import Malformed, key_name
from waypost.records.card.lint import LintWarning
from waypost.text.source import decode
from waypost.values.pin import Pin, Place, parse_place
from waypost.values.record import RELATIONS, STATUSES, Link, Origin, Record, Status

SCHEMA = 1
CONFIRMED = (
    "-confirmed"  # after a place's digest, in `anchors`: the line is that pin's confirmation
)

T = TypeVar("T")

_TEXTS = (
    "schema",
    "kind",
    "title",
    "status",
    "on-merge",
    "created",
    "status-reason",
    "confirmed",
    "fingerprint",
)
WORD_LISTS = ("tags", "aliases", "acknowledged", *RELATIONS)  # `a, b` is two of these
_LISTS = ("scope", "when", "at", "patterns", "errors", "anchors")
KEYS = (*_TEXTS, *WORD_LISTS, *_LISTS, "origin")
_KNOWN = frozenset(KEYS)
PROSE = frozenset({"title", "status-reason", "confirmed", "patterns", "errors", "when"})

_CONFLICT = (
    r"(?ms)^<{7}(?: [^\n]*)?\n(.*?)(?:^\|{7}(?: [^\n]*)?\n.*?)?^={7}\n(.*?)^>{7}(?: [^\n]*)?\n"
)


class Card(NamedTuple):
    record: Record
    schema: int = SCHEMA
    warnings: tuple[LintWarning, ...] = ()
    settled: str = ""  # of a card whose machine data conflicts: the side that was read


def read(id: str, data: bytes) -> Card:
    """The card that these bytes hold. Raises `Malformed`, with the faulty line."""
    if len(data) > limits.CARD_BYTES:
        raise Malformed(1, f"It is over {limits.CARD_BYTES // 1024} KB. Split it or shorten it.")
    text, fault = decode(data), lint.about_bytes(data)
    if text is None:
        line = data.partition(b"\0")[0].count(b"\n") + 1
        raise Malformed(line, "It has a NUL byte, so it is not text. Remove it, and save as UTF-8.")
    try:
        card = parse(id, text)
    except Malformed as malformed:
        raise Malformed(*fault) if fault and fault.line == malformed.line else malformed from None
    return card._replace(warnings=(fault, *card.warnings)) if fault else card


def parse(id: str, text: str) -> Card:
    if line := conflict_line(text):
        return _settled(id, text, line)
    head, body = frontmatter.split(text)
    given = _Fields(head)
    schema = given.checked("schema", _schema)
    record = Record(
        id=id,
        kind=given.checked("kind", validate.kind),
        title=given.checked("title", validate.title),
        body=body,
        status=_status(given, schema),
        created=given.checked("created", validate.date),
        tags=given.items("tags"),
        aliases=given.items("aliases"),
        when=given.items("when"),
        scope=tuple(given.each("scope", _glob)),
        pins=_pins(given),
        links=_links(given),
        origin=_origin(given),
        patterns=given.items("patterns"),
        errors=given.items("errors"),
        fingerprint=given.text("fingerprint"),
        status_reason=given.text("status-reason"),
        acknowledged=given.items("acknowledged"),
        unknown=given.unknown,
        confirmed=given.text("confirmed"),
        on_merge=_on_merge(given),
    )
    if schema > SCHEMA:
        found = [lint.newer_schema(given.known["schema"].line, schema)]
    else:
        found = sorted(lint.about_fields(given.all, KEYS, PROSE))
    return Card(validate.safe(record), schema, tuple(found))


def _settled(id: str, text: str, line: int) -> Card:
    """The better side of a conflict, if both sides say the same in all that a person wrote."""
    try:
        cards = [parse(id, side)._replace(settled=side) for side in sides(text)]
    except Malformed:
        cards = []
    if len({as_written(card.record) for card in cards}) != 1:
        raise Malformed(line, "It has an unresolved merge conflict. Keep one side of it.")
    advice = f"Run `waypost verify {id}` to mend it."
    warning = LintWarning(
        line, f"It has a merge conflict, though only in what Waypost wrote. {advice}"
    )
    return max(cards, key=lambda card: anchored(card.record))._replace(warnings=(warning,))


def place_digest(place: Place) -> str:
    """Ties an anchor to its place: edit the place by hand, and the old hashes no longer apply."""
    return f"x{crc32(str(place).encode(errors='replace')):08x}"


def listed(key: str, value: Any) -> Any:
    """A list's items. One item needs no brackets, and nor do words with commas between them."""
    if not isinstance(value, str):
        return value
    return value.split(",") if key in WORD_LISTS else [value]


class _Fields:
    """The frontmatter by key, in any letter case. A fault is blamed on the line that has it."""

    def __init__(self, head: str) -> None:
        self.known: dict[str, frontmatter.Field] = {}
        kept = []
        self.all = frontmatter.fields(head, PROSE)
        for field in self.all:
            key = key_name(field.key)
            if key in _KNOWN and not _is_somebodys_own(key, field.value):
                self.known[key] = field
            else:
                kept.append(field.written)
        if "\n#" in head:
            comments = re.findall(r"^#.*", head, re.M)
            kept += [line for line in comments if not any(line in written for written in kept)]
        self.unknown = "\n".join(kept)

    def _blame(self, error: InputError, key: str, item: int = -1) -> Malformed:
        field = self.known.get(key)
        if field is None:
            meant = (f for f in self.all if lint.nearest(key_name(f.key), KEYS) == key)
            if mistyped := next(meant, None):
                return Malformed(*lint.mistyped_key(mistyped, key))
            return Malformed(1, error.message)
        items = field.node.items[item:] if item >= 0 else ()
        return Malformed(items[0].line if items else field.line, error.message)

    def text(self, key: str) -> str:
        field = self.known.get(key)
        if field is None:
            return ""
        if not isinstance(field.value, str):
            raise Malformed(field.line, f"`{key}` must be text. Put it in quotes.")
        return field.value.strip()

    def checked(self, key: str, check: Callable[[str], T]) -> T:
        try:
            return check(self.text(key))
        except InputError as error:
            raise self._blame(error, key) from None

    def each(self, key: str, check: Callable[[str], T]) -> list[T]:
        checked: list[T] = []
        try:
            for item in self.items(key):
                checked.append(check(item))
        except InputError as error:
            raise self._blame(error, key, len(checked)) from None
        return checked

    def items(self, key: str) -> tuple[str, ...]:
        field = self.known.get(key)
        if field is None:
            return ()
        items = listed(key, field.value)
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise Malformed(
                field.line, f"`{key}` must be a list of texts. Quote any that hold `: `."
            )
        try:
            return validate.items(key, items)
        except InputError as error:
            raise self._blame(error, key) from None


def _is_somebodys_own(key: str, value: Any) -> bool:
    """Cards were free to use these keys before Waypost did, so any other value is left alone."""
    if key == "on-merge":
        return not isinstance(value, str) or value.strip().lower() not in ("", *STATUSES)
    if key == "when" and not isinstance(value, str):
        are_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return not are_texts or len(value) > limits.LIST_ENTRIES
    return False


def _schema(text: str) -> int:
    if text not in ("", "1") and not re.fullmatch(r"[1-9][0-9]{0,5}", text):
        raise InputError(
            "bad-schema", "`schema` must be a whole number.", f"Write `schema: {SCHEMA}`."
        )
    return int(text or SCHEMA)


def _status(given: _Fields, schema: int) -> Status:
    if schema > SCHEMA:  # it may have statuses that this version cannot judge
        return validate.status(given.text("status"), unknown=Status.CANDIDATE)
    if not given.text("status") and _on_merge(given) == Status.VERIFIED:
        return Status.CANDIDATE
    return given.checked("status", validate.status)


def _on_merge(given: _Fields) -> Status | None:
    return validate.status(word) if (word := given.text("on-merge")) else None


def _glob(text: str) -> str:
    scope_regex(text)
    return text


def _pins(given: _Fields) -> tuple[Pin, ...]:
    anchors = dict([line.partition(" ")[::2] for line in given.items("anchors")])
    places = given.each("at", lambda text: validate.contained(parse_place(text)))
    return tuple(
        [
            Pin(place, anchors.get(digest, ""), anchors.get(digest + CONFIRMED, ""))
            for place, digest in zip(places, map(place_digest, places), strict=True)
        ]
    )


def _links(given: _Fields) -> tuple[Link, ...]:
    relations = filter(given.known.__contains__, RELATIONS)
    return tuple(
        [Link(r, target) for r in relations for target in given.each(r, validate.record_id)]
    )


def _origin(given: _Fields) -> Origin:
    field = given.known.get("origin")
    if field is None or not field.value:
        return Origin()
    parts = {"type": field.value} if isinstance(field.value, str) else field.value
    if not isinstance(parts, dict) or not all(isinstance(part, str) for part in parts.values()):
        raise Malformed(field.line, "`origin` must look like `{type: revert, commit: 1a2b3c}`.")
    return Origin(**{key: value for key, value in parts.items() if key in Origin._fields})


def conflict_line(text: str) -> int | None:
    """Where the first conflict starts."""
    marker = re.search(r"(?m)^<{7}(?: |$)", text) if "<<<<<<<" in text else None
    return text.count("\n", 0, marker.start()) + 1 if marker else None


def sides(text: str) -> list[str]:
    """The text as each branch would have it. None at all if its markers are not whole."""
    both = [re.sub(_CONFLICT, side, text) for side in (r"\1", r"\2")]
    return [] if any(map(conflict_line, both)) else both


def as_written(record: Record) -> Record:
    """The record without what Waypost works out: hashes, line numbers and confirmations."""
    pins = tuple(Pin(Place(pin.place.path, pin.place.symbol)) for pin in record.pins)
    return record._replace(pins=pins, fingerprint="", confirmed="")


def anchored(record: Record) -> int:
    return sum(bool(pin.anchor) for pin in record.pins)
