"""Read the activity log and the cache, and compare the index with one built from nothing.

Run as a child: damage may kill it.
"""

import sys
from contextlib import suppress
from itertools import zip_longest

from waypost.errors import StoreError
from waypost.project import Project
from waypost.store.database import Database
from waypost.store.index import Index

DIFFERS = 70
_TRIES = 3  # another process may be writing meanwhile


def _read_whole(database: Database | None) -> None:
    """A store that fails its checksums starts over by itself. What matters is to survive."""
    if database is not None:
        with suppress(StoreError), database.reading() as table:
            for _ in table.scan(b""):
                pass


def _agrees(project: Project) -> bool:
    fresh = Index()
    project.catalog_over(fresh, project.journal).refresh()
    project.catalog.refresh()
    with project.index.reading() as stored, fresh.reading() as built:
        return all(one == other for one, other in zip_longest(stored.content(), built.content()))


def _main(root: str) -> int:
    project = Project.open(root)
    _read_whole(project.log.database)
    print("The log can be read.", flush=True)
    _read_whole(project.cache.database)
    return 0 if any(_agrees(Project.open(root)) for _ in range(_TRIES)) else DIFFERS


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1]))
