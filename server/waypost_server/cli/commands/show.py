"""`show`: one record in full."""

from collections.abc import Iterator

from waypost.records.history import Step, history
from waypost.records.json import record_json
from waypost.records.record import View
from waypost_server.cli import cards
from waypost_server.cli.command import RECORD, Call, Reply, command, flag
from waypost_server.cli.terminal import bold, dim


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
        from waypost.sources.adr.suggestions import suggested_pins

        data["suggested_pins"] = [str(place) for place in suggested_pins(view.record, project.tree)]
        lines += _suggestions(view, data["suggested_pins"])
    if call.args.history:
        steps = history(view.entry, project.journal, project.git)
        data["history"] = [step._asdict() for step in steps]
        lines += ["", bold("History"), *map(_step, steps)]
    return Reply(data, lines)


def _suggestions(view: View, places: list[str]) -> Iterator[str]:
    if places:
        yield from ("", bold("Suggested pins") + dim(f"  (waypost pin {view.record.id} PLACE)"))
        yield from (f"  {place}" for place in places)


def _step(step: Step) -> str:
    through = f"{step.channel} {step.commit[:10]}" if step.commit else step.channel
    return f"  {dim(step.time)}  {step.actor or 'someone'} {step.action} {dim(f'({through})')}"
