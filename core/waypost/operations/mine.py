"""Proposing dead ends from reverted commits."""

from typing import NamedTuple

from waypost.operations.base import operation
from waypost.project import Project
from waypost.records.record import View
from waypost.sources.reverts import mining

DEFAULT_LIMIT = mining.DEFAULT_LIMIT


class MinedRecords(NamedTuple):
    proposed: list[View]
    remaining: int  # reverts that ranked lower
    notes: list[str]


@operation
def mine(project: Project, limit: int = DEFAULT_LIMIT) -> MinedRecords:
    """Consider the best `limit` reverts, those already proposed included."""
    mined = mining.mine(
        project.catalog, project.editor, project.tree, limit=limit, progress=project.progress
    )
    project.git.require_usable()
    views = project.views.of(mined.proposed, search=False)
    return MinedRecords(views, mined.remaining, list(mined.notes))
