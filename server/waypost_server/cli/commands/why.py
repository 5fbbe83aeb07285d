"""`why`: why the code at a place is as it is."""

from collections.abc import Iterator, Sequence

from waypost.operations.why import Why, WhyRequest, why
from waypost.plural import count
from waypost.present.records import BACK_HERE, summary
from waypost.values.history import PastCommit
from waypost.values.record import View
from waypost_server.cli import cards, commits
from waypost_server.cli.command import PLACE_HELP, Call, Reply, arg, command, flag
from waypost_server.cli.terminal import dim, red

# So that the usual answer fits a screen.
_BODY_LINES, _FORGE_LINES, _WIDER_RECORDS = 10, 8, 8


@command(
    arg("place", metavar="PLACE", help=PLACE_HELP),
    flag("--full", "shorten no record, message or passage to fit a screen"),
    flag("--no-history", "show only records, and search no history"),
    examples=["waypost why src/pay.py:14", "waypost why src/pay.py::Gateway.charge"],
)
def why_(call: Call) -> Reply:
    """It shows the records about the very place, the commits that best explain it, and then a line
    for each record about the whole file."""
    request = WhyRequest(
        call.place(call.args.place), history=not call.args.no_history, must_exist=True
    )
    found = why(call.project, request)
    return Reply(found.to_json(), _lines(found, full=call.args.full))


def _lines(found: Why, *, full: bool) -> Iterator[str]:
    history = found.history
    for view in found.here:
        yield from [red(BACK_HERE)] if found.is_back(view) else []
        yield from (*(cards.with_body(view) if full else _record(view)), "")
    if not found.records:
        yield f"Nothing is recorded about {found.place}."
        if others := found.elsewhere:
            yield dim(f"Elsewhere in the file: {count(len(others), 'record')}.")
        yield from [""] if history.commits else []
    shown = history.commits if full else _in_short(history.commits)
    yield from commits.section(history, (_commit(past, full=full) for past in shown))
    if found.wider:
        yield from [""] if history.notes else []
        yield from _wider(found.wider, full=full)


def _record(view: View) -> Iterator[str]:
    body = view.record.body
    if (short := commits.abridged(body, _BODY_LINES)) != body:
        rest = dim(f"`waypost show {view.record.id}` has the rest.")
        body = f"{(body.startswith('#') and summary(body, 600)) or short}\n{rest}"
    return cards.brief(view, *body.splitlines())


def _in_short(ranked: Sequence[PastCommit]) -> Iterator[PastCommit]:
    """After the best, each commit says a few sentences, and none that were said above."""
    yield from ranked[:1]
    for at, past in enumerate(ranked[1:], 1):
        if past.pull and (past.reason or past.nearby):
            past = past._replace(pull=past.pull._replace(description=""))
        if any(past.reason == above.reason for above in ranked[:at]):
            past = past._replace(reason="")
        elif past.passage != past.reason:
            past = past._replace(reason=f"{past.passage} {dim('…')}")
        yield past


def _commit(past: PastCommit, *, full: bool) -> Iterator[str]:
    yield from commits.explained(past)
    if past.pull:
        yield from commits.discussion(past.pull, None if full else _FORGE_LINES)


def _wider(views: list[View], *, full: bool) -> Iterator[str]:
    yield dim("About the whole file:")
    for view in views if full else views[:_WIDER_RECORDS]:
        if full:
            yield from (*cards.with_body(view), "")
        else:
            review = f" · {view.priority.label}" if view.priority else ""
            yield cards.heading(view.record) + dim(f" · {view.record.id}{review}")
    if not full and views[_WIDER_RECORDS:]:
        yield dim(f"And {len(views) - _WIDER_RECORDS} more, which `--full` shows.")
