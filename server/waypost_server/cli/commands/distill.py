"""`distill`: propose records from this branch's checkpoints and notes."""

from collections.abc import Iterator

from waypost.operations.distill import DistilledRecords, distill
from waypost.plural import count
from waypost.records.json import record_json
from waypost_server.cli import cards
from waypost_server.cli.command import Call, Reply, command


@command(examples=['waypost note "Retries reuse the key" --kind decision', "waypost distill"])
def distill_(call: Call) -> Reply:
    """Decisions become decisions, observations knowledge, and unresolved problems risks."""
    done = distill(call.project)
    records = [
        {**record_json(view), "belongs_to": belongs_to and belongs_to.id}
        for view, belongs_to in done.proposed
    ]
    known = [{"title": title, "id": record.id} for title, record in done.known]
    return Reply({"records": records, "known": known}, _lines(done))


def _lines(done: DistilledRecords) -> Iterator[str]:
    for view, other in done.proposed:
        notes = [f"It may belong in {other.id}: {other.title}"] if other else []
        yield from cards.brief(view, *notes)
    for title, record in done.known:
        if record.origin.type != "distill":
            yield f'{record.id} already says "{title}".'
    if done.proposed:
        records = count(len(done.proposed), "record")
        yield f"\nProposed {records}. `waypost review` goes through them."
    elif done.known:
        yield "Nothing new to propose."
    else:
        yield "This branch has no decisions or notes yet. `waypost note TEXT` takes one."
