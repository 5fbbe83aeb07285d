"""A branch's task, notes and activity as pieces of context."""

from collections.abc import Iterable

from waypost.present.agent import line, quoted
from waypost.present.records import summary
from waypost.present.work import task_parts
from waypost.text.budget import Piece
from waypost.values.work import DEFAULT_CONTEXT, Note, Task

# The title alone; then progress, what is pending and the last error, in brief; then everything.
_BRIEF_FIELDS = ("progress", "pending", "error")
_BRIEF_ITEMS = 5


def task_piece(task: Task) -> Piece:
    name = "" if task.context == DEFAULT_CONTEXT else f" ({task.context})"
    head = line(f"- Task{name}: {task.title or 'untitled'}")
    brief = "".join(
        _section(heading, map(_shortened, items[:_BRIEF_ITEMS]), len(items) - _BRIEF_ITEMS)
        for field, heading, items in task_parts(task)
        if field in _BRIEF_FIELDS
    )
    whole = "".join(_section(heading, items) for _, heading, items in task_parts(task))
    return Piece("task", task.context, list(dict.fromkeys([head, head + brief, head + whole])))


def note_piece(note: Note) -> Piece:
    head = line(f"- [{note.id}] {note.kind.capitalize()}:")
    forms = [head + quoted(text) for text in (summary(note.text), note.text) if text]
    return Piece("notes", note.id, list(dict.fromkeys(forms)))


def activity_piece(time: str, what: str) -> Piece:
    return Piece("activity", time, [line(f"- {time} {what}")])


def task_words(task: Task) -> str:
    return " ".join((task.title, task.progress, *task.pending, task.error))


def _shortened(text: str) -> str:
    """A traceback ends with its point; prose starts with it."""
    last = text.rpartition("\n")[2]
    return summary(text) or (last if len(last) < 240 else "")


def _section(heading: str, items: Iterable[str], more: int = 0) -> str:
    body = "".join(map(quoted, items))
    return body and f"  {heading}:\n{body}" + (f"  and {more} more\n" if more > 0 else "")
