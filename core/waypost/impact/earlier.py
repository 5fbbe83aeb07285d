"""The records that a change has altered, as they stood at its base.

Their files are copied out of git into a small project of its own, so that they are read by the
very code that reads today's.
"""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from waypost.project import Project
from waypost.records.index.catalog import Catalog
from waypost.repo.files import inside, write_atomically
from waypost.repo.git.blobs import committed
from waypost.repo.layout import CONFIG, Layout, card_id
from waypost.settings import Settings
from waypost.store.index import Index


@contextmanager
def earlier_records(project: Project, base: str | None, paths: Sequence[str]) -> Iterator[Catalog]:
    """The cards among the changed paths, and all the ADRs if any of them may have changed."""
    with TemporaryDirectory(prefix="waypost-", ignore_cleanup_errors=True) as folder:
        root = Path(folder).resolve()
        layout = Layout(root, None, None, root / ".git")  # git tracks nothing of that name
        _copy(project, base, [CONFIG, *filter(card_id, paths)], root)
        sources = [posixpath.normpath(name) for name in Settings(layout)["adr.folders"]]
        folders = tuple("" if source == "." else f"{source}/" for source in sources)
        if base and any(path == CONFIG or f"{path}/".startswith(folders) for path in paths):
            listed = project.git.paths("ls-tree", "-r", "-z", "--name-only", base)
            _copy(project, base, [p for p in listed if f"{p}/".startswith(folders)], root)
        yield Project(layout).catalog_over(Index(), None)


def _copy(project: Project, commit: str | None, paths: list[str], root: Path) -> None:
    allowed = (path for path in paths if not project.tree.ignore.ignores(path))
    for path, data in committed(project.git, commit, allowed).items():
        if file := inside(root, path):
            write_atomically(file, data, sync=False)
