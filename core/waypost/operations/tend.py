"""The brief with which a coding agent brings the records up to date. It changes nothing."""

from typing import Any, NamedTuple

from waypost.errors import InputError
from waypost.operations.base import operation
from waypost.operations.review import code_changes
from waypost.present.brief import brief
from waypost.project import Project
from waypost.records.chores import chores
from waypost.values.review import Chores

DEFAULT_CHARS = 12_000
_LEAST_CHARS = 3_000


class TendRequest(NamedTuple):
    max_chars: int = DEFAULT_CHARS


class Brief(NamedTuple):
    text: str
    asked: Chores  # those that the text asks for
    left_out: int  # how many records did not fit

    def to_json(self) -> dict[str, Any]:
        ids = {name: [v.record.id for v in views] for name, views in self.asked.lists.items()}
        return {"text": self.text, **ids, "merged": self.asked.merged, "left_out": self.left_out}


@operation
def tend(project: Project, request: TendRequest) -> Brief:
    if request.max_chars < _LEAST_CHARS:
        message = f"A brief needs at least {_LEAST_CHARS:,} characters."
        raise InputError("usage", message, "Allow it more.")
    found = chores(project.catalog, project.views, project.tree)
    text, asked = brief(
        found, lambda view: code_changes(project, view, code_only=True), request.max_chars
    )
    return Brief(text, asked, found.records - asked.records)
