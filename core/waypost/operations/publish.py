"""What a team may publish: its shared records, with their code and their history."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache

from waypost.impact.assessment import assess
from waypost.operations.check import CheckRequest, check
from waypost.privacy.display import one_line
from waypost.privacy.secrets import redact
from waypost.project import Project
from waypost.records.gate import Gate
from waypost.repo.git.file_log import file_histories
from waypost.repo.git.log import is_shallow
from waypost.repo.git.refs import head_commit
from waypost.repo.git.remotes import remote_of
from waypost.shared import Shared
from waypost.sources.imports.jsonl import export_lines
from waypost.sources.written import WrittenTexts
from waypost.text.source import SourceText
from waypost.values.finding import Checked
from waypost.values.impact import Impact
from waypost.values.record import Authority, Entry, Status, View
from waypost.values.team import FileCommit, PinnedCode, SharedRecord, TeamMemory

# Of a pin on lines or a symbol, and of a pin on a whole file.
_EXCERPT_LINES, _OPENING_LINES = 150, 30
_LINE_CHARS = 400


def team_memory(project: Project) -> Shared[TeamMemory]:
    """Every shared record that is, or once was, more than a candidate."""
    return Shared(project, lambda team: _team_memory(team, Gate(project.tree, project.catalog)))


def shared_check(project: Project, request: CheckRequest) -> Shared[Checked]:
    """A check for a report that is uploaded."""
    return Shared(project, lambda team: check(team, request))


def shared_impact(project: Project, since: str | None) -> Shared[Impact]:
    """The impact of a change, for a pull request."""
    return Shared(project, lambda team: assess(team, since))


def shared_export(project: Project) -> Shared[Iterable[str]]:
    """The team's records as lines of JSON."""
    return Shared(project, lambda team: export_lines(team.catalog, team.tree))


def _team_memory(team: Project, gate: Gate) -> TeamMemory:
    shared = {entry.record.id: entry for entry in team.catalog.all() if _has_a_page(entry)}
    views = [_without_others(view, shared) for view in team.views.of(shared.values())]
    histories = file_histories(team.git, {e.path for e in shared.values() if e.path})
    texts = WrittenTexts(team.tree, team.catalog, gate.without_hidden_ids)
    read = lru_cache(maxsize=256)(team.tree.read)
    records = [
        SharedRecord(
            view,
            texts.of(view.entry),
            list(_excerpts(view, read)),
            [_safe(commit) for commit in histories.get(view.entry.path or "", ())],
        )
        for view in views
    ]
    git = team.git
    return TeamMemory(team.root.name, head_commit(git), is_shallow(git), remote_of(git), records)


def _has_a_page(entry: Entry) -> bool:
    """A rejected card never left the inbox. A rejected ADR is a document that the team keeps."""
    if entry.record.status == Status.REJECTED:
        return entry.authority == Authority.SOURCE
    return entry.record.status != Status.CANDIDATE or entry.unconfirmed


def _without_others(view: View, shown: Collection[str]) -> View:
    """Without the links that lead to no page."""
    links = tuple(link for link in view.record.links if link.target in shown)
    return view._replace(entry=view.entry._replace(record=view.record._replace(links=links)))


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
