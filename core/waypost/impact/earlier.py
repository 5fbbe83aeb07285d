"""The records that a change has altered, as they stood at its base.

Their files are copied out of git into a small project of its own, so that they are read by the
very code that reads today's.
"""

import json
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from waypost.files import inside, write_atomically
from waypost.layout import CONFIG, FOLDER, Layout, card_id
from waypost.project import Project
from waypost.records import ids
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.repo.blobs import Blob, blobs_at, stored_bytes
from waypost.repo.changeset import Change
from waypost.settings import Settings
from waypost.store.index import Index
from waypost.values.record import Authority, Entry, Record, Sourced


@contextmanager
def earlier_records(project: Project, change: Change) -> Iterator[Catalog]:
    """The cards among the changed paths, and all the ADRs if any of them may have changed."""
    with TemporaryDirectory(prefix="waypost-", ignore_cleanup_errors=True) as folder:
        root = Path(folder).resolve()
        layout = Layout(root, None, None, root / ".git")  # git tracks nothing of that name
        base, paths = change.base, change.paths
        own = blobs_at(project.git, base, FOLDER) if base else {}
        _copy(project, {p: own[p] for p in (CONFIG, *filter(card_id, paths)) if p in own}, root)
        sources = [posixpath.normpath(name) for name in Settings(layout)["adr.folders"]]
        adrs = project.catalog.having(schema.AUTHORITY + Authority.SOURCE)
        if base and (moved := _moved_homes(project, adrs)):
            sources += moved
            write_atomically(layout.local / "config.toml", _naming(sources), sync=False)
        folders = tuple("" if source == "." else f"{source}/" for source in sources)
        if base and any(path == CONFIG or f"{path}/".startswith(folders) for path in paths):
            listed = blobs_at(project.git, base).items()
            _copy(project, {p: blob for p, blob in listed if f"{p}/".startswith(folders)}, root)
        inputs = Project(layout).catalog_over(Index(), None).inputs
        inputs = inputs._replace(copied_from=project.git)
        yield Catalog(inputs._replace(read_sources=lambda: _as_known(inputs.read_sources(), adrs)))


def _moved_homes(project: Project, adrs: list[Entry]) -> list[str]:
    """The folders whose ADRs are read though the settings name where they used to be."""
    named = tuple(f"{posixpath.normpath(name)}/" for name in project.settings["adr.folders"])
    paths = (e.path for e in adrs if e.path and not f"{e.path}/".startswith(named))
    return [] if "./" in named else sorted({posixpath.dirname(path) or path for path in paths})


def _naming(folders: list[str]) -> bytes:
    return f"adr.folders = {json.dumps(folders, ensure_ascii=False)}".encode(errors="replace")


def _as_known(sourced: Sourced, adrs: list[Entry]) -> Sourced:
    """The ADRs under the ids that they have kept through their renames, which only git knows of."""
    today = {id: e.record for e in adrs for id in (*e.record.aliases, e.record.id)}

    def known(record: Record) -> Record:
        now = today.get(record.id, record)
        earlier = (alias for alias in now.aliases if ids.looks_minted(alias))
        links = (
            k._replace(target=today[k.target].id) if k.target in today else k for k in record.links
        )
        return record._replace(id=now.id, aliases=(*record.aliases, *earlier), links=tuple(links))

    return sourced._replace(records=tuple(map(known, sourced.records)))


def _copy(project: Project, blobs: Mapping[str, Blob], root: Path) -> None:
    ignores = project.tree.ignore.ignores
    ids = {path: blob.id for path, blob in blobs.items() if blob.is_file and not ignores(path)}
    for path, data in zip(ids, stored_bytes(project.git, list(ids.values())), strict=True):
        if data is not None and (file := inside(root, path)):
            write_atomically(file, data, sync=False)
