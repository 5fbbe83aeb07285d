"""Finds code that only an unsaved buffer has: just written and pinned, or brought back by undo."""

from collections.abc import Sequence
from typing import NamedTuple

from waypost.pins.analysis.code import Code
from waypost.pins.anchor.header import as_captured
from waypost.pins.anchor.keywords import word_hashes
from waypost.pins.buffer import follow
from waypost.pins.match.relocate import at_a_glance
from waypost.pins.pin import LOST, Pin, Placement
from waypost.pins.resolve.from_git import anchored_trace
from waypost.repo.text.source import SourceText


class _Sighting(NamedTuple):
    clues: set[int]
    text: SourceText
    placement: Placement


class Unsaved:
    """Reading a buffer as code is too slow for a keystroke. So that is done only when the new
    lines gain or lose one of a pin's clues, and the place is carried along in between."""

    def __init__(self) -> None:
        self._seen: dict[Pin, _Sighting] = {}

    def place(self, pins: Sequence[Pin], saved: SourceText, buffer: SourceText) -> list[Placement]:
        new_words = word_hashes("\n".join(set(buffer.lines).difference(saved.lines)))
        code = Code(buffer)
        self._seen = seen = {pin: self._sighting(pin, code, new_words) for pin in pins}
        return [follow([seen[pin].placement], seen[pin].text, buffer)[0] for pin in pins]

    def _sighting(self, pin: Pin, code: Code, new_words: set[int]) -> _Sighting:
        trace, nothing = anchored_trace(pin), _Sighting(set(), code.source, LOST)
        if trace is None or new_words.isdisjoint(trace.clues):
            return nothing
        clues, last = new_words.intersection(trace.clues), self._seen.get(pin, nothing)
        if clues == last.clues or follow([last.placement], last.text, code.source) != [LOST]:
            return last
        found = as_captured(pin, code.path, code.blob, len(code.source.lines))
        found = found or at_a_glance(pin.place, trace, code)
        return _Sighting(clues, code.source, found or LOST)
