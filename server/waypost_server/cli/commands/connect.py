"""`pin`, `unpin`, `link` and `unlink`: tie a record to code, and to other records."""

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
    entry, place = call.find(call.args.id), call.place(call.args.place)
    return cards.done(call, "Pinned", call.project.recorder.pin(entry, place, move=call.args.move))


@command(RECORD, _PLACE, examples=["waypost unpin k3f9 src/pay.py:12-20"])
def unpin(call: Call) -> Reply:
    """Give the place as the card has it or as it is today. A bare path means every pin there."""
    entry, place = call.find(call.args.id), call.place(call.args.place)
    return cards.done(call, "Unpinned", call.project.recorder.unpin(entry, place))


@command(RECORD, _RELATION, _TARGET, examples=["waypost link k3f9 depends-on 7hq2"])
def link(call: Call) -> Reply:
    args = call.args
    target = call.find(args.target)
    entry = call.project.recorder.link(call.find(args.id), args.relation, target)
    return cards.done(call, "Linked", entry, f"{args.relation} {target.record.id}")


@command(RECORD, _RELATION, _TARGET, examples=["waypost unlink k3f9 depends-on 7hq2"])
def unlink(call: Call) -> Reply:
    args = call.args
    entry = call.project.recorder.unlink(call.find(args.id), args.relation, args.target)
    return cards.done(call, "Unlinked", entry)
