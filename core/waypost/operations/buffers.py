"""What an editor shows in an open file: pinned records, and dead ends that are back."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from waypost.operations.base import operation
from waypost.project import Project
from waypost.records.index import schema
from waypost.records.views import cited_pins, distinct, pins_in
from waypost.text.dirty import dirty_hunks, shifted
from waypost.text.source import SourceText
from waypost.values.finding import Finding
from waypost.values.pin import PinState, Placement
from waypost.values.record import Authority, Entry, FlagCode, View

_SEVERITIES = ("deadend", "knowledge", "tripwire")


class SavedState(NamedTuple):
    """What is known of a file as it was saved. Typing changes none of it."""

    path: str
    views: tuple[View, ...]
    baseline: SourceText | None  # the file at HEAD
    severities: Mapping[str, str]
    takes_pins: bool  # an ignored file does not
    held: tuple[View, ...]  # the records that are read from it, if it is an ADR
    cited: tuple[View, ...] = ()  # the records that its comments cite
    citing: Mapping[int, str] = {}  # the lines that name a record
    text: str = ""


@operation
def read_saved(project: Project, path: str) -> SavedState:
    """The records of a saved file. It searches no other file: `find_moved_pins` does."""
    views = tuple(project.views.in_file(path, search=False))
    severities = {name: project.settings[f"editor.{name}"] for name in _SEVERITIES}
    takes_pins = not project.tree.ignore.ignores(path)
    watched = takes_pins and severities["tripwire"] != "off"
    baseline = project.guard.baseline(path) if watched else None
    source = project.tree.read(path) or SourceText(path, "")
    cited, citing = tuple(project.views.cited_in(source)), project.views.citing_lines(source)
    held = _read_from(project, path)
    return SavedState(
        path, views, baseline, severities, takes_pins, held, cited, citing, source.text
    )


def pins_of(
    project: Project, saved: SavedState, buffer: SourceText | None
) -> list[tuple[View, Placement]]:
    """Each pin's place in the unsaved text. It runs at every keystroke, and refreshes nothing."""
    if buffer is None or project.tree.ignore.ignores(saved.path):
        return [(view, now) for view in saved.views for _, now in pins_in(view, saved.path)]
    # Finding a comment's code takes the whole file's outline, so that waits for a new citation.
    citing = _citing_lines(project, saved, buffer)
    if list(citing.values()) == list(saved.citing.values()):
        moves = {old + 1: new + 1 for old, new in zip(saved.citing, citing, strict=True)}
        carried, typed = [_with_lines(view, moves) for view in saved.cited], []
    else:
        carried, typed = [], project.views.cited_in(buffer)
    placed = project.views.in_buffer(distinct([*saved.views, *carried]), buffer)
    # A pin is unavailable from when it leaves its file until the search for it ends.
    found = [(view, now) for view, now in placed if now.state != PinState.UNAVAILABLE]
    return found + cited_pins(typed)


def _citing_lines(project: Project, saved: SavedState, buffer: SourceText) -> dict[int, str]:
    """The buffer's lines that name a record. Only those near an edit are looked up."""
    hunks = dirty_hunks(saved.text, buffer)
    dirty = [at for hunk in hunks for at in hunk.new]
    typed = SourceText(saved.path, "\n".join(buffer.lines[at] for at in dirty))
    found = [dirty[at] for at in project.views.citing_lines(typed)]
    found += [now for at in saved.citing if (now := shifted(at, hunks)) is not None]
    return {at: buffer.lines[at] for at in sorted(found)}


def _with_lines(view: View, moves: Mapping[int, int]) -> View:
    return view._replace(citations=tuple(c._replace(line=moves[c.line]) for c in view.citations))


def dead_ends_in(
    project: Project, saved: SavedState, buffer: SourceText | None
) -> list[tuple[Entry, Finding]]:
    """The dead ends that the unsaved text has and HEAD did not. It too runs at every keystroke."""
    if buffer is None or saved.severities["tripwire"] == "off":
        return []
    if saved.baseline is not None and saved.baseline.text == buffer.text:
        return []
    findings = project.guard.scan(buffer, saved.baseline)
    return [(entry, found) for found in findings if (entry := project.catalog.get(found.id))]


@operation
def find_moved_pins(
    project: Project, touched: Iterable[str], open_paths: Iterable[str]
) -> dict[str, tuple[View, ...]]:
    """Search for pins that left their files, and return each open file's records.

    Another process may have done the finding, so every open file is looked at again.
    """
    project.views.refresh_moved_pins(also=touched)
    return {path: tuple(project.views.in_file(path, search=False)) for path in open_paths}


@operation
def with_lost_pins(project: Project) -> list[View]:
    """The records that wait for a pin to be moved, wherever their code was."""
    flagged = project.views.flagged()
    lost = (FlagCode.PIN_LOST, FlagCode.PIN_AMBIGUOUS)
    return [view for view in flagged if any(flag.code in lost for flag in view.flags)]


@operation
def proposed_in(project: Project, path: str) -> list[View]:
    """What this branch proposes about a file. It is not in force, so it is shown only if asked."""
    entries = project.catalog.pinned_to([path])
    return project.views.of(entry for entry in entries if entry.is_proposed and not entry.active)


def _read_from(project: Project, path: str) -> tuple[View, ...]:
    from waypost.sources.adr.markup import SUFFIXES

    if not path.lower().endswith(SUFFIXES):
        return ()
    sourced = project.catalog.having(schema.AUTHORITY + Authority.SOURCE)
    return tuple(project.views.of((entry for entry in sourced if entry.path == path), search=False))
