"""What may stand on a card. Every card passes here as it is written."""

from collections.abc import Container
from typing import NamedTuple

from waypost.errors import Hint, InputError, Notice, command_hint, flag_hint, notice
from waypost.records.gate import Gate, ids_in_text
from waypost.records.index.authority import is_overlay
from waypost.records.index.ties import Ties
from waypost.values.pin import Place
from waypost.values.record import Entry, Record, Status


class Cleared(NamedTuple):
    record: Record  # as its card may have it
    held: Ties  # what stays in the journal


def cleared(gate: Gate, record: Record, card: Record | None, together: Container[str]) -> Cleared:
    """Split a record that is about to be shared, or refuse it.

    Only what is new is judged: the team already has what stands on the `card`. The records whose
    cards are written `together` with it count as shared.
    """
    if is_overlay(record) and (adr := record.origin.path) and adr in gate.git_ignores:
        cause = f"Git ignores {adr}, so no card may add to it."
        raise InputError("not-shared", cause, f"To share it, run `git add -f {adr}`.")
    card = card or Record(record.id, record.kind, "")
    for pin in record.pins:
        if pin not in card.pins and pin.place.path in gate.git_ignores:
            raise ignored_by_git(pin.place)
    new = Ties(record.links, record.acknowledged).besides(card)
    if not gate.hidden_among(ids_in_text(Record("", record.kind, record.confirmed))).keys() <= (
        ids_in_text(card)
    ):
        record = record._replace(confirmed=card.confirmed)  # Waypost's words, and not a person's
    named = ids_in_text(record) - ids_in_text(card)
    hidden = gate.hidden_among(id for id in sorted({*new.targets, *named}) if id not in together)
    for id in sorted(named & hidden.keys()):
        raise not_shared(f"The text of {record.id} names", hidden[id], "Or take its id out.")
    held = new.to(hidden)
    return Cleared(held.taken_from(record), held)


def not_shared(tie: str, other: Entry, *hints: Hint | str) -> InputError:
    """The refusal to leave the team with half a story. `tie` ends just before the other's id."""
    id = other.record.id
    if other.path:
        step = Hint(f"To share it, run `git add -f {other.path}`.")
    elif other.record.status == Status.CANDIDATE and not other.private:
        step = command_hint("To share it, run {} first.", "verify", id)
    else:
        step = command_hint("Run {} first.", "share", id)
    return InputError("not-shared", f"{tie} {id}, which the team does not have.", step, *hints)


def ignored_by_git(place: Place) -> InputError:
    return InputError(
        "ignored-path",
        f'Git ignores "{place.path}", so a shared record cannot be pinned to it.',
        "Pin a file that the team has.",
        flag_hint("Or add the record with --private."),
    )


def held_notices(id: str, held: Ties) -> list[Notice]:
    return [
        notice(
            f"The link {relation} {target} is not on the card of {id}, since only you have that "
            "record. It joins the card when that record is shared."
        )
        for relation, target in held.links
    ]
