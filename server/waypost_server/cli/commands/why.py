"""`why`: why the code at a place is as it is."""

from collections.abc import Iterator

from waypost.operations.why import Why, WhyRequest, why
from waypost.plural import count
from waypost.present.history import UNVERIFIED
from waypost.present.records import BACK_HERE
from waypost_server.cli import cards
from waypost_server.cli.cards import explained
from waypost_server.cli.command import PLACE_HELP, Call, Reply, arg, command, flag
from waypost_server.cli.terminal import bold, dim, red


@command(
    arg("place", metavar="PLACE", help=PLACE_HELP),
    flag("--no-history", "show only records, and search no history"),
    examples=["waypost why src/pay.py:14", "waypost why src/pay.py::Gateway.charge"],
)
def why_(call: Call) -> Reply:
    """It shows the records about the place, and then the commits that best explain it."""
    request = WhyRequest(
        call.place(call.args.place), history=not call.args.no_history, must_exist=True
    )
    found = why(call.project, request)
    return Reply(found.to_json(), _lines(found))


def _lines(found: Why) -> Iterator[str]:
    views, past = found.records, found.history
    for view in views:
        yield from [red(BACK_HERE)] if found.is_back(view) else []
        yield from (*cards.with_body(view), "")
    if not views:
        yield f"Nothing is recorded about {found.place}."
    if others := found.elsewhere:
        yield dim(f"Elsewhere in the file: {count(len(others), 'record')}.")
    if past.commits:
        yield from [] if views else [""]
        yield f"{bold('History')} {dim(f'({UNVERIFIED})')}"
        for commit in past.commits:
            yield from (*explained(commit), "")
    if past.note:
        yield dim(past.note)
