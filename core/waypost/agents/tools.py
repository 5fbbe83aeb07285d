"""What an agent may ask for and do. Each answer is text for the agent. None changes a status."""

from collections.abc import Iterable, Sequence
from typing import Any

from waypost import limits
from waypost.agents.deadends import explanation, views_of
from waypost.agents.lines import lines_block
from waypost.context import blocks
from waypost.context.request import Request
from waypost.errors import InputError
from waypost.pins.pin import Place, place_in
from waypost.privacy.display import count
from waypost.project import Project
from waypost.records.record import Origin, Record, View
from waypost.repo.text.source import SourceText
from waypost.tripwires.finding import DEADEND, Finding
from waypost.work.tasks import Update

# Hosts warn at 10,000 tokens of a tool's output, and cut it at 25,000.
MAX_ANSWER_CHARS = 30_000
_CHECK_CHARS = 4_000
_MAX_FINDINGS = 20

_TWIN_IS = {
    "verified": "It is already recorded.",
    "candidate": "It is already waiting for a person's review.",
    "rejected": "A person has rejected it, so do not propose it again.",
}


class Tools:
    def __init__(self, project: Project) -> None:
        self._project = project

    def context(
        self,
        query: str = "",
        at: Sequence[str] = (),
        scenario: str | None = None,
        max_chars: int | None = None,
    ) -> str:
        budget = None if max_chars is None else min(max_chars, MAX_ANSWER_CHARS)
        request = Request(query, self._places(at), scenario=scenario or None, max_chars=budget)
        self._project.views.settle(place.path for place in request.at)
        manifest = self._project.compiler.compile(request)
        if not manifest.text and manifest.sections:
            return "Nothing fits: call context with a larger max_chars."
        return manifest.text or "Nothing recorded bears on that."

    def check(self, path: str = "", code: str | None = None) -> str:
        project = self._project
        paths = [place.path for place in self._places([path])]
        if code is None:
            checked = project.checker.changes(paths)
            what = count(checked.files, "changed file")
            return self._findings("The uncommitted code", checked.findings, what)
        if not paths:
            raise InputError("usage", 'Give "path" too: the file that the code is for.')
        size, advice = len(code), "Check the part that changes."
        limits.require_within("The code", size, limits.SOURCE_BYTES, "characters", advice)
        if project.tree.ignore.ignores(paths[0]):
            return f"Not checked: {blocks.inert(paths[0])} is ignored by Waypost."
        after, before = SourceText(paths[0], code), project.tree.read(paths[0])
        # A snippet is judged alone. In a whole file, what is there already is not news.
        is_whole = before and 2 * len({*before.lines} & {*after.lines}) > len({*before.lines})
        found = project.guard.scan(after, before if is_whole else None)
        return self._findings("This code", found, "this code")

    def show(self, id: str) -> str:
        view = self._project.views.one(self._project.catalog.find(id.strip().strip("[]")))
        return _in_full(view)

    def propose(
        self,
        kind: str,
        title: str,
        body: str = "",
        at: Sequence[str] = (),
        pattern: str = "",
        error: str = "",
    ) -> str:
        draft = Record(
            id="",
            kind=kind,
            title=title,
            body=body,
            origin=Origin("agent"),
            patterns=(pattern,) if pattern else (),
            errors=(error,) if error else (),
        )
        added = self._project.recorder.propose(draft, self._places(at))
        record = added.entry.record
        if added.is_new:
            return f"Proposed {record.id} as a candidate. It applies once a person verifies it."
        standing = _TWIN_IS.get(record.status, f"It was recorded, and then {record.status}.")
        twin = _in_full(self._project.views.one(added.entry), _CHECK_CHARS)
        return f"Nothing was added: {record.id} says the same. {standing}\n{twin}"

    def checkpoint(self, **fields: Any) -> str:
        """Takes the fields of an `Update`."""
        task, changed = self._project.tasks.checkpoint(Update(**fields))
        if not changed:
            return "Nothing changed since the last checkpoint, so nothing was stored."
        verb, branch = "Closed" if task.closed else "Saved", self._project.branches.current().name
        return blocks.line(f'{verb} "{task.title or "the task"}" on {branch}.').rstrip()

    def _places(self, texts: Iterable[str]) -> tuple[Place, ...]:
        return tuple(place_in(self._project.tree, text) for text in texts if text.strip())

    def _findings(self, lead: str, findings: list[Finding], what: str) -> str:
        back = [finding for finding in findings if finding.rule == DEADEND]
        said = [f"No known dead end in {what}."]
        if back:
            said = [explanation(lead, back, views_of(self._project, back), _CHECK_CHARS)]
        # The explanation names only the first place.
        listed = [f for f in findings if f.rule != DEADEND or len(back) > 1]
        lines = [
            f"{Place(f.path, None, f.start, f.end)} [{f.id}] {f.message}"
            for f in listed[:_MAX_FINDINGS]
        ]
        return "\n".join([*said, *([lines_block(lines)] if lines else [])])


def _in_full(view: View, max_chars: int = MAX_ANSWER_CHARS) -> str:
    record = view.record
    standing = record.status if view.entry.present else "not in this checkout"
    if not view.entry.active:
        standing += ", so it does not apply"
    marks = [f"status: {standing}. {record.status_reason}", f"origin: {record.origin.type}"]
    marks += [f"file: {view.entry.path}"] if view.entry.path else []
    marks += [f"{relation} {target}" for relation, target in record.links]
    marks += [f"pattern: {pattern}" for pattern in record.patterns]
    marks += [f"error: {error}" for error in record.errors]
    text = blocks.record_forms(view, marks=marks)[-1]
    if len(text) > max_chars:
        text = text[:max_chars] + "\n  (cut short)\n"
    return blocks.OPENING + text + blocks.CLOSING
