"""An anchor's payload: a signature or a sketch as base64 of big-endian numbers, with no text."""

import struct
from base64 import b64decode, b64encode
from collections.abc import Iterable

from waypost.pins.analysis.code import Span
from waypost.pins.analysis.features import EVERY_RANK, MARK, MARK_BITS, Bag
from waypost.pins.analysis.normalize import Checksum
from waypost.pins.anchor.header import Anchor, read_anchor
from waypost.pins.anchor.keywords import KEYWORD_BYTES
from waypost.pins.anchor.signature import Bags, Indentation, Shape, Signature
from waypost.values.pin import Pin

# Shape, lead, trail, name; checksum; substance; indentation; then each bag, then the keywords.
_FIELDS = struct.Struct(">BhhH IB6s 6s HBB")
_BAG = struct.Struct(">BH")


def pack_signature(signature: Signature) -> str:
    shape = sum(flag << bit for bit, flag in enumerate(signature.shape))
    margins = (min(lines, 0x7FFF) for lines in (signature.lead, signature.trail))
    data = _FIELDS.pack(
        shape,
        *margins,
        signature.name,
        *signature.checksum,
        signature.substance,
        *signature.indentation,
    )
    for bag in signature.bags:
        marks = sorted((weight - 1) << MARK_BITS | mark for mark, weight in bag.weights.items())
        data += _BAG.pack(len(marks), bag.top_rank) + struct.pack(f">{len(marks)}H", *marks)
    return _text(data + _keyword_bytes(signature.keywords))


def unpack_signature(anchor: Anchor) -> Signature | None:
    data, at, bags = _data(anchor.payload), _FIELDS.size, []
    try:
        shape, lead, trail, name, *hashes = _FIELDS.unpack_from(data)
        for _ in Bags._fields:
            count, top_rank = _BAG.unpack_from(data, at)
            marks = struct.unpack_from(f">{count}H", data, at + _BAG.size)
            weights = {mark & MARK: (mark >> MARK_BITS) + 1 for mark in marks}
            bags.append(Bag(weights, min(top_rank, EVERY_RANK)))
            at += _BAG.size + 2 * count
    except struct.error:
        return None
    if lead + trail > anchor.end - anchor.start:
        return None
    return Signature(
        span=Span(anchor.start - 1, anchor.end - 1),
        lead=lead,
        trail=trail,
        shape=Shape(*(bool(shape >> bit & 1) for bit in range(len(Shape._fields)))),
        name=name,
        checksum=Checksum(*hashes[:3]),
        substance=hashes[3],
        indentation=Indentation(*hashes[4:]),
        bags=Bags(*bags),
        keywords=_keywords(data[at:]),
    )


def pack_sketch(sketch: Iterable[int]) -> str:
    return _text(_keyword_bytes(sketch)) or "-"


def unpack_sketch(anchor: Anchor) -> tuple[int, ...]:
    return _keywords(_data(anchor.payload))


def _keyword_bytes(keywords: Iterable[int]) -> bytes:
    return b"".join(keyword.to_bytes(KEYWORD_BYTES) for keyword in keywords)


def _keywords(data: bytes) -> tuple[int, ...]:
    starts = range(0, len(data) - KEYWORD_BYTES + 1, KEYWORD_BYTES)
    return tuple(int.from_bytes(data[at : at + KEYWORD_BYTES]) for at in starts)


def _text(data: bytes) -> str:
    return b64encode(data).decode().rstrip("=")


def _data(payload: str) -> bytes:
    try:
        return b64decode(payload + "=" * (-len(payload) % 4), validate=True)
    except ValueError:
        return b""


def anchored_signature(pin: Pin) -> Signature | None:
    anchor = None if pin.place.is_whole_file else read_anchor(pin)
    return unpack_signature(anchor) if anchor else None
