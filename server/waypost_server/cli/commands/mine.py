"""`mine`: propose dead ends from reverted commits."""

from collections.abc import Iterator

from waypost.operations.attempt import attempt_diff
from waypost.operations.mine import DEFAULT_LIMIT, mine
from waypost.plural import count
from waypost.records.json import record_json
from waypost.records.record import View
from waypost.tripwires.finding import reason
from waypost_server.cli import attempts, cards
from waypost_server.cli.command import Call, Reply, arg, command, positive


@command(
    arg(
        "--limit",
        type=positive,
        default=DEFAULT_LIMIT,
        metavar="N",
        help="consider the best N reverts, those already proposed included (default: 10)",
    ),
    examples=["waypost mine", "waypost mine --limit 30"],
)
def mine_(call: Call) -> Reply:
    limit = call.args.limit
    mined = mine(call.project, limit)
    for note in mined.notes:
        call.warn(note)
    views = mined.proposed
    data = {"records": [record_json(view) for view in views], "remaining": mined.remaining}
    return Reply(data, _lines(call, views, mined.remaining, limit))


def _lines(call: Call, views: list[View], remaining: int, limit: int) -> Iterator[str]:
    for view in views:
        yield from cards.brief(view, reason(view.record))
        yield from attempts.in_brief(attempt_diff(call.project, view))
        yield ""
    if views:
        yield f"Proposed {count(len(views), 'dead end')}. `waypost review` goes through them."
    else:
        yield "No new dead ends to propose."
    if remaining:
        more = count(remaining, "more revert")
        yield f"{more} ranked lower: `waypost mine --limit {limit + remaining}` looks at them all."
