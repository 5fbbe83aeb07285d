"""`search` and `used`."""

from collections.abc import Iterator

from waypost.errors import InputError
from waypost.operations.search import Matches, SearchRequest, mark_used, search
from waypost.values.history import PastCommit
from waypost_server.cli import cards, commits
from waypost_server.cli.command import (
    PLACE_HELP,
    RECORD,
    Call,
    Reply,
    arg,
    command,
    flag,
    many,
    positive,
)
from waypost_server.cli.terminal import dim


@command(
    arg("query", metavar="QUERY", nargs="*", help="words, an id, or a pasted error"),
    many("--at", "PLACE", f"favour what is pinned to {PLACE_HELP}"),
    arg("--limit", metavar="N", type=positive, default=10, help="at most this many (10)"),
    flag("--no-history", "show only records, and search no history"),
    examples=["waypost search idempotency key", "waypost search retries --at src/pay.py"],
)
def search_(call: Call) -> Reply:
    """It shows the verified records that match, and then the commits that bear on the words."""
    project, query = call.project, " ".join(call.args.query)
    if not (call.args.query or call.args.at):
        raise InputError("usage", "Give some words or a place, as in `waypost search retries`.")
    at, history = call.asked_about(call.args.at), not call.args.no_history
    found = search(project, SearchRequest(query, at, call.args.limit, history))
    return Reply(found.to_json(), _lines(found))


def _lines(found: Matches) -> Iterator[str]:
    for hit in found.hits:
        yield from cards.brief(hit.view, dim("; ".join(hit.reasons)))
    yield from [] if found.hits else ["No verified record matches."]
    yield from [""] if found.history.commits else []
    yield from commits.section(found.history, map(_commit, found.history.commits))


def _commit(past: PastCommit) -> Iterator[str]:
    yield from commits.heading(past)
    if past.passage != past.subject:
        yield from filter(None, commits.indented(past.passage))


@command(RECORD, examples=["waypost used k3f9"])
def used(call: Call) -> Reply:
    """It lifts the record a little in your own searches. It never changes a status."""
    return cards.done("Noted as useful:", mark_used(call.project, call.args.id))
