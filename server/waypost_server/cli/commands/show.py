"""`show`: one record in full."""

from collections.abc import Iterator

from waypost.operations.attempt import attempt_diff
from waypost.operations.show import Step, details
from waypost.records.json import record_json
from waypost.records.record import View
from waypost_server.cli import attempts, cards
from waypost_server.cli.command import RECORD, Call, Reply, command, flag
from waypost_server.cli.terminal import bold, dim


@command(
    RECORD,
    flag("--history", "who did what, and the text that each edit replaced"),
    examples=["waypost show k3f9", "waypost show k3f9 --history"],
)
def show(call: Call) -> Reply:
    found = details(call.project, call.args.id, with_history=call.args.history)
    data, lines = record_json(found.view), list(cards.full(found.view))
    if not call.json and (tried := attempt_diff(call.project, found.view)):
        lines += ["", bold(tried.caption), *attempts.coloured(tried.short)]
    if found.linked_from:
        lines += ["", bold("Linked from")]
        lines += [f"  {link.target} {dim(link.relation)}" for link in found.linked_from]
    if found.suggested_pins is not None:
        data["suggested_pins"] = [str(place) for place in found.suggested_pins]
        lines += _suggestions(found.view, data["suggested_pins"])
    if found.history is not None:
        data["history"] = [step._asdict() for step in found.history]
        lines += ["", bold("History"), *(line for step in found.history for line in _step(step))]
    return Reply(data, lines)


def _suggestions(view: View, places: list[str]) -> Iterator[str]:
    if places:
        yield from ("", bold("Suggested pins") + dim(f"  (waypost pin {view.record.id} PLACE)"))
        yield from (f"  {place}" for place in places)


def _step(step: Step) -> Iterator[str]:
    through = f"{step.channel} {step.commit[:10]}" if step.commit else step.channel
    yield f"  {dim(step.time)}  {step.actor or 'someone'} {step.action} {dim(f'({through})')}"
    for field, text in (step.replaced or {}).items():
        yield dim(f"      the {field} had been:")
        yield from (f"        {line}".rstrip() for line in text.split("\n"))
