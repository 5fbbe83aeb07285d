"""`why` and `list`."""

from waypost.records.index.listing import listed
from waypost.records.record import STATUSES
from waypost_server.cli import cards
from waypost_server.cli.command import PLACE_HELP, Call, Reply, arg, command


@command(
    arg("place", metavar="PLACE", help=PLACE_HELP),
    examples=["waypost why src/pay.py:14", "waypost why src/pay.py::Gateway.charge"],
)
def why(call: Call) -> Reply:
    project, place = call.project, call.place(call.args.place)
    project.views.settle([place.path])
    views = project.views.at(place)
    if not (views or project.tree.exists(place.path) or project.tree.ignore.ignores(place.path)):
        raise project.tree.no_such_file(place.path)
    lines = (line for view in views for line in (*cards.with_body(view), ""))
    return cards.listed(views, lines, f"Nothing is recorded about {place}.")


@command(
    arg("--kind", metavar="K", help="only this kind"),
    arg("--status", metavar="S", help=f"only one of {', '.join(STATUSES)}"),
    examples=["waypost list", "waypost list --kind deadend --status verified"],
)
def list_(call: Call) -> Reply:
    catalog, kind, status = call.project.catalog, call.args.kind, call.args.status
    views = call.project.views.of(listed(catalog, kind, status))
    for problem in catalog.problems():
        call.warn(str(problem))
    empty = "No record matches." if kind or status else "No records yet. Try `waypost add --help`."
    return cards.listed(views, (line for view in views for line in cards.brief(view)), empty)
