"""`show`: one record in full."""

from attrs import frozen

from waypost.context import blocks
from waypost.operations.show import get
from waypost.project import Project
from waypost.records.record import View
from waypost_server.mcp.tool import (
    MAX_ANSWER_CHARS,
    tool,
)


@frozen
class Arguments:
    id: str


@tool("show", "One record in full.", Arguments)
def show(project: Project, given: Arguments) -> str:
    return in_full(get(project, given.id.strip().strip("[]")), MAX_ANSWER_CHARS)


def in_full(view: View, max_chars: int) -> str:
    """A record with its status, origin, links and tripwires, as a block of data."""
    record = view.record
    standing = str(record.status) if view.entry.present else "not in this checkout"
    if not view.entry.active:
        standing += ", so it does not apply"
    marks = [f"status: {standing}. {record.status_reason}", f"origin: {record.origin.type}"]
    marks += [f"file: {view.entry.path}"] if view.entry.path else []
    marks += [f"{link.relation} {link.target}" for link in record.links]
    marks += [f"pattern: {pattern}" for pattern in record.patterns]
    marks += [f"error: {error}" for error in record.errors]
    text = blocks.record_forms(view, marks=marks)[-1]
    if len(text) > max_chars:
        text = text[:max_chars] + "\n  (cut short)\n"
    return blocks.OPENING + text + blocks.CLOSING
