"""Finding code again in a later text of its file, for a write that was begun on an earlier one."""

from waypost.pins.analysis.code import Code
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.anchor.header import as_captured
from waypost.pins.match.relocate import candidates, choose, quick_match
from waypost.pins.match.scoring import Target
from waypost.text.source import SourceText
from waypost.values.pin import LOST, Pin, Place


def find_again(pin: Pin, text: SourceText) -> Place | None:
    """The pin's symbol or lines in this text, by its anchor alone. None if they are gone."""
    code, signature = Code(text), anchored_signature(pin)
    found = as_captured(pin, code.path, code.blob, len(text.lines))
    if signature and not found:
        found = quick_match(pin.place, signature, code)
        found = found or choose(candidates(Target(pin.place, signature, code), code))
    if found is None or found == LOST:
        return None
    if found.symbol:
        return Place(text.path, found.symbol)
    return Place(text.path, None, found.start, found.end)
