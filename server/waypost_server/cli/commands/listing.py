"""`list`: records in every status."""

from waypost.operations import show
from waypost.records.record import STATUSES
from waypost_server.cli import cards
from waypost_server.cli.command import Call, Reply, arg, command


@command(
    arg("--kind", metavar="K", help="only this kind"),
    arg("--status", metavar="S", help=f"only one of {', '.join(STATUSES)}"),
    examples=["waypost list", "waypost list --kind deadend --status verified"],
)
def list_(call: Call) -> Reply:
    kind, status = call.args.kind, call.args.status
    views, problems = show.list_records(call.project, kind, status)
    for problem in problems:
        call.warn(str(problem))
    empty = "No record matches." if kind or status else "No records yet. Try `waypost add --help`."
    return cards.listed(views, (line for view in views for line in cards.brief(view)), empty)
