"""`forget`: erase a record for real."""

from waypost.operations import maintenance, show
from waypost.plural import count
from waypost_server.cli import cards, terminal
from waypost_server.cli.command import Call, Reply, arg, command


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
