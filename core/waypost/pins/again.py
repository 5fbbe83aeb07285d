"""Finding code again in a later text of its file, for a write that was begun on an earlier one."""

from waypost.pins.analysis.code import Code, Span
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.anchor.header import as_captured
from waypost.pins.match.relocate import candidates, choose, quick_match
from waypost.pins.match.scoring import Target
from waypost.text.source import SourceText
from waypost.values.pin import LOST, Pin, PinState, Place, Placement


def find_again(pin: Pin, text: SourceText) -> Place | None:
    """The pin's symbol or lines in this text, by its anchor alone. None if they are gone."""
    code, signature = Code(text), anchored_signature(pin)
    found = as_captured(pin, code.path, code.blob, len(text.lines))
    if signature and not found:
        found = quick_match(pin.place, signature, code) or _best(
            Target(pin.place, signature, code), code
        )
    if found is None or found == LOST:
        return None
    if found.symbol:
        return Place(text.path, found.symbol)
    return Place(text.path, None, found.start, found.end)


def _best(target: Target, code: Code) -> Placement:
    """New lines between the code and its old neighbour are not part of it."""
    best = choose(candidates(target, code))
    if best.state != PinState.CHANGED or best.symbol or not (best.start and best.end):
        return best
    span = Span(best.start - 1, best.end - 1)
    within = [copy for copy in code.copies(target.signature.checksum) if span.shared(copy)]
    return (
        best._replace(start=within[0].first + 1, end=within[0].last + 1)
        if len(within) == 1
        else best
    )
