"""Why a record needs review. The causes are few, so that the flag is believed."""

from collections.abc import Sequence

from waypost.records.index.catalog import Catalog
from waypost.text.words import words
from waypost.values.pin import CodeChange, LineEdit, Pin, PinState, Place, Placement, hashed
from waypost.values.record import WITHDRAWN, Entry, Flag, FlagCode, Kind, Priority, Record

# Enough for any card. The rest of a long ADR names too much to tell changes apart.
_READ_CHARS = 4_000
_NUMBERS = "zero one two three four five six seven eight nine ten"
_DIGITS = {word: str(n) for n, word in enumerate(_NUMBERS.split())} | {"once": "1", "twice": "2"}


def pin_flags(record: Record, placements: Sequence[Placement]) -> list[Flag]:
    if record.kind == Kind.DEADEND:
        return []  # its code is meant to be gone
    flags = []
    for pin, placed in zip(record.pins, placements, strict=True):
        if placed.copies:
            flags.append(_ambiguous(pin.place, placed))
        elif placed.state == PinState.LOST and placed.cause:
            message = f"the code pinned at {pin.place} was {placed.cause}"
            flags.append(Flag(FlagCode.PIN_LOST, message, Priority.LOW))
        elif placed.state == PinState.LOST:
            flags.append(Flag(FlagCode.PIN_LOST, f"the code pinned at {pin.place} is gone"))
        elif placed.state == PinState.CHANGED and not pin.place.is_whole_file:
            flags.append(_changed(record, today(pin, placed), placed.change))
    return flags


def _ambiguous(place: Place, placed: Placement) -> Flag:
    places = [copy.place for copy in placed.copies]
    if any(copy.is_intact for copy in placed.copies):
        message = f"the code pinned at {place} is now at {' and at '.join(places)}"
        return Flag(FlagCode.PIN_AMBIGUOUS, message, Priority.LOW)
    message = f"the code pinned at {place} has changed, and may be at {' or at '.join(places)}"
    return Flag(FlagCode.PIN_AMBIGUOUS, message, Priority.LOW if placed.cause else Priority.HIGH)


def _changed(record: Record, place: Place, change: CodeChange | None) -> Flag:
    """Without the code as it was verified, as in a shallow clone, nothing shows that it matters."""
    message = f"the code at {place} has changed"
    if not (change and change.edits):
        unseen = "but it could not be compared with the code as it was verified"
        return Flag(FlagCode.PIN_CHANGED, f"{message}, {unseen}", Priority.LOW)

    priority, edit = judged(change, record)
    others = ", among other edits" if len(change.edits) > 1 else ""
    return Flag(FlagCode.PIN_CHANGED, f"{message}: {edit.description}{others}", priority)


def link_flags(record: Record, catalog: Catalog) -> list[Flag]:
    return [flag for id, flag in link_causes(record, catalog) if id not in record.acknowledged]


def link_causes(record: Record, catalog: Catalog) -> list[tuple[str, Flag]]:
    """Each linked record that casts doubt on this one, reviewed or not."""
    causes = []
    for id in record.targets("depends-on"):
        if (other := catalog.get(id)) and other.present and other.record.status in WITHDRAWN:
            message = f"it depends on {id}, which was {other.record.status}"
            causes.append((id, Flag(FlagCode.DEPENDENCY_WITHDRAWN, message)))
    for other in (other for other in contradicting(record, catalog) if other.in_force):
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


def judged(change: CodeChange, record: Record) -> tuple[Priority, LineEdit]:
    """The change's priority for this record, and the edit that a person should see first."""
    if any(edit.words for edit in change.edits):
        said = set(hashed(_words_of(record)))
        if named := next((edit for edit in change.edits if said.intersection(edit.words)), None):
            return Priority.HIGH, named
    return Priority.HIGH if change.is_rewritten else Priority.LOW, change.edits[0]


def _words_of(record: Record) -> set[str]:
    text = f"{record.title} {record.body[:_READ_CHARS]}"
    spelled = (word.strip(".,;:") for word in text.lower().split())
    return {*words(text), *(_DIGITS[word] for word in spelled if word in _DIGITS)}
