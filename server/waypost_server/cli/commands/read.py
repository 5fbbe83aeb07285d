"""`why`, `show` and `list`."""

from collections.abc import Iterator

from waypost.records import cleaning, stored
from waypost.records.history import Step, history
from waypost.records.record import STATUSES, View, importance
from waypost.records.shapes import record_json
from waypost_server.cli import cards
from waypost_server.cli.command import PLACE_HELP, RECORD, Call, Reply, arg, command, flag
from waypost_server.cli.terminal import bold, dim


@command(
    arg("place", metavar="PLACE", help=PLACE_HELP),
    examples=["waypost why src/pay.py:14", "waypost why src/pay.py::Gateway.charge"],
)
def why(call: Call) -> Reply:
    project, place = call.project, call.place(call.args.place)
    project.views.settle()
    views = project.views.at(place)
    if not (views or project.tree.exists(place.path) or project.tree.ignore.ignores(place.path)):
        raise project.tree.no_such_file(place.path)
    lines = (line for view in views for line in (*cards.with_body(view), ""))
    return cards.listed(views, lines, f"Nothing is recorded about {place}.")


@command(
    RECORD,
    flag("--history", "who did what, and through which channel"),
    examples=["waypost show k3f9", "waypost show k3f9 --history"],
)
def show(call: Call) -> Reply:
    project = call.project
    view = project.views.one(call.find(call.args.id))
    data, lines = record_json(view), list(cards.full(view))
    if linked := [e.record for e in project.catalog.linking_to(view.record.id) if e.present]:
        lines += ["", bold("Linked from")]
        lines += [
            f"  {record.id} {dim(link.relation)}"
            for record in linked
            for link in record.links
            if link.target == view.record.id
        ]
    if view.entry.home == "source":
        from waypost.sources.suggestions import suggested_pins

        data["suggested_pins"] = [str(place) for place in suggested_pins(view.record, project.tree)]
        lines += _suggestions(view, data["suggested_pins"])
    if call.args.history:
        steps = history(view.entry, project.journal, project.git)
        data["history"] = [step._asdict() for step in steps]
        lines += ["", bold("History"), *map(_step, steps)]
    return Reply(data, lines)


@command(
    arg("--kind", metavar="K", help="only this kind"),
    arg("--status", metavar="S", help=f"only one of {', '.join(STATUSES)}"),
    examples=["waypost list", "waypost list --kind deadend --status verified"],
)
def list_(call: Call) -> Reply:
    catalog, kind, status = call.project.catalog, call.args.kind, call.args.status
    if kind and not catalog.count(stored.KIND + cleaning.kind(kind)):
        cleaning.known_kind(kind)
    entries = catalog.having(stored.KIND + cleaning.kind(kind)) if kind else catalog.all()
    status = status and cleaning.status(status)
    entries = [e for e in entries if e.present and status in (None, e.record.status)]
    views = call.project.views.of(sorted(entries, key=lambda entry: importance(entry.record)))
    for problem in catalog.problems():
        call.warn(str(problem))
    empty = "No record matches." if kind or status else "No records yet. Try `waypost add --help`."
    return cards.listed(views, (line for view in views for line in cards.brief(view)), empty)


def _suggestions(view: View, places: list[str]) -> Iterator[str]:
    if places:
        yield from ("", bold("Suggested pins") + dim(f"  (waypost pin {view.record.id} PLACE)"))
        yield from (f"  {place}" for place in places)


def _step(step: Step) -> str:
    through = f"{step.channel} {step.commit[:10]}" if step.commit else step.channel
    return f"  {dim(step.time)}  {step.actor or 'someone'} {step.action} {dim(f'({through})')}"
