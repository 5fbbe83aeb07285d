"""Architecture decision records, read in place. Their own text and status govern."""

from waypost.files import stable_stamp
from waypost.layout import CONFIG, IGNORE, Layout
from waypost.repo.worktree import Worktree
from waypost.settings import Settings
from waypost.values.record import Sourced


def read_adrs(layout: Layout, tree: Worktree) -> Sourced:
    """Called again whenever one of the stamps that it returned changes."""
    files = (CONFIG, IGNORE, str(layout.local / "config.toml"))
    stamps = tuple((path, stable_stamp(layout.root / path)) for path in files)
    folders = Settings(layout)["adr.folders"]
    if not folders:
        return Sourced(stamps=stamps)
    from waypost.sources.adr.reading import Reading

    found = Reading(tree).run(folders)
    return found._replace(stamps=stamps + found.stamps)
