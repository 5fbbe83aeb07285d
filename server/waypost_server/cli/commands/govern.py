"""Commands that change a record's status, or who can see it."""

from collections.abc import Sequence

from waypost.errors import InputError
from waypost.operations import govern, maintenance, show
from waypost.plural import count
from waypost.present.records import next_step
from waypost.values.record import Authority, View
from waypost_server.cli import cards, terminal
from waypost_server.cli.command import RECORD, RECORDS, Call, Reply, arg, command, flag

_REASON = arg("--reason", metavar="TEXT", default="", help="why, kept with the record")
_PROPOSE = flag("--propose", "write the card now, to take effect when it is merged")


@command(
    RECORDS._replace(options=RECORDS.options | {"nargs": "*"}),
    flag("--low", "confirm every record that has only minor changes"),
    flag("--merged", "settle every merged card: give it a plain status, and no on-merge line"),
    examples=["waypost verify k3f9 7hq2", "waypost verify --low", "waypost verify --merged"],
)
def verify(call: Call) -> Reply:
    """Verifying again recaptures the pins and clears "needs review"."""
    args, project = call.args, call.project
    if args.low + args.merged + bool(args.ids) != 1:
        raise InputError("usage", "Give either the ids to verify, or --low, or --merged.")
    if args.merged:
        return _changed(govern.settle(project), "Settled ", "No merged card is left to settle.")
    verified = govern.confirm_low(project) if args.low else govern.verify(project, args.ids)
    return _changed(verified, "Verified ", "No record has only minor changes.")


@command(RECORDS, _REASON, examples=["waypost reject k3f9"])
def reject(call: Call) -> Reply:
    """A mined candidate is noted in .waypost/dismissed, so that nobody is offered it again."""
    return _changed(govern.reject(call.project, call.args.ids, call.args.reason))


@command(
    arg("old", metavar="OLD", nargs="+", help="the records that no longer hold"),
    arg("--by", metavar="NEW", nargs="+", action="extend", required=True, help="their successors"),
    _PROPOSE,
    examples=["waypost supersede k3f9 --by 7hq2", "waypost supersede k3f9 --by 7hq2 m2x8"],
)
def supersede(call: Call) -> Reply:
    args = call.args
    return _changed(govern.supersede(call.project, args.old, args.by, propose=args.propose))


@command(
    RECORDS,
    _REASON,
    flag("--archive", "it was true, and is now only of historical interest"),
    _PROPOSE,
    examples=['waypost retire k3f9 --reason "The gateway dedupes by itself now"'],
)
def retire(call: Call) -> Reply:
    args = call.args
    views = govern.retire(
        call.project, args.ids, args.reason, archive=args.archive, propose=args.propose
    )
    verb = "Proposed" if args.propose else "Archived" if args.archive else "Retired"
    if len(args.ids) > 1:
        return _changed(views, f"{verb} ")
    return cards.done(verb, views[0], *([next_step(views[0].entry).text] if args.propose else []))


@command(RECORD, examples=["waypost revive k3f9"])
def revive(call: Call) -> Reply:
    view = govern.revive(call.project, call.args.id)
    return cards.done("Revived as", view, next_step(view.entry).text)


@command(RECORD, examples=["waypost share k3f9"])
def share(call: Call) -> Reply:
    view = govern.share(call.project, call.args.id)
    return cards.done("Shared", view, f"Commit {view.entry.path} so that others get it.")


def _changed(views: Sequence[View], verb: str = "", when_empty: str = "") -> Reply:
    lines = []
    for view in views:
        first, *rest = cards.brief(view)
        lines += [verb + first, *rest]
    if any(view.entry.authority == Authority.CARD for view in views):
        lines.append("Commit .waypost/ to share this.")
    return cards.listed(views, lines, when_empty)


@command(
    arg("id", metavar="ID", help="an id or alias, or a unique start or end of an id"),
    examples=["waypost forget k3f9"],
)
def forget(call: Call) -> Reply:
    """Its card, its drafts and the notes that say the same go too. It names what still holds it.
    To withdraw a record and keep its history, use `retire`."""
    record = show.get_by_id(call.project, call.args.id).record
    if call.may_ask:
        terminal.say(cards.heading(record))
        if not terminal.confirm("Erase it for good?", default=False):
            return Reply(None, "Nothing was erased.")
    gone = maintenance.forget(call.project, record.id)
    elsewhere = list(
        cards.fields(
            ("commits", gone.commits),
            ("backups", gone.backups),
            ("sites", gone.sites),
            ("other worktrees", gone.other_cards),
            ("files", gone.files),
            ("other records", gone.quoted_in),
        )
    )
    lines = [f"Erased {gone.id} from the journal, the drafts, the activity log and every index."]
    lines += [f"Erased {count(gone.notes, 'note')} that said the same."] if gone.notes else []
    lines += [f"Deleted {gone.card}."] if gone.card else []
    lines += [f"Removed the links from {', '.join(gone.linked_from)}."] if gone.linked_from else []
    lines += ["", "These still hold it:", *elsewhere] if elsewhere else []
    return Reply(gone._asdict(), lines)
