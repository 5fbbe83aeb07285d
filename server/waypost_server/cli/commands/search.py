"""`search` and `used`."""

from waypost.errors import InputError
from waypost.operations.search import SearchRequest, mark_used, search
from waypost_server.cli import cards
from waypost_server.cli.command import PLACE_HELP, RECORD, Call, Reply, arg, command, many, positive
from waypost_server.cli.terminal import dim


@command(
    arg("query", metavar="QUERY", nargs="*", help="words, an id, or a pasted error"),
    many("--at", "PLACE", f"favour what is pinned to {PLACE_HELP}"),
    arg("--limit", metavar="N", type=positive, default=10, help="at most this many (10)"),
    examples=["waypost search idempotency key", "waypost search retries --at src/pay.py"],
)
def search_(call: Call) -> Reply:
    project, query = call.project, " ".join(call.args.query)
    if not (call.args.query or call.args.at):
        raise InputError("usage", "Give some words or a place, as in `waypost search retries`.")
    found = search(project, SearchRequest(query, call.asked_about(call.args.at), call.args.limit))
    hits = found.hits
    lines = (line for hit in hits for line in cards.brief(hit.view, dim("; ".join(hit.reasons))))
    return Reply(found.to_json(), lines if hits else "No verified record matches.")


@command(RECORD, examples=["waypost used k3f9"])
def used(call: Call) -> Reply:
    """It lifts the record a little in your own searches. It never changes a status."""
    return cards.done("Noted as useful:", mark_used(call.project, call.args.id))
