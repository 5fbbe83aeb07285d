"""What a person can do with a record. The lifecycle and every menu go by these rules."""

from enum import StrEnum

from waypost.records.record import Authority, Entry, Status, View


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
    if status != Status.VERIFIED:
        return tuple(actions)
    for_flags = [Action.CONFIRM] if view.flags else []
    if any(flag.is_about_a_pin for flag in view.flags):
        for_flags.append(Action.MOVE_PIN)
    return (*for_flags, *(action for action in actions if action != Action.VERIFY))
