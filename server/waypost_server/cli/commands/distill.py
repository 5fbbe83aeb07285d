"""`distill`: propose records from this branch's checkpoints and notes."""

from collections.abc import Iterator, Sequence

from waypost.pins.pin import Place
from waypost.privacy.display import count
from waypost.records.json import record_json
from waypost.records.record import Entry, View
from waypost.sources import distill as distilling
from waypost_server.cli import cards
from waypost_server.cli.command import Call, Reply, command


@command(examples=['waypost note "Retries reuse the key" --kind decision', "waypost distill"])
def distill(call: Call) -> Reply:
    """Decisions become decisions, observations knowledge, and unresolved problems risks."""
    project = call.project

    def nearest(text: str, places: Sequence[Place]) -> Entry | None:
        return next(
            (hit.view.entry for hit in project.search.find(text, places) if hit.clear), None
        )

    done = distilling.distill(
        project.tasks, project.catalog, project.recorder, project.tree, nearest
    )
    views = project.views.of(proposal.entry for proposal in done.proposals)
    records = [
        {**record_json(view), "belongs_to": home and home.record.id}
        for view, (_, home) in zip(views, done.proposals, strict=True)
    ]
    known = [{"title": title, "id": entry.record.id} for title, entry in done.known]
    return Reply({"records": records, "known": known}, _lines(views, done))


def _lines(views: list[View], done: distilling.Distilled) -> Iterator[str]:
    for view, (_, home) in zip(views, done.proposals, strict=True):
        notes = [f"It may belong in {home.record.id}: {home.record.title}"] if home else []
        yield from cards.brief(view, *notes)
    for title, entry in done.known:
        if entry.record.origin.type != "distill":
            yield f'{entry.record.id} already says "{title}".'
    if views:
        yield f"\nProposed {count(len(views), 'record')}. `waypost review` goes through them."
    elif done.known:
        yield "Nothing new to propose."
    else:
        yield "This branch has no decisions or notes yet. `waypost note TEXT` takes one."
