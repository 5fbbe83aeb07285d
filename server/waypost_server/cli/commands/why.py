"""`why`: why the code at a place is as it is."""

from waypost.operations import places
from waypost.operations.why import why
from waypost_server.cli import cards
from waypost_server.cli.command import PLACE_HELP, Call, Reply, arg, command


@command(
    arg("place", metavar="PLACE", help=PLACE_HELP),
    examples=["waypost why src/pay.py:14", "waypost why src/pay.py::Gateway.charge"],
)
def why_(call: Call) -> Reply:
    place = call.place(call.args.place)
    views = why(call.project, place).records
    if not views:
        places.require_existing(call.project, place)
    lines = (line for view in views for line in (*cards.with_body(view), ""))
    return cards.listed(views, lines, f"Nothing is recorded about {place}.")
