"""What a team may publish: its shared records, with their code and their history."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache

from waypost.impact.assessment import assess
from waypost.operations.check import CheckRequest, check
from waypost.privacy.display import one_line, printable
from waypost.privacy.secrets import redact
from waypost.project import Project
from waypost.repo.git.file_log import file_histories
from waypost.repo.git.log import is_shallow
from waypost.repo.git.refs import head_commit
from waypost.shared import Shared
from waypost.sources.adr.document import Document
from waypost.sources.adr.fields import body_of
from waypost.sources.imports.jsonl import export_lines
from waypost.text.source import SourceText
from waypost.values.finding import Checked
from waypost.values.impact import Impact
from waypost.values.record import Authority, Entry, Status, View
from waypost.values.team import FileCommit, PinnedCode, SharedRecord, TeamMemory

# Of a pin on lines or a symbol, and of a pin on a whole file.
_EXCERPT_LINES, _OPENING_LINES = 150, 30
_LINE_CHARS = 400


def team_memory(project: Project) -> Shared[TeamMemory]:
    """What the site shows: every shared record but the candidates."""
    return Shared(project, _team_memory)


def shared_check(project: Project, request: CheckRequest) -> Shared[Checked]:
    """A check for a report that is uploaded."""
    return Shared(project, lambda team: check(team, request))


def shared_impact(project: Project, since: str | None) -> Shared[Impact]:
    """The impact of a change, for a pull request."""
    return Shared(project, lambda team: assess(team, since))


def shared_export(project: Project) -> Shared[Iterable[str]]:
    """The team's records as lines of JSON."""
    return Shared(project, lambda team: export_lines(team.catalog, team.tree))


def _team_memory(project: Project) -> TeamMemory:
    entries = project.catalog.all()
    shared = {e.record.id: e for e in entries if e.record.status != Status.CANDIDATE}
    views = [_without_others(view, shared) for view in project.views.of(shared.values())]
    histories = file_histories(project.git, {e.path for e in shared.values() if e.path})
    read = lru_cache(maxsize=256)(project.tree.read)
    records = [
        SharedRecord(
            view,
            _whole_text(project, view.entry),
            list(_excerpts(view, read)),
            [_safe(commit) for commit in histories.get(view.entry.path or "", ())],
        )
        for view in views
    ]
    commit = head_commit(project.git)
    return TeamMemory(project.root.name, commit, is_shallow(project.git), records)


def _without_others(view: View, shown: Collection[str]) -> View:
    """Without the links that lead to no page."""
    links = tuple(link for link in view.record.links if link.target in shown)
    return view._replace(entry=view.entry._replace(record=view.record._replace(links=links)))


def _whole_text(project: Project, entry: Entry) -> str:
    """The index holds only the start of a long ADR."""
    body, path = entry.record.body, entry.path or ""
    is_cut = entry.authority == Authority.SOURCE and body.endswith(f" {path}.")
    if is_cut and (source := project.tree.read(path)):
        document = Document.parse(path, source.text)
        if body_of(document) == body:  # and not one entry of a log
            return printable(redact(body_of(document, len(source.text))))
    return body


def _excerpts(view: View, read: Callable[[str], SourceText | None]) -> Iterator[PinnedCode]:
    for pin, placed in zip(view.record.pins, view.placements, strict=True):
        source = read(placed.path) if placed.path else None
        lines = source.safe_lines[(placed.start or 1) - 1 : placed.end] if source else []
        most = _EXCERPT_LINES if placed.start else _OPENING_LINES
        shown = tuple(line[:_LINE_CHARS] for line in lines[:most])
        yield PinnedCode(pin, placed, shown, max(len(lines) - most, 0))


def _safe(commit: FileCommit) -> FileCommit:
    subject = one_line(redact(commit.subject), 200)
    return commit._replace(author=one_line(commit.author, 80), subject=subject)
