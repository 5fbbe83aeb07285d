"""What can be saved of a damaged journal, read from the file's bytes and not through LMDB.

An envelope and a payload are JSON that can be recognised anywhere, and the chain proves which of
them are sound. So no damage to LMDB's pages hides an event or kills the reader, and a damaged
event is mended if a page that LMDB no longer uses still holds a copy.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple

from waypost.store import chain
from waypost.store.chain import Event, Head
from waypost.store.checked import TWIN, checksum

_ENVELOPE = re.compile(
    rb'\{"seq":(\d+),"time":"([\w:-]+)","type":"([\w.-]+)",'
    rb'"digest":"([0-9a-f]{64})","previous":"([0-9a-f]{64}|)"\}'
)
_PAYLOAD_START, _PAYLOAD_END = b'{"channel":"', re.compile(rb',"salt":"[0-9a-f]{32}"\}')
_HEAD = re.compile(rb'\[\d+,"([0-9a-f]{64})"\]')


class Lost(NamedTuple):
    """An event that could not be saved, with as much as is still legible."""

    seq: int
    time: str = ""
    type: str = ""
    subject: str = ""


class Salvaged(NamedTuple):
    events: list[Event]
    lost: list[Lost]


class _Envelope(NamedTuple):
    seq: int
    time: str
    type: str
    digest: str
    previous: str
    hash: str
    stored: bytes


def salvage(data: bytes, sealed: Head) -> Salvaged:
    """The sound events, oldest first. `sealed` is the last head that a writer noted, if any."""
    found = _envelopes(data)
    sound, payloads = _sound(found, data, sealed), _payloads(data)
    events, missing, erased = [], [], set()
    for seq in range(1, max(sealed.seq, *sound, 0) + 1):
        envelope = sound.get(seq)
        if envelope is None or envelope.digest not in payloads:
            missing.append(seq)
        elif (event := _event(envelope, payloads[envelope.digest])).type == chain.ERASED:
            erased.update(event.data["events"])  # which are numbers of the old chain
        else:
            events.append(event)
    return Salvaged(events, [_lost(seq, found[seq], data) for seq in missing if seq not in erased])


def blanked(data: bytes, goes: Callable[[bytes], bool]) -> bytes:
    """A journal's bytes, with zeros in place of the payloads that must go."""
    for payload in filter(goes, _payloads(data).values()):
        data = data.replace(payload, bytes(len(payload)))
    return data


def _envelopes(data: bytes) -> dict[int, set[_Envelope]]:
    """Every version of each envelope that the file holds."""
    found = defaultdict(set)
    for match in _ENVELOPE.finditer(data):
        seq, time, type, digest, previous = (field.decode() for field in match.groups())
        hash = sha256(match[0]).hexdigest()
        found[int(seq)].add(_Envelope(int(seq), time, type, digest, previous, hash, match[0]))
    return found


def _sound(found: dict[int, set[_Envelope]], data: bytes, sealed: Head) -> dict[int, _Envelope]:
    """The envelopes whose hash a later one or a head has, or else whose checksum holds."""
    named = {envelope.previous for versions in found.values() for envelope in versions}
    named |= {sealed.hash, *(hash.decode() for hash in _HEAD.findall(data))}
    sound, wanted = {}, sealed.hash
    for seq in sorted(found, reverse=True):
        proven = [e for e in sorted(found[seq]) if e.hash in named or _has_checksum(e, data)]
        if proven:  # a killed writer may have left a rival, which the chain does not lead to
            sound[seq] = next((e for e in proven if e.hash in (wanted, sealed.hash)), proven[-1])
            wanted = sound[seq].previous
    return sound


def _has_checksum(envelope: _Envelope, data: bytes) -> bool:
    key = TWIN + chain.ENVELOPES + chain.position(envelope.seq)
    return key + checksum(envelope.stored) in data


def _payloads(data: bytes) -> dict[str, bytes]:
    """Whatever looks like a payload, by its digest."""
    ends = (match.end() for match in _PAYLOAD_END.finditer(data))
    found = (data[data.rfind(_PAYLOAD_START, 0, end) : end] for end in ends)
    return {sha256(payload).hexdigest(): payload for payload in found}


def _event(envelope: _Envelope, payload: bytes) -> Event:
    return chain.event_from(envelope.seq, envelope.time, envelope.type, payload)


def _lost(seq: int, envelopes: set[_Envelope], data: bytes) -> Lost:
    key = re.escape(chain.PAYLOADS + chain.position(seq))
    subject = re.search(key + rb'[^\0]{0,400}?"subject":"([\w:./-]+)"', data)
    time, type = min(envelopes)[1:3] if envelopes else ("", "")
    return Lost(seq, time, type, subject[1].decode() if subject else "")
