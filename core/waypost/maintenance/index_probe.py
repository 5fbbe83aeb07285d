"""Compare the stored index with one built from nothing. Run as a child: damage may kill it."""

import sys
from itertools import zip_longest

from waypost.project import Project
from waypost.store.index import Index

DIFFERS = 70
_TRIES = 3  # another process may be writing meanwhile


def _agrees(project: Project) -> bool:
    fresh = Index()
    project.catalog_over(fresh, project.journal).refresh()
    project.catalog.refresh()
    with project.index.reading() as stored, fresh.reading() as built:
        return all(one == other for one, other in zip_longest(stored.content(), built.content()))


if __name__ == "__main__":
    sys.exit(0 if any(_agrees(Project.open(sys.argv[1])) for _ in range(_TRIES)) else DIFFERS)
