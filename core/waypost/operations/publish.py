"""What a team may publish: its shared records, with their code and their history."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from waypost.operations.base import operation
from waypost.pins.pin import Pin, Placement
from waypost.privacy.display import one_line, printable
from waypost.privacy.secrets import redact
from waypost.project import Project
from waypost.records.flags import link_causes
from waypost.records.record import Authority, Entry, Status, View
from waypost.repo.git.file_history import FileCommit, file_histories
from waypost.repo.git.log import is_shallow
from waypost.sources.adr.document import Document
from waypost.sources.adr.fields import body_of

# Of a pin on lines or a symbol, and of a pin on a whole file.
_EXCERPT_LINES, _OPENING_LINES = 150, 30
_LINE_CHARS = 400


class Excerpt(NamedTuple):
    """A pin's code as it is today. It has no lines where there is nothing to show."""

    pin: Pin
    placement: Placement
    lines: tuple[str, ...] = ()
    lines_left_out: int = 0


class SharedRecord(NamedTuple):
    view: View  # without links to, or flags about, records that are not shared
    text: str  # its body, and of a long ADR, the rest too
    excerpts: list[Excerpt]
    commits: list[FileCommit]  # of its card or source, newest first


class TeamMemory(NamedTuple):
    name: str
    commit: str | None
    is_shallow: bool  # then the histories are cut short
    records: list[SharedRecord]


@operation
def team_memory(project: Project) -> TeamMemory:
    """Every record that has a card or a source. Candidates and the journal are left out."""
    entries = project.catalog.all()
    shared = {entry.record.id: entry for entry in entries if _is_shared(entry)}
    views = [_without_others(project, v, shared) for v in project.views.of(shared.values())]
    histories = file_histories(project.git, {e.path for e in shared.values() if e.path})
    lines_of = _reader(project)
    records = [
        SharedRecord(
            view,
            _whole_text(project, view.entry),
            list(_excerpts(view, lines_of)),
            [_safe(commit) for commit in histories.get(view.entry.path or "", ())],
        )
        for view in views
    ]
    commit = project.git.ask("rev-parse", "--verify", "--quiet", "HEAD")
    return TeamMemory(project.root.name, commit, is_shallow(project.git), records)


def _is_shared(entry: Entry) -> bool:
    is_in_git = entry.authority in (Authority.CARD, Authority.SOURCE)
    return is_in_git and entry.record.status != Status.CANDIDATE


def _without_others(project: Project, view: View, shared: Collection[str]) -> View:
    """An id is made from a title, so even a link to a private record would tell of it."""
    if not view.linked:
        return view
    causes = link_causes(view.record, project.catalog)
    hidden = {flag for id, flag in causes if id not in shared}
    links = tuple(link for link in view.record.links if link.target in shared)
    return view._replace(
        entry=view.entry._replace(record=view.record._replace(links=links)),
        flags=tuple(flag for flag in view.flags if flag not in hidden),
    )


def _whole_text(project: Project, entry: Entry) -> str:
    """The index holds only the start of a long ADR."""
    body, path = entry.record.body, entry.path or ""
    is_cut = entry.authority == Authority.SOURCE and body.endswith(f" {path}.")
    if is_cut and (source := project.tree.read(path)):
        document = Document.parse(path, source.text)
        if body_of(document) == body:  # and not one entry of a log
            return printable(redact(body_of(document, len(source.text))))
    return body


def _reader(project: Project) -> Callable[[str], list[str]]:
    """Reads a file's lines. One that git ignores is this person's own, and has none."""
    in_git = set(project.tree.paths())

    @lru_cache(maxsize=256)
    def lines_of(path: str) -> list[str]:
        source = project.tree.read(path) if path in in_git else None
        return list(source.lines) if source else []

    return lines_of


def _excerpts(view: View, lines_of: Callable[[str], list[str]]) -> Iterator[Excerpt]:
    for pin, placed in zip(view.record.pins, view.placements, strict=True):
        lines = lines_of(placed.path)[(placed.start or 1) - 1 : placed.end] if placed.path else []
        most = _EXCERPT_LINES if placed.start else _OPENING_LINES
        # Redacted before it is cut, since half a secret would not be recognised.
        safe = printable(redact("\n".join(lines[: 2 * most]))).split("\n") if lines else []
        shown = tuple(line[:_LINE_CHARS] for line in safe[:most])
        yield Excerpt(pin, placed, shown, max(len(lines) - most, 0))


def _safe(commit: FileCommit) -> FileCommit:
    subject = one_line(redact(commit.subject), 200)
    return commit._replace(author=one_line(commit.author, 80), subject=subject)
