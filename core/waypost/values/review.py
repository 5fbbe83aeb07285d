"""What waits for a person, and what they can do with a record. Every menu goes by these rules."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from waypost.values.pin import PinState, Place
from waypost.values.record import (
    Authority,
    Entry,
    FlagCode,
    Kind,
    Problem,
    Status,
    View,
)


class InboxItem(NamedTuple):
    view: View
    reasons: tuple[str, ...]
    on_this_branch: bool
    twin: str | None = None  # of a near-duplicate: the id of the older record that says the same


class Verdict(StrEnum):
    HOLDS = "holds"
    OBSOLETE = "obsolete"


class Amendment(NamedTuple):
    """What an agent says of a record. Phrases and places are added to those that it has."""

    id: str
    verdict: Verdict | None = None
    reason: str = ""
    when: Sequence[str] = ()
    at: Sequence[Place] = ()


class Chores(NamedTuple):
    """What `tend` asks an agent to do. A record is in the first list that it belongs in."""

    flagged: list[View]  # with a high flag
    unplaced: list[View]
    unphrased: list[View]
    merged: int  # cards that are yet to be settled

    @property
    def lists(self) -> dict[str, list[View]]:
        return {"flagged": self.flagged, "unplaced": self.unplaced, "unphrased": self.unphrased}

    @property
    def records(self) -> int:
        return sum(map(len, self.lists.values()))


class Counts(NamedTuple):
    kinds: dict[str, int]  # of verified records
    statuses: dict[str, int]
    candidates: int  # in the review queue
    flagged: int
    flagged_high: int  # those of them with a high flag
    absent: list[str]
    problems: list[Problem]
    proposals: int = 0  # cards that wait for a merge
    unconfirmed: int = 0  # those of them that may have had it
    merged: int = 0  # cards that are yet to be settled

    @property
    def verified(self) -> int:
        return sum(self.kinds.values())

    @property
    def has_project(self) -> bool:
        return Kind.PROJECT in self.kinds

    def to_json(self) -> dict[str, Any]:
        return {
            "kinds": self.kinds,
            "statuses": self.statuses,
            "candidates": self.candidates,
            "proposals": self.proposals,
            "unconfirmed": self.unconfirmed,
            "merged": self.merged,
            "needs_review": self.flagged,
            "needs_review_high": self.flagged_high,
            "not_in_this_checkout": self.absent,
            "problems": [problem._asdict() for problem in self.problems],
            "problem_count": len(self.problems),
            "incomplete": not self.has_project,
        }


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


def is_waiting(entry: Entry) -> bool:
    """Whether it is a candidate that `verify` would accept. An ADR's own file governs it."""
    is_ours = entry.authority in (Authority.CARD, Authority.JOURNAL)
    return entry.record.status == Status.CANDIDATE and is_ours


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
