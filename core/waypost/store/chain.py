"""The journal's stored form: a hash chain of envelopes, each holding a digest of its payload.

An envelope says nothing of its payload but that salted digest, so a payload can be erased and
the chain still verifies. This module and `docs/formats.md` describe format 1.
"""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from waypost.errors import StoreError, command_hint
from waypost.store.table import Table

FORMAT = 1

FORMAT_KEY = b"format"
HEAD_KEY = b"head"
ENVELOPES, PAYLOADS, SUBJECTS, KEYS = b"e/", b"p/", b"s/", b"k/"

ERASED = "erased"  # the type of the event that lists erased payloads


class Head(NamedTuple):
    seq: int = 0
    hash: str = ""


class NewEvent(NamedTuple):
    """An event to append. One whose `key` is already in the journal is not appended again."""

    type: str
    subject: str
    data: dict[str, Any]
    key: str | None = None


class Event(NamedTuple):
    seq: int
    time: str  # UTC, ISO 8601
    channel: str  # cli, editor, mcp, hook or api
    actor: str
    type: str
    subject: str
    data: dict[str, Any]
    key: str | None = None


class JournalDamaged(StoreError):
    pass


class BadEvent(JournalDamaged):
    def __init__(self, seq: int, fault: str) -> None:
        step = command_hint("Run {}.", "doctor", "--fix")
        super().__init__("store-damaged", f"Event {seq} of the journal is damaged: {fault}.", step)
        self.seq = seq
        self.fault = fault


def position(seq: int) -> bytes:
    return seq.to_bytes(8)


def name_digest(name: str) -> bytes:
    return _sha256(name.encode(errors="replace"))[:16]


def head(table: Table) -> Head:
    if (found := stored_format(table)) > FORMAT:
        message = f"The journal has format {found}, and this Waypost reads up to {FORMAT}."
        raise StoreError("store-too-new", message, "Upgrade Waypost; nothing was changed.")
    try:
        return Head(*json.loads(table.get(HEAD_KEY) or b"[]"))
    except (ValueError, TypeError):
        raise BadEvent(0, "the head is unreadable") from None


def append(table: Table, event: Event) -> Event:
    """Chain the event onto the head. It is given the next number."""
    last = head(table)
    event = event._replace(seq=last.seq + 1)
    _require_last(table, last)
    content = event._asdict() | {"salt": os.urandom(16).hex()}
    payload = _encode({k: v for k, v in content.items() if k not in ("seq", "time", "type")})
    envelope = _encode(
        {
            "seq": event.seq,
            "time": event.time,
            "type": event.type,
            "digest": _sha256(payload).hex(),
            "previous": last.hash,
        }
    )
    at = position(event.seq)
    table.put(ENVELOPES + at, envelope)
    table.put(PAYLOADS + at, payload)
    for key in _lookups(event):
        table.put(key, at)
    table.put(HEAD_KEY, _encode([event.seq, _sha256(envelope).hex()]))
    table.put(FORMAT_KEY, b"%d" % FORMAT)
    return event


def read(table: Table, seq: int) -> Event | None:
    """The event, checked against its digest. None if its payload was erased."""
    envelope, payload = _envelope(table, seq), table.get(PAYLOADS + position(seq))
    if payload is None:
        return None
    if _sha256(payload).hex() != envelope["digest"]:
        raise BadEvent(seq, "its payload does not match its digest")
    return event_from(seq, envelope["time"], envelope["type"], payload)


def event_from(seq: int, time: str, type: str, payload: bytes) -> Event:
    content = json.loads(payload)
    by, subject = (content["channel"], content["actor"]), content["subject"]
    return Event(seq, time, *by, type, subject, content["data"], content["key"])


def hash_at(table: Table, seq: int) -> str:
    envelope = table.get(ENVELOPES + position(seq))
    return _sha256(envelope).hex() if envelope else ""


def rewrite(table: Table, change: Callable[[Event], Event | None], erasure: Event) -> list[Event]:
    """Erase each event that `change` drops or alters, and return those.

    An altered one is appended again, and so is every later one of its subject, to keep their order.
    The envelopes stay, and the `erasure` vouches for the gaps.
    """
    changed, erased, again, moved = [], [], [], set()
    for event in list(verified(table)):
        new = event if event.type == ERASED else change(event)
        if new != event:
            changed.append(event)
        if new != event or event.subject in moved:
            erased.append(event)
            again += [new] if new else []
            moved |= {event.subject} if new else set()
    for event in erased:
        for key in (PAYLOADS + position(event.seq), *_lookups(event)):
            table.delete(key)
    for event in (
        (*again, erasure._replace(data={"events": [e.seq for e in erased]})) if erased else ()
    ):
        append(table, event)
    return changed


def verified(table: Table) -> Iterator[Event]:
    """Every event that still has its payload. Raises at the first that is not sound."""
    last, previous, unexplained = head(table), "", set()
    for seq in range(1, last.seq + 1):
        if _envelope(table, seq)["previous"] != previous:
            raise BadEvent(max(seq - 1, 1), "the next event does not chain onto it")
        previous = hash_at(table, seq)
        event = read(table, seq)
        if event is None:
            unexplained.add(seq)
            continue
        if any(table.get(key) != position(seq) for key in _lookups(event)):
            raise BadEvent(seq, "it cannot be looked up")
        if event.type == ERASED:
            unexplained -= set(event.data["events"])
        yield event
    _require_last(table, last)
    if unexplained:
        raise BadEvent(min(unexplained), "its payload is missing")


def dump(table: Table) -> Iterator[tuple[str, str | None]]:
    """Each envelope with its payload, exactly as stored."""
    for key, envelope in table.scan(ENVELOPES):
        payload = table.get(PAYLOADS + key[len(ENVELOPES) :])
        yield envelope.decode(), payload.decode() if payload else None


def load(table: Table, dumped: Iterable[tuple[str, str | None]]) -> None:
    """Fill an empty table from a dump."""
    for seq, (envelope, payload) in enumerate(dumped, 1):
        table.put(ENVELOPES + position(seq), envelope.encode())
        table.put(HEAD_KEY, _encode([seq, hash_at(table, seq)]))
        if payload is not None:
            table.put(PAYLOADS + position(seq), payload.encode())
        event = read(table, seq)
        for key in _lookups(event) if event else ():
            table.put(key, position(seq))


def stored_format(table: Table) -> int:
    stored = table.get(FORMAT_KEY) or b""
    return int(stored) if stored.isdigit() else FORMAT


def _require_last(table: Table, last: Head) -> None:
    if hash_at(table, last.seq) != last.hash:
        raise BadEvent(last.seq, "it is not the recorded head")
    if hash_at(table, last.seq + 1):
        raise BadEvent(last.seq + 1, "it lies beyond the recorded head")


def _lookups(event: Event) -> list[bytes]:
    by_subject = SUBJECTS + name_digest(event.subject) + position(event.seq)
    return [by_subject] if event.key is None else [by_subject, KEYS + name_digest(event.key)]


def _envelope(table: Table, seq: int) -> dict[str, Any]:
    try:
        stored = json.loads(table.get(ENVELOPES + position(seq)) or b"")
        return {name: stored[name] for name in ("time", "type", "digest", "previous")}
    except (ValueError, KeyError, TypeError):
        raise BadEvent(seq, "its envelope is missing or unreadable") from None


def _encode(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _sha256(data: bytes) -> bytes:
    from hashlib import sha256  # it loads OpenSSL, and a hook reads only the head

    return sha256(data).digest()
