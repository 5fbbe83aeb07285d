"""What a person can do with a record. The lifecycle and every menu go by these rules."""

from enum import StrEnum

from waypost.pins.pin import PinState
from waypost.records.record import Authority, Entry, FlagCode, Kind, Status, View


class Action(StrEnum):
    VERIFY = "verify"
    REJECT = "reject"
    CONFIRM = "confirm"  # say that a flagged record is still true
    MOVE_PIN = "move-pin"
    SUPERSEDE = "supersede"
    RETIRE = "retire"
    REVIVE = "revive"


_FROM_STATUS = {
    Status.CANDIDATE: (Action.VERIFY, Action.REJECT),
    Status.VERIFIED: (Action.VERIFY, Action.SUPERSEDE, Action.RETIRE),
}
_CHANGE_STATUS = (Action.VERIFY, Action.REJECT, Action.SUPERSEDE, Action.RETIRE)


def transitions(status: Status) -> tuple[Action, ...]:
    """The commands that a status admits. Verifying a verified record confirms it."""
    return _FROM_STATUS.get(status, (Action.REVIVE,))


def is_left_to_its_source(action: Action, entry: Entry) -> bool:
    """Whether this would change the status of an ADR, which only its own file can."""
    confirms = action == Action.VERIFY and entry.record.status == Status.VERIFIED
    return entry.authority == Authority.SOURCE and action in _CHANGE_STATUS and not confirms


def allowed_actions(view: View) -> tuple[Action, ...]:
    """The actions that would work on a record now, the likeliest first."""
    entry, status = view.entry, view.record.status
    actions = [a for a in transitions(status) if not is_left_to_its_source(a, entry)]
    can_verify = not _names_no_code(view)
    if status != Status.VERIFIED:
        return tuple(action for action in actions if can_verify or action != Action.VERIFY)
    can_confirm = any(flag.code != FlagCode.PIN_AMBIGUOUS for flag in view.flags)
    for_flags = [Action.CONFIRM] if can_confirm and can_verify else []
    if any(flag.is_about_a_pin for flag in view.flags):
        for_flags.append(Action.MOVE_PIN)
    return (*for_flags, *(action for action in actions if action != Action.VERIFY))


def _names_no_code(view: View) -> bool:
    """Whether a place that was written by hand leads nowhere, which verifying refuses."""
    record = view.record
    if record.kind == Kind.DEADEND or record.origin.type in ("import", "adr"):
        return False
    pairs = zip(record.pins, view.placements, strict=False)
    return any(not pin.anchor and placed.state == PinState.LOST for pin, placed in pairs)
