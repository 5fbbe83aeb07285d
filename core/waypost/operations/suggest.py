"""What someone may mean by the start of an id, a place or a tag."""

from collections.abc import Iterable
from pathlib import Path

from waypost.operations import card_help
from waypost.operations.base import operation
from waypost.project import Project

# More than a shell can usefully show.
_MOST = 300


@operation
def ids(project: Project, typed: str) -> dict[str, str]:
    """The ids that start with the text, each with its record's title."""
    starting = [id for id in project.catalog.ids() if id.startswith(typed.lower())]
    entries = project.catalog.get_many(starting[:_MOST])
    titles = {entry.record.id: entry.record.title for entry in entries}
    return {id: titles.get(id, "") for id in starting}


@operation
def tags(project: Project) -> list[str]:
    entries = (entry for batch in project.catalog.batches() for entry in batch)
    return sorted({tag.casefold() for entry in entries for tag in entry.record.tags})


def places(project: Project, typed: str, base: Path) -> Iterable[str]:
    """The paths from `base` that continue the text, or after `::`, the file's symbols."""
    path, separator, _ = typed.partition("::")
    if separator:
        symbols = card_help.symbols_in(project, project.tree.relative(path, base))
        return [f"{path}::{symbol.name}" for symbol in symbols]
    folder, slash, name = typed.rpartition("/")
    real = project.tree.relative(folder or ".", base)
    prefix = "" if real == "." else f"{real}/"
    found = card_help.paths_like(project, prefix + name)
    return [folder + slash + path.removeprefix(prefix) for path in found]
