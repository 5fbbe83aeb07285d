"""What a record's fields may hold, whichever way they arrive. Secrets are removed here."""

import re
from collections.abc import Iterable
from functools import lru_cache

from waypost import limits
from waypost.errors import InputError, did_you_mean
from waypost.privacy.display import one_line, printable
from waypost.privacy.globs import scope_regex
from waypost.privacy.secrets import redact
from waypost.records.ids import is_id
from waypost.text.source import unix_lines
from waypost.values.pin import Place
from waypost.values.record import KINDS, RELATIONS, STATUSES, Kind, Origin, Record, Status

_A_PERSON = Origin()


def kind(text: str) -> Kind:
    """A kind from its spelling. Any word will do: a card may have one from a later version."""
    word = text.strip().lower()
    if word in KINDS:
        return Kind(word)
    if re.fullmatch(r"dead[ _-]?end", word):
        return Kind.DEADEND
    if not re.fullmatch(r"[^\W\d][\w-]{0,39}", word):
        raise InputError("bad-kind", f"A record needs a `kind`: one of {', '.join(KINDS)}.")
    return Kind(word)


def known_kind(text: str) -> Kind:
    return Kind(_one_of("kind", kind(text), KINDS))


def relation(text: str) -> str:
    return _one_of("relation", text.strip().lower().replace("_", "-"), RELATIONS)


def status(text: str, unknown: Status | None = None) -> Status:
    word = text.strip().lower() or Status.VERIFIED
    if unknown and word not in STATUSES:
        return unknown
    return Status(_one_of("status", word, STATUSES))


def title(given: str) -> str:
    line = one_line(text(given))
    if not line:
        raise InputError("bad-title", "A record needs a `title`: one line that says what it is.")
    advice = "Move the rest to the body."
    limits.require_within("The title", len(line), limits.TITLE_CHARS, "characters", advice)
    return line


@lru_cache(maxsize=4096)
def date(text: str) -> str:
    """The day of a date or timestamp that starts with its year. Other orders are ambiguous."""
    from datetime import date

    if not text.strip():
        return ""
    parts = re.match(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})(?:$|[T ])", text.strip())
    try:
        return date(*map(int, parts.groups() if parts else (0, 0, 0))).isoformat()
    except ValueError:
        message = f'Cannot read the date "{text[:40]}".'
        raise InputError("bad-date", message, "Write it like 2026-03-02.") from None


def record_id(text: str) -> str:
    word = text.strip().lower()
    if not is_id(word):
        advice = (
            "An id has up to 80 of a-z, 0-9, `.`, `_` and `-`, and starts with a letter or digit."
        )
        raise InputError("bad-id", f'"{text[:90]}" is not a usable id.', advice)
    return word


def contained(place: Place) -> Place:
    if f"{place.path}/".startswith(("../", "/")) or place.path[1:3] == ":/":
        message = f'"{place.path}" is outside the project.'
        raise InputError("outside-root", message, "Give a path from the project's root.")
    return place


def items(field: str, given: Iterable[str]) -> tuple[str, ...]:
    """A list's items, trimmed, without blanks or repeats."""
    kept = tuple(dict.fromkeys(filter(None, map(str.strip, given))))
    most = limits.LIST_ENTRIES * (2 if field == "anchors" else 1)  # with a confirmation for each
    limits.require_within(f"`{field}`", len(kept), most, "entries", "Split it.")
    return kept


def text(given: str) -> str:
    """Free text without secrets, terminal colours or control characters."""
    if not given:
        return ""
    if "\x1b" in given:
        given = re.sub(r"\x1b\[[0-9;]*m", "", given)
    return redact(printable(unix_lines(given.replace("\ufeff", ""))))


def safe(record: Record) -> Record:
    """The record with all its free text fit to store and to show."""
    origin = record.origin
    return record._replace(
        body=text(record.body).strip("\n").rstrip(),
        tags=_lines(record.tags),
        aliases=_lines(record.aliases),
        when=_lines(record.when),
        scope=_lines(record.scope),
        patterns=tuple(map(text, record.patterns)),
        errors=tuple(map(text, record.errors)),
        origin=origin
        if origin == _A_PERSON
        else Origin._make(p and one_line(text(p)) for p in origin),
        status_reason=one_line(text(record.status_reason)),
        confirmed=one_line(text(record.confirmed)),
        unknown=text(record.unknown),
        pins=tuple(
            [
                p._replace(confirmed=one_line(text(p.confirmed))) if p.confirmed else p
                for p in record.pins
            ]
        ),
    )


def storable(record: Record) -> Record:
    """The record as a card will read back. Raises if no card could hold it."""
    advice = "Shorten it, or split the record."
    limits.require_within("The body", len(record.body), limits.CARD_BYTES, "characters", advice)
    for glob in items("scope", record.scope):
        scope_regex(glob)
    items("at", (str(contained(pin.place)) for pin in record.pins))
    for name in RELATIONS:
        items(name, map(record_id, record.targets(name)))
    _refuse_taken_keys(record)
    record = safe(record)
    return record._replace(
        tags=items("tags", record.tags),
        aliases=items("aliases", record.aliases),
        when=items("when", record.when),
        scope=items("scope", record.scope),
        patterns=items("patterns", record.patterns),
        errors=items("errors", record.errors),
        kind=kind(record.kind),
        title=title(record.title),
        status=status(record.status),
        created=date(record.created),
        # A quoted conflict marker must not make the card look conflicted.
        body=re.sub(r"(?m)^(?=<{7}(?: |$))", " ", record.body),
        pins=tuple({pin.place: pin for pin in record.pins}.values()),
        links=tuple(sorted(dict.fromkeys(record.links), key=lambda link: RELATIONS.index(link[0]))),
    )


def _refuse_taken_keys(record: Record) -> None:
    """A card may hold somebody's own value under one of these keys, which must not be lost."""
    for key, value in (("when", record.when), ("on-merge", record.on_merge)):
        if value and re.search(rf"(?im)^\W?{key}\W?\s*:", record.unknown.replace("_", "-")):
            message = f"The card of {record.id} uses `{key}` for something of its own."
            raise InputError("invalid-card", message, "Rename that key in the card first.")


def _lines(given: tuple[str, ...]) -> tuple[str, ...]:
    return given and tuple(one_line(text(item)) for item in given)


def _one_of(what: str, word: str, choices: tuple[str, ...]) -> str:
    if word not in choices:
        advice = f"{did_you_mean(word, choices)} Use one of {', '.join(choices)}.".strip()
        raise InputError(f"bad-{what}", f'No {what} "{word[:40]}".', advice)
    return word
