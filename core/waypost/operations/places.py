"""Places as people and programs give them: text, paths and selections."""

from collections.abc import Iterable
from pathlib import Path

from waypost.errors import InputError
from waypost.notices import warn
from waypost.project import Project
from waypost.repo.worktree import Worktree
from waypost.text.source import SourceText
from waypost.values.pin import Place, parse_place


def parse(project: Project, texts: Iterable[str], base: Path | None = None) -> tuple[Place, ...]:
    """Read places such as `pay.py:12`, each absolute or from `base` or the root."""
    return tuple(place_in(project.tree, text, base) for text in texts)


def path_of(project: Project, given: str, base: Path | None = None) -> str:
    """A path from the root, for one that is absolute or from `base`."""
    return project.tree.relative(given, base)


def require_existing(project: Project, place: Place) -> None:
    """Refuse a path that does not exist, naming the nearest that does."""
    tree = project.tree
    if not (tree.exists(place.path) or tree.ignore.ignores(place.path)):
        raise tree.no_such_file(place.path)


def asked_about(
    project: Project, texts: Iterable[str], base: Path | None = None
) -> tuple[Place, ...]:
    """Places for a read. One that does not exist may be about to, so it only gets a warning."""
    asked = parse(project, texts, base)
    for place in asked:
        try:
            require_existing(project, place)
        except InputError as error:
            warn(error.notice)
    return asked


def text_of(project: Project, path: str, buffer: SourceText | None) -> SourceText | None:
    """A file's unsaved text if there is one, or else its saved text. None if it is ignored."""
    saved = project.tree.read(path)
    if buffer is None or project.tree.ignore.ignores(path):
        return saved
    # An editor may know the encoding of a file that is not UTF-8. A pin must match the saved bytes.
    is_misread = saved is not None and "\ufffd" in saved.text
    return saved if saved and is_misread and _ascii_lines(saved) == _ascii_lines(buffer) else buffer


def _ascii_lines(source: SourceText) -> list[str | None]:
    return [line if line.isascii() else None for line in source.lines]


def of_selection(project: Project, selection: Place, buffer: SourceText | None = None) -> Place:
    """The place to pin for some selected lines: their symbol, if they are one."""
    from waypost.pins.capture import place_of

    source = text_of(project, selection.path, buffer) if selection.start else None
    return place_of(source, selection) if source else Place(selection.path)


def as_saved(project: Project, place: Place, buffer: SourceText | None) -> Place:
    """Lines of an unsaved buffer, as lines of the saved file."""
    saved = project.tree.read(place.path) if buffer else None
    if buffer is None or saved is None:
        return place
    from waypost.pins.buffer import saved_lines

    return saved_lines(place, saved, buffer)


def place_in(tree: Worktree, text: str, base: Path | None = None) -> Place:
    """A place as someone gave it: absolute, or from `base` or the root."""
    place = parse_place(text)
    return place._replace(path=tree.relative(place.path, base))
