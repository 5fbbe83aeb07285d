"""`pin`, `unpin`, `link` and `unlink`: tie a record to code, and to other records."""

from waypost.operations import edit, show
from waypost.records.record import RELATIONS
from waypost_server.cli import cards
from waypost_server.cli.command import PLACE_HELP, RECORD, Call, Reply, arg, command, flag

_PLACE = arg("place", metavar="PLACE", help=PLACE_HELP)
_RELATION = arg("relation", metavar="RELATION", help=", ".join(RELATIONS))
_TARGET = arg("target", metavar="ID", help="the record that it points to")


@command(
    RECORD,
    _PLACE,
    flag("--move", "replace its lost or changed pins, or its only one"),
    examples=[
        "waypost pin k3f9 src/pay.py::Gateway.charge",
        "waypost pin k3f9 pay.py:40-52 --move",
    ],
)
def pin(call: Call) -> Reply:
    args = call.args
    return cards.done(
        "Pinned", edit.pin(call.project, args.id, call.place(args.place), move=args.move)
    )


@command(RECORD, _PLACE, examples=["waypost unpin k3f9 src/pay.py:12-20"])
def unpin(call: Call) -> Reply:
    """Give the place as the card has it or as it is today. A bare path means every pin there."""
    args = call.args
    return cards.done("Unpinned", edit.unpin(call.project, args.id, call.place(args.place)))


@command(RECORD, _RELATION, _TARGET, examples=["waypost link k3f9 depends-on 7hq2"])
def link(call: Call) -> Reply:
    args = call.args
    target = show.get(call.project, args.target).record.id
    view = edit.link(call.project, args.id, args.relation, target)
    return cards.done("Linked", view, f"{args.relation} {target}")


@command(RECORD, _RELATION, _TARGET, examples=["waypost unlink k3f9 depends-on 7hq2"])
def unlink(call: Call) -> Reply:
    args = call.args
    return cards.done("Unlinked", edit.unlink(call.project, args.id, args.relation, args.target))
