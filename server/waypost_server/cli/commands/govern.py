"""Commands that change a record's status, or who can see it."""

from collections.abc import Sequence

from waypost.records.record import Entry
from waypost_server.cli import cards
from waypost_server.cli.command import RECORD, RECORDS, Call, Reply, arg, command, flag

_REASON = arg("--reason", metavar="TEXT", default="", help="why, kept with the record")


@command(RECORDS, examples=["waypost verify k3f9 7hq2"])
def verify(call: Call) -> Reply:
    """Verifying again recaptures the pins and clears "needs review"."""
    verified = call.project.lifecycle.verify([*map(call.find, call.args.ids)])
    for notice in verified.notices:
        call.warn(notice)
    return _changed(call, verified.entries, "Verified ")


@command(RECORDS, _REASON, examples=["waypost reject k3f9"])
def reject(call: Call) -> Reply:
    """A mined candidate is noted in .waypost/dismissed, so that nobody is offered it again."""
    entries = [*map(call.find, call.args.ids)]
    return _changed(call, call.project.lifecycle.reject(entries, call.args.reason))


@command(
    arg("old", metavar="OLD", nargs="+", help="the records that no longer hold"),
    arg("--by", metavar="NEW", nargs="+", action="extend", required=True, help="their successors"),
    examples=["waypost supersede k3f9 --by 7hq2", "waypost supersede k3f9 --by 7hq2 m2x8"],
)
def supersede(call: Call) -> Reply:
    old, new = [*map(call.find, call.args.old)], [*map(call.find, call.args.by)]
    return _changed(call, call.project.lifecycle.supersede(old, new))


@command(
    RECORD,
    _REASON,
    flag("--archive", "it was true, and is now only of historical interest"),
    examples=['waypost retire k3f9 --reason "The gateway dedupes by itself now"'],
)
def retire(call: Call) -> Reply:
    args = call.args
    entry = call.project.lifecycle.retire(call.find(args.id), args.reason, archive=args.archive)
    return cards.done(call, entry.record.status.capitalize(), entry)


@command(RECORD, examples=["waypost revive k3f9"])
def revive(call: Call) -> Reply:
    entry = call.project.lifecycle.revive(call.find(call.args.id))
    return cards.done(call, "Revived as", entry, cards.next_step(entry))


@command(RECORD, examples=["waypost share k3f9"])
def share(call: Call) -> Reply:
    entry = call.project.recorder.share(call.find(call.args.id))
    return cards.done(call, "Shared", entry, f"Commit {entry.path} so that others get it.")


def _changed(call: Call, entries: Sequence[Entry], verb: str = "") -> Reply:
    views = call.project.views.of(entries)
    lines = []
    for view in views:
        first, *rest = cards.brief(view)
        lines += [verb + first, *rest]
    if any(entry.home == "card" for entry in entries):
        lines.append("Commit .waypost/ to share this.")
    return cards.listed(views, lines)
