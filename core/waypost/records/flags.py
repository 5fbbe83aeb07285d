"""Why a record needs review. The causes are few, so that the flag is believed."""

from collections.abc import Sequence

from waypost.pins.pin import Change, Pin, PinState, Place, Placement
from waypost.privacy.display import one_line
from waypost.records.index.catalog import Catalog
from waypost.records.record import Entry, Flag, FlagCode, Kind, Record, Status

WITHDRAWN = (Status.SUPERSEDED, Status.RETIRED, Status.ARCHIVED)
_CONFIRMATION_CHARS = 400


def pin_flags(record: Record, placements: Sequence[Placement]) -> list[Flag]:
    if record.kind == Kind.DEADEND:
        return []  # its code is meant to be gone
    flags = []
    for pin, placed in zip(record.pins, placements, strict=True):
        if placed.state == PinState.LOST:
            flags.append(Flag(FlagCode.PIN_LOST, f"the code pinned at {pin.place} is gone"))
        elif placed.state == PinState.CHANGED and not pin.place.is_whole_file:
            flags.append(_changed(record, today(pin, placed), placed.change))
    return flags


def _changed(record: Record, place: Place, change: Change | None) -> Flag:
    """A change that cannot be seen, as in a shallow clone, may be anything, and so is high."""
    message = f"the code at {place} has changed"
    if not (change and change.edits):
        return Flag(FlagCode.PIN_CHANGED, message)
    from waypost.records.priority import judged  # it loads the stemmer

    priority, edit = judged(change, record)
    others = ", among other edits" if len(change.edits) > 1 else ""
    return Flag(FlagCode.PIN_CHANGED, f"{message}: {edit.description}{others}", priority)


def confirmation(flags: Sequence[Flag]) -> str:
    """What a card says of its last confirmation, for whoever reviews that diff.

    It has no date or name, so that two people who confirm the same change write the same bytes.
    """
    causes = "; ".join(flag.message for flag in flags)
    return one_line(f"still true, though {causes}", _CONFIRMATION_CHARS) if flags else ""


def link_flags(record: Record, catalog: Catalog) -> list[Flag]:
    return [flag for id, flag in link_causes(record, catalog) if id not in record.acknowledged]


def link_causes(record: Record, catalog: Catalog) -> list[tuple[str, Flag]]:
    """Each linked record that casts doubt on this one, reviewed or not."""
    causes = []
    for id in record.targets("depends-on"):
        if (other := catalog.get(id)) and other.present and other.record.status in WITHDRAWN:
            message = f"it depends on {id}, which was {other.record.status}"
            causes.append((id, Flag(FlagCode.DEPENDENCY_WITHDRAWN, message)))
    for other in contradicting(record, catalog):
        causes.append(
            (other.record.id, Flag(FlagCode.CONTRADICTION, f"it contradicts {other.record.id}"))
        )
    return causes


def contradicting(record: Record, catalog: Catalog) -> list[Entry]:
    """Active records that contradict this one, whichever of the two holds the link."""
    others = [*map(catalog.get, record.targets("contradicts"))]
    others += catalog.linking_to(record.id, "contradicts")
    return list({other.record.id: other for other in others if other and other.active}.values())


def today(pin: Pin, placed: Placement) -> Place:
    """The pin's place as it would be written now. For a lost pin, where it was."""
    if placed.path is None:
        return pin.place
    if pin.place.symbol and placed.symbol:
        return Place(placed.path, placed.symbol)
    return Place(placed.path, None, placed.start, placed.end)
