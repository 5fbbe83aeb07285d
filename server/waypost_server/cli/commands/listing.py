"""`list`: records in every status."""

from waypost.operations import show
from waypost.records.record import STATUSES
from waypost_server.cli import cards
from waypost_server.cli.command import PLACE_HELP, Call, Reply, arg, command, many


@command(
    arg("--kind", metavar="K", help="only this kind"),
    arg("--status", metavar="S", help=f"only one of {', '.join(STATUSES)}"),
    many("--tag", "T", "only those with this tag"),
    many("--at", "PLACE", f"only those about a folder or {PLACE_HELP}"),
    examples=[
        "waypost list",
        "waypost list --kind deadend --status verified",
        "waypost list --tag payments --at src/pay",
    ],
)
def list_(call: Call) -> Reply:
    args = call.args
    views, problems = show.list_records(
        call.project, args.kind, args.status, args.tag, call.asked_about(args.at)
    )
    for problem in problems:
        call.warn(str(problem))
    is_filtered = args.kind or args.status or args.tag or args.at
    empty = "No record matches." if is_filtered else "No records yet. Try `waypost add --help`."
    return cards.listed(views, (line for view in views for line in cards.brief(view)), empty)
