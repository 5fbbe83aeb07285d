"""`distill`: candidates from what a branch's checkpoints and notes decided and found."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from waypost.progress import Progress
from waypost.records import ids
from waypost.records.index.catalog import Catalog
from waypost.records.write.duplicates import duplicate_of, duplicates_among, quotes_waypost
from waypost.records.write.edit import RecordEditor
from waypost.repo.git.ignored import GitIgnored
from waypost.repo.worktree import Worktree
from waypost.sources.parsing.prose import title_and_body
from waypost.values.pin import Place
from waypost.values.record import Entry, Kind, Link, Origin, Record, Status
from waypost.work import state
from waypost.work.tasks import Tasks

# An action is something to do, and not something to remember.
_KIND_OF_NOTE = {"decision": Kind.DECISION, "observation": Kind.KNOWLEDGE, "problem": Kind.RISK}

Nearest = Callable[[str, Sequence[Place]], Entry | None]  # the record that clearly matches


class Proposal(NamedTuple):
    entry: Entry
    belongs_to: Entry | None  # the card that it might be added to, in place of a new one


class Distilled(NamedTuple):
    proposals: list[Proposal]
    known: list[tuple[str, Entry]]  # each title, with the record that already says it


class _Remark(NamedTuple):
    kind: Kind
    text: str
    files: tuple[str, ...]  # of its task


def distill(
    tasks: Tasks,
    catalog: Catalog,
    editor: RecordEditor,
    tree: Worktree,
    nearest: Nearest,
    progress: Progress,
) -> Distilled:
    """Propose a record for each remark that no record makes yet.

    The id comes from the text, so what was proposed once, or rejected, is not offered again.
    """
    by_text = {remark.text: remark for remark in _remarks(tasks) if not quotes_waypost(remark.text)}
    remarks = {draft_from(remark.kind, remark.text): remark for remark in by_text.values()}
    stored = {entry.record.id: entry for entry in catalog.get_many(d.id for d in remarks)}
    repeats = duplicates_among(list(remarks), [])
    known, records, belongs_to = [], [], {}
    git_ignores = GitIgnored(tree.git)
    for done, (draft, remark) in enumerate(remarks.items()):
        progress("Reading notes", done, len(remarks))
        if draft.id in repeats and draft.id not in stored:
            continue
        if same := stored.get(draft.id) or duplicate_of(draft, catalog):
            known.append((draft.title, same))
            continue
        paths = (path for path in remark.files if _names(remark.text, path, tree))
        named = [Place(path) for path in paths if path not in git_ignores]
        near = belongs_to[draft.id] = nearest(remark.text, named)
        links = (Link("related", near.record.id),) if near else ()
        pins = tuple(map(editor.capture, named))
        records.append(editor.completed(draft._replace(links=links), ())._replace(pins=pins))
    editor.add_many(records, "added", progress)
    added = catalog.get_many(belongs_to)
    return Distilled([Proposal(entry, belongs_to[entry.record.id]) for entry in added], known)


def draft_from(kind: Kind, text: str) -> Record:
    title, body = title_and_body(text)
    id = ids.mint(kind, title, f"distill:{text}")
    return Record(id, kind, title, body, Status.CANDIDATE, origin=Origin("distill"))


def _remarks(tasks: Tasks) -> Iterator[_Remark]:
    """What the notes and all checkpoints decided and found.

    A later checkpoint replaces the list, but what was decided still was.
    """
    events = tasks.events()
    for task in (state.task_from(event) for event in events if event.type == state.CHECKPOINT):
        yield from (_Remark(Kind.DECISION, text, task.files) for text in task.decisions)
    work = tasks.history()
    for note in work.notes.values():
        is_over = note.state == "resolved" and note.kind != "decision"
        if note.kind in _KIND_OF_NOTE and not is_over:
            files = work.tasks[note.context].files if note.context in work.tasks else ()
            yield _Remark(_KIND_OF_NOTE[note.kind], note.text, files)


def _names(text: str, path: str, tree: Worktree) -> bool:
    """A task touches many files, and only those that the text names are its subject."""
    words = {word.strip("`'\"()[],.;:") for word in text.split()}
    return not words.isdisjoint((path, path.rpartition("/")[2])) and tree.exists(path)
