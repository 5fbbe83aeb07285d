"""`why`: why the code at a place is as it is."""

from collections.abc import Iterator

from waypost.history.answer import History
from waypost.operations import places
from waypost.operations.why import history, why
from waypost.pins.pin import Place
from waypost.records.json import record_json
from waypost.records.record import View
from waypost_server.cli import cards, commits
from waypost_server.cli.command import PLACE_HELP, Call, Reply, arg, command, flag
from waypost_server.cli.terminal import bold, dim


@command(
    arg("place", metavar="PLACE", help=PLACE_HELP),
    flag("--no-history", "show only records, and ask git nothing"),
    examples=["waypost why src/pay.py:14", "waypost why src/pay.py::Gateway.charge"],
)
def why_(call: Call) -> Reply:
    """It shows the records about the place, and then the commits that best explain it."""
    place = call.place(call.args.place)
    views = why(call.project, place).records
    if not views:
        places.require_existing(call.project, place)
    data = {"records": [record_json(view) for view in views]}
    if call.args.no_history:
        return Reply(data, _lines(place, views, History()))
    past = history(call.project, place)
    return Reply(data | past.to_json(), _lines(place, views, past))


def _lines(place: Place, views: list[View], past: History) -> Iterator[str]:
    for view in views:
        yield from (*cards.with_body(view), "")
    if not views:
        yield f"Nothing is recorded about {place}."
    if past.commits:
        yield from [] if views else [""]
        yield f"{bold('History')} {dim('(from git, unverified)')}"
        for commit in past.commits:
            yield from (*commits.explained(commit), "")
    if past.note:
        yield dim(past.note)
