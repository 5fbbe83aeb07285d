"""Architecture decision records, read in place."""

from waypost.records.record import Sourced
from waypost.repo.files import settled_stamp
from waypost.repo.layout import CONFIG, Layout
from waypost.repo.worktree import Worktree


def read_adrs(layout: Layout, tree: Worktree) -> Sourced:
    return Sourced(stamps=((CONFIG, settled_stamp(layout.root / CONFIG)),))
