"""Commands that change a record's status, or who can see it."""

from collections.abc import Sequence

from waypost.errors import InputError
from waypost.operations import govern
from waypost.records.record import Authority, View
from waypost_server.cli import cards
from waypost_server.cli.command import RECORD, RECORDS, Call, Reply, arg, command, flag

_REASON = arg("--reason", metavar="TEXT", default="", help="why, kept with the record")


@command(
    RECORDS._replace(options=RECORDS.options | {"nargs": "*"}),
    flag("--low", "confirm every record that has only minor changes"),
    examples=["waypost verify k3f9 7hq2", "waypost verify --low"],
)
def verify(call: Call) -> Reply:
    """Verifying again recaptures the pins and clears "needs review"."""
    args, project = call.args, call.project
    if args.low == bool(args.ids):
        raise InputError("usage", "Give either the ids to verify, or --low.")
    verified = govern.confirm_low(project) if args.low else govern.verify(project, args.ids)
    if not verified.records:
        return cards.listed([], [], "No record has only minor changes.")
    for notice in verified.notices:
        call.warn(notice)
    return _changed(verified.records, "Verified ")


@command(RECORDS, _REASON, examples=["waypost reject k3f9"])
def reject(call: Call) -> Reply:
    """A mined candidate is noted in .waypost/dismissed, so that nobody is offered it again."""
    return _changed(govern.reject(call.project, call.args.ids, call.args.reason))


@command(
    arg("old", metavar="OLD", nargs="+", help="the records that no longer hold"),
    arg("--by", metavar="NEW", nargs="+", action="extend", required=True, help="their successors"),
    examples=["waypost supersede k3f9 --by 7hq2", "waypost supersede k3f9 --by 7hq2 m2x8"],
)
def supersede(call: Call) -> Reply:
    return _changed(govern.supersede(call.project, call.args.old, call.args.by))


@command(
    RECORDS,
    _REASON,
    flag("--archive", "it was true, and is now only of historical interest"),
    examples=['waypost retire k3f9 --reason "The gateway dedupes by itself now"'],
)
def retire(call: Call) -> Reply:
    args = call.args
    views = govern.retire_all(call.project, args.ids, args.reason, archive=args.archive)
    verb = "Archived" if args.archive else "Retired"
    return cards.done(verb, views[0]) if len(args.ids) == 1 else _changed(views, f"{verb} ")


@command(RECORD, examples=["waypost revive k3f9"])
def revive(call: Call) -> Reply:
    view = govern.revive(call.project, call.args.id)
    return cards.done("Revived as", view, cards.next_step(view.entry))


@command(RECORD, examples=["waypost share k3f9"])
def share(call: Call) -> Reply:
    view = govern.share(call.project, call.args.id)
    return cards.done("Shared", view, f"Commit {view.entry.path} so that others get it.")


def _changed(views: Sequence[View], verb: str = "") -> Reply:
    lines = []
    for view in views:
        first, *rest = cards.brief(view)
        lines += [verb + first, *rest]
    if any(view.entry.authority == Authority.CARD for view in views):
        lines.append("Commit .waypost/ to share this.")
    return cards.listed(views, lines)
