"""A trace or a sketch as an anchor's payload: base64 of big-endian numbers, none of them text."""

import struct
from base64 import b64decode, b64encode
from collections.abc import Iterable

from waypost.pins.analysis.code import Span
from waypost.pins.analysis.features import EVERY_RANK, MARK, MARK_BITS, Bag
from waypost.pins.analysis.spelled import Spelling
from waypost.pins.anchor.header import Anchor
from waypost.pins.anchor.keywords import CLUE_BYTES
from waypost.pins.anchor.signature import Bags, Footing, Shape, Trace

# Shape, lead, trail, name; the spelling; the substance; the footing; then each bag, then the clues.
_FIELDS = struct.Struct(">BhhH IB6s 6s HBB")
_BAG = struct.Struct(">BH")


def pack_trace(trace: Trace) -> str:
    shape = sum(flag << bit for bit, flag in enumerate(trace.shape))
    margins = (min(lines, 0x7FFF) for lines in (trace.lead, trace.trail))
    data = _FIELDS.pack(
        shape, *margins, trace.name, *trace.spelling, trace.substance, *trace.footing
    )
    for bag in trace.bags:
        marks = sorted((weight - 1) << MARK_BITS | mark for mark, weight in bag.weights.items())
        data += _BAG.pack(len(marks), bag.top_rank) + struct.pack(f">{len(marks)}H", *marks)
    return _text(data + _clue_bytes(trace.clues))


def unpack_trace(anchor: Anchor) -> Trace | None:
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
    return Trace(
        span=Span(anchor.start - 1, anchor.end - 1),
        lead=lead,
        trail=trail,
        shape=Shape(*(bool(shape >> bit & 1) for bit in range(len(Shape._fields)))),
        name=name,
        spelling=Spelling(*hashes[:3]),
        substance=hashes[3],
        footing=Footing(*hashes[4:]),
        bags=Bags(*bags),
        clues=_clues(data[at:]),
    )


def pack_sketch(sketch: Iterable[int]) -> str:
    return _text(_clue_bytes(sketch)) or "-"


def unpack_sketch(anchor: Anchor) -> tuple[int, ...]:
    return _clues(_data(anchor.payload))


def _clue_bytes(clues: Iterable[int]) -> bytes:
    return b"".join(clue.to_bytes(CLUE_BYTES) for clue in clues)


def _clues(data: bytes) -> tuple[int, ...]:
    starts = range(0, len(data) - CLUE_BYTES + 1, CLUE_BYTES)
    return tuple(int.from_bytes(data[at : at + CLUE_BYTES]) for at in starts)


def _text(data: bytes) -> str:
    return b64encode(data).decode().rstrip("=")


def _data(payload: str) -> bytes:
    try:
        return b64decode(payload + "=" * (-len(payload) % 4), validate=True)
    except ValueError:
        return b""
