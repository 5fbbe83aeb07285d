"""The words for a card that waits for a merge. Each is empty for a record that does not."""

from waypost.errors import Hint, Notice, command_hint, notice
from waypost.plural import count
from waypost.values.record import Entry, Status

UNCONFIRMED = "It was proposed elsewhere, and this clone has no main line to tell if it was merged."


def standing(entry: Entry) -> str:
    """A label, to follow the record's kind or title."""
    if entry.is_leaving:
        return f"{'unconfirmed, ' if entry.unconfirmed else ''}to be {entry.proposal} on merge"
    if entry.unconfirmed:
        return "unconfirmed"
    return "proposed in this change" if entry.is_proposed else ""


def what_merging_does(entry: Entry) -> str:
    match entry.proposal:
        case None:
            return ""
        case Status.VERIFIED:
            return "Merging puts it in force."
        case Status.RETIRED:
            return "Merging retires it."
        case Status.ARCHIVED:
            return "Merging archives it."
        case Status.SUPERSEDED:
            return "Merging supersedes it, if its successor is merged too."
        case status:
            return f"Merging gives it the status {status}."


def how_to_decline(entry: Entry) -> str:
    if entry.proposal is None:
        return ""
    if entry.proposal == Status.VERIFIED:
        replaced = ", ".join(entry.record.targets("supersedes"))
        also = f", and revert the on-merge line of {replaced}" if replaced else ""
        return f"To decline, delete {entry.path}{also}."
    lines = "on-merge and status-reason lines" if entry.record.status_reason else "on-merge line"
    return f"To decline, revert the {lines} of {entry.path}."


def still_guards(entry: Entry) -> Hint | None:
    """For the finding of a dead end that this change proposes to withdraw."""
    if not entry.is_leaving:
        return None
    return command_hint(
        "It guards until its withdrawal is merged. To reuse its code in this change, "
        "a person runs {} or writes an allow comment.",
        "retire",
        entry.record.id,
    )


def no_main_line(named: str, proposals: int, unconfirmed: int) -> Notice:
    """Why proposals never take effect here. `named` is what `review.main` says."""
    lacks = f'lacks "{named}", which review.main names' if named else "has no main line"
    given = f", and gives {unconfirmed:,} as unconfirmed" if unconfirmed else ""
    cause = (
        f"This clone {lacks}, so it cannot tell if {count(proposals, 'proposal')} merged{given}."
    )
    if named:
        return notice(cause, "Fetch that ref, or correct the setting.")
    return notice(
        cause,
        "Fetch it, as with `git fetch origin main:refs/remotes/origin/main`.",
        command_hint("With no remote, name a branch: {}.", "config", "review.main", "main"),
    )
