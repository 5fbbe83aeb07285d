"""A record or a task as text for a person to write in an editor, and reading that text back."""

import re
from collections.abc import Sequence

from waypost.errors import InputError
from waypost.layout import card_id
from waypost.notices import warn_of_secrets
from waypost.operations.base import operation
from waypost.project import Project
from waypost.records.card import reader
from waypost.records.card.frontmatter import Malformed, scalar
from waypost.records.card.writer import render
from waypost.values.pin import Pin
from waypost.values.record import Origin, Problem, Record, View
from waypost.values.work import Task, TaskUpdate

_HINT = "Write a title here, and the reason under the second ---. Saving records it."
_TASK_HINT = "A title, where it stands, and a line for each step. Saving stores it."
_NO_PHRASES = "when: []  # optional: tasks and symptoms to which it applies, a few words each"
_FIELDS = (
    "kind",
    "title",
    "body",
    "tags",
    "aliases",
    "when",
    "scope",
    "links",
    "patterns",
    "errors",
)
_TITLE = re.compile(r"(?m)^title: *(.*\S) *$")
_IS_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[|>][-+]?""")
_STEP = re.compile(r"\s*[-*] \[([ xX]?)\](.*)")


def draft_of(project_name: str, record: Record) -> str:
    """A record's card with only what a person may change. Its third line is the title."""
    words = Record("", record.kind, "", pins=tuple(Pin(pin.place) for pin in record.pins))
    words = words._replace(**{name: getattr(record, name) for name in _FIELDS})
    card = render(words._replace(body="", origin=Origin(), unknown=record.unknown))
    rest = [line for line in card.split("\n")[1:] if not re.match("schema:|status:|title:", line)]
    title = f"title: {record.title and scalar(record.title)}"
    phrases = [] if record.when else [_NO_PHRASES]
    head = "\n".join(["---", f"# {project_name}: {_HINT}", title, *phrases, *rest])
    return f"{head}{record.body}\n"


def read_draft(text: str) -> Record:
    """The record that a draft describes. Its title needs no quotes, whatever it holds."""

    def quoted(title: re.Match[str]) -> str:
        return title[0] if _IS_QUOTED.fullmatch(title[1]) else f"title: {scalar(title[1])}"

    warn_of_secrets(text)
    try:
        record = reader.parse("draft", _TITLE.sub(quoted, text, count=1)).record
    except Malformed as fault:
        raise InputError("invalid-card", f"Line {fault.line}: {fault.message}") from None
    unknown = (line for line in record.unknown.split("\n") if not line.endswith(_HINT))
    return record._replace(unknown="\n".join(unknown))


def title_of(text: str) -> str:
    """What a draft is called so far, though it may not be fit to save."""
    found = _TITLE.search(text) if text.startswith("---") else re.search(r"(?m)^# (.*)", text)
    return found[1].strip("\"' ") if found else ""


@operation
def apply_draft(project: Project, id: str, draft: Record, pins: Sequence[Pin] | None) -> View:
    """Give a record a draft's text, and any `pins`. Those that it has keep their anchors."""

    def redrafted(record: Record) -> Record:
        known = {pin.place: pin for pin in record.pins}
        kept = record.pins if pins is None else tuple(known.get(p.place, p) for p in pins)
        words = {name: getattr(draft, name) for name in (*_FIELDS, "unknown")}
        return record._replace(pins=kept, **words)

    return project.views.one(project.editor.edit(project.catalog.find(id), redrafted))


@operation
def broken_cards(project: Project) -> dict[str, Problem]:
    """The first fault of each card that cannot be read, by id. Only its own file can mend it."""
    faults = (problem for problem in reversed(project.catalog.problems()) if problem.fatal)
    return {id: problem for problem in faults if (id := card_id(problem.path))}


def task_draft(project_name: str, task: Task) -> str:
    """A task as a checklist. Its third line is the title."""
    steps = [*(f"- [x] {step}" for step in task.done), *(f"- [ ] {step}" for step in task.pending)]
    parts = [f"<!-- {project_name}: {_TASK_HINT} -->", f"# {task.title}", task.progress]
    return "\n\n".join([*filter(None, parts), "\n".join(steps or ["- [ ] "])]) + "\n"


def read_task_draft(text: str) -> TaskUpdate:
    """Whatever is neither the title nor a step says where the task stands."""
    title, progress = None, []
    done: list[str] = []
    pending: list[str] = []
    for line in text.split("\n"):
        if title is None and re.match(r"#(?: |$)", line):
            title = line[1:].strip()
        elif step := _STEP.fullmatch(line):
            (done if step[1].strip() else pending).append(step[2].strip())
        elif _TASK_HINT not in line:
            progress.append(line)
    if not title:
        raise InputError("bad-title", "A task needs a title, on a line that starts with `# `.")
    return TaskUpdate(title, "\n".join(progress).strip(), done, pending)
