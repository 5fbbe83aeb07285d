"""Making the summary that lets later hooks be silent at little cost."""

import os
import time
from array import array
from collections.abc import Iterator
from contextlib import suppress

from waypost.agents import conversation, summary
from waypost.agents.nearby import is_label
from waypost.agents.summary import Row, Summary
from waypost.errors import StoreError
from waypost.files import FINE_TICK_NS, UNSTABLE, checksummed, stable_stamp, write_atomically
from waypost.layout import CARDS, IGNORE
from waypost.project import Project
from waypost.records.index import freshness, schema
from waypost.repo.git.refs import ref_files
from waypost.store.index import Reader
from waypost.tripwires import terms

_INDEXED_AS = {
    schema.ID: summary.NAME,
    schema.CITED_AS: summary.NAME,
    schema.NAME_TAIL: summary.TAIL,
    terms.ERROR: summary.ERROR,
    terms.PATTERN: summary.WORD,
}
_KEY_TO_NUMBER = 4  # the bits that an index's key has more


def summarise(project: Project) -> None:
    """Where it cannot be written, hooks go on giving full answers."""
    with suppress(OSError, StoreError):
        _summarise(project)


def _summarise(project: Project) -> None:
    layout, catalog = project.layout, project.catalog
    # Stamped before they are read, so that a change in between makes the summary stale.
    stamps = [(file, _settled_stamp(file)) for file in _watched(project)]
    project.refresh()
    has_work = bool(project.tasks.open_tasks() or project.tasks.notes())
    destinations = sorted(project.locator.destinations())
    if catalog.degraded or project.cache.database is None:
        return
    file = layout.derived / summary.file_name(layout.worktree_name)
    with catalog.reading() as index:
        state = freshness.State.decode(index.note(freshness.STATE))
        names, known = (freshness.GUARD_NAMES, freshness.GUARD_STAMPS)
        if state.cards <= freshness.ALWAYS_SWEEP_CARDS:
            names, known = freshness.CARD_NAMES, freshness.CARD_STAMPS
        header = {
            "root": str(layout.root),
            "worktree": layout.worktree_name,
            "home": os.environ.get("WAYPOST_HOME"),
            "conversations": str(layout.local / conversation.FOLDER),
            "ignore": str(layout.root / IGNORE),
            "version": state.version,
            "made_from": (made_from := conversation.digest(state.version, destinations)),
            "has_work": has_work,
            "signs": index.terms(schema.NAME_SIGN),
            "stamps": [*stamps, *state.folders, *state.sources, *state.git],
            "cards": str(layout.root / CARDS),
            "card_names": freshness.noted_names(index, names),
            "card_stamps": array("q", index.note(known)).tolist(),
        }
        old = Summary.read(str(file))
        if old and old.header["made_from"] == made_from:
            table = bytes(old.table)
        else:
            moved = ((summary.MOVED_TO + path, 0, 0) for path in destinations)
            table = summary.table_of((*_rows(index), *_scope_rows(index), *moved))
    write_atomically(file, checksummed(summary.encode(header, table)), sync=False, mode=0o600)


def _settled_stamp(file: str) -> int:
    """The hook that came before may have just written the index."""
    if stable_stamp(file) == UNSTABLE:
        time.sleep(FINE_TICK_NS / 1e9)
    return stable_stamp(file)


def _watched(project: Project) -> list[str]:
    """The files that change with the stores, with their place, and with the branch."""
    layout = project.layout
    stores = (project.index.database, project.journal.database)
    files = [*(store.data_file for store in stores if store), project.cache.signal_file]
    files += [layout.home_pointer, layout.repository / "config", *ref_files(layout.root)]
    return [str(file) for file in files if file]


def _rows(index: Reader) -> Iterator[Row]:
    for prefix, kind in _INDEXED_AS.items():
        yield from ((kind + key, 0, 0) for key in index.terms(prefix))
    active = set(index.postings(schema.ACTIVE).keys)
    for path, postings in index.postings_under(schema.PATH):
        if not active.isdisjoint(postings.keys):
            yield summary.PINNED + path, 0, 0
    for gram, postings in index.postings_under(terms.GRAM):
        for key, votes in zip(*postings, strict=True):
            yield summary.GRAM + gram, key >> _KEY_TO_NUMBER, votes


def _scope_rows(index: Reader) -> Iterator[Row]:
    for folder, postings in index.postings_under(schema.SCOPE):
        for key in postings.keys:
            entry = schema.entry_from(index.document(key)[0])
            record = entry.record
            if entry.active and not is_label(record):
                is_linked = record.links or index.present([schema.LINK_TO + record.id])
                never_flagged = not (is_linked or record.pins)
                yield summary.SCOPE + folder, key >> _KEY_TO_NUMBER, never_flagged
