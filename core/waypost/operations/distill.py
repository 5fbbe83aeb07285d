"""Proposing records from a branch's checkpoints and notes."""

from collections.abc import Sequence
from typing import NamedTuple

from waypost.context import choosing
from waypost.operations.base import operation
from waypost.pins.pin import Place
from waypost.project import Project
from waypost.records.index import schema
from waypost.records.record import Entry, Record, View
from waypost.sources import distill as distilling

# A record that a note clearly belongs in is among its best few matches.
_LOOKED_AT = 3


class DistilledRecords(NamedTuple):
    proposed: list[tuple[View, Record | None]]  # each with the record that it may belong in
    known: list[tuple[str, Record]]  # each title, with the record that already says it


@operation
def distill(project: Project) -> DistilledRecords:
    any_in_force = project.catalog.count(schema.ACTIVE) > 0

    def nearest(text: str, places: Sequence[Place]) -> Entry | None:
        hits = project.search.find(text, places, _LOOKED_AT, search=False) if any_in_force else []
        chosen = choosing.asked(hits, project.search.topic(text), text).hits if hits else []
        return chosen[0].view.entry if chosen else None

    done = distilling.distill(
        project.tasks, project.catalog, project.editor, project.tree, nearest, project.progress
    )
    views = project.views.of(proposal.entry for proposal in done.proposals)
    nearby = [found.belongs_to.record if found.belongs_to else None for found in done.proposals]
    known = [(title, entry.record) for title, entry in done.known]
    return DistilledRecords(list(zip(views, nearby, strict=True)), known)
