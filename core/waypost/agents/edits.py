"""An agent's edits: the files that they are about, the text that results, and the lines touched."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from waypost.errors import InputError
from waypost.text.source import SourceText, unix_lines
from waypost.values.event import Edit, HookEvent
from waypost.values.pin import Place

if TYPE_CHECKING:
    from waypost.repo.worktree import Worktree

Span = tuple[int, int]  # offsets in a text

# An edit in more places than this is about the whole file.
_MAX_SPANS = 50


def applied(text: str, edits: Iterable[Edit]) -> str:
    """The text after the edits.

    An edit that does not fit changes nothing: the host will refuse it too.
    """
    position = 0
    for edit in edits:
        new = unix_lines(edit.new)
        if edit.old is None or (not text and not edit.old):
            text = new
            continue
        old = unix_lines(edit.old)
        if edit.every and old and old in text:
            text = text.replace(old, new)
        elif span := _find(text, old, edit.below, position):
            joint = "\n" if span[0] == len(text) and not text.endswith("\n") else ""
            text = text[: span[0]] + joint + new + text[span[1] :]
            position = span[0] + len(new)
    return text


def touched(text: str, edit: Edit, *, made: bool) -> list[Place]:
    """The lines of `text` that the edit will change or, if it is `made`, has changed.

    Where the new text now stands more than once, any of them may be the edit.
    """
    old, new = unix_lines(text if edit.old is None else edit.old), unix_lines(edit.new)
    here, there = (new, old) if made else (old, new)
    if edit.old is None:
        spans = [] if made or not text else [(0, len(text))]
    elif here and (edit.every or (made and edit.below is None and text.count(here) > 1)):
        spans = list(_occurrences(text, here))
    else:
        spans = [span] if (span := _find(text, here, edit.below, 0)) else []
    if not 0 < len(spans) <= _MAX_SPANS:
        return [Place(edit.path)]
    first, last = _differing(_lines(here), _lines(there))
    tops = [text.count("\n", 0, start) + 1 for start, _ in spans]
    return [Place(edit.path, None, top + first, top + last) for top in tops]


def _find(text: str, old: str, below: tuple[str, ...] | None, position: int) -> Span | None:
    if below is None:
        if not old.strip():
            return None
        start = text.find(old)
        return (start, start + len(old)) if start >= 0 else _find_lines(text, old, 0)
    for line in below:
        position = (_find_lines(text, line, position) or (0, position))[1]
    if not old:
        return len(text), len(text)
    return _find_lines(text, old, position) or _find_lines(text, old, 0)


def _find_lines(text: str, old: str, position: int) -> Span | None:
    """Whole lines, whatever their indentation, as the hosts themselves match them."""
    lines = text[position:].split("\n")
    have = "\n".join(["", *map(str.strip, lines), ""])
    wanted = _lines(old)
    at = have.find("\n".join(["", *map(str.strip, wanted), ""]))
    if at < 0:
        return None
    first = have.count("\n", 0, at)
    start = position + sum(map(len, lines[:first])) + first
    end = start + len("\n".join(lines[first : first + len(wanted)])) + old.endswith("\n")
    return start, min(end, len(text))


def _occurrences(text: str, part: str) -> Iterator[Span]:
    start = text.find(part)
    while start >= 0:
        yield start, start + len(part)
        start = text.find(part, start + len(part))


def _differing(here: list[str], there: list[str]) -> tuple[int, int]:
    """The first and last of `here` that differ, from 0. Of an insertion, the line above it."""
    shared = min(len(here), len(there))
    head = next((n for n in range(shared) if here[n] != there[n]), shared)
    tail = next((n for n in range(shared - head) if here[~n] != there[~n]), shared - head)
    last = max(len(here) - tail - 1, 0)
    return min(head, last), last


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


# A sweeping patch or command is not about any one file, and must still fit the deadline.
_MAX_FILES = 30


class EditedFile(NamedTuple):
    path: str
    edits: list[Edit]
    text: SourceText | None  # as it is on disk

    @property
    def size(self) -> int:
        return len(self.text.text) if self.text else 0

    def change(self) -> tuple[SourceText, SourceText | None]:
        """The code after the edits, and before them."""
        text = self.text.text if self.text else ""
        if self.edits[0].cell is None:
            return SourceText(self.path, applied(text, self.edits)), self.text

        return cell_change(self.path, text, self.edits[0])

    def places(self, *, made: bool) -> list[Place]:
        if self.edits[0].cell is not None:
            return [Place(self.path)]
        text = self.text.text if self.text else ""
        found = (place for edit in self.edits for place in touched(text, edit, made=made))
        return [place._replace(path=self.path) for place in found]


def edited_files(tree: "Worktree", event: HookEvent) -> list[EditedFile]:
    """The files that an event edits, if they are inside the project and not ignored."""
    edits: dict[str, list[Edit]] = {}
    for edit in event.edits:
        given = (event.moment == "after-tool" and edit.moved_to) or edit.path
        edits.setdefault(given, []).append(edit)
    paths = {given: _path_of(tree, event, given) for given in list(edits)[:_MAX_FILES]}
    return [EditedFile(p, edits[given], tree.read(p)) for given, p in paths.items() if p]


def read_places(tree: "Worktree", event: HookEvent) -> list[Place]:
    places = [p._replace(path=_path_of(tree, event, p.path)) for p in event.reads[:_MAX_FILES]]
    return [place for place in places if place.path and os.path.isfile(tree.root / place.path)]


def _path_of(tree: "Worktree", event: HookEvent, given: str) -> str:
    """The path from the root. Empty for a path that Waypost may not look at."""
    with suppress(InputError):
        path = tree.relative(os.path.join(event.cwd or tree.root, given.replace("\\", "/")))
        if not tree.ignore.ignores(path):
            return path
    return ""


def cell_change(path: str, notebook: str, edit: Edit) -> tuple[SourceText, SourceText]:
    """The cell after the edit and before it, each named as a file in the notebook's language."""
    suffix, old, new = ".py", "", edit.new
    # A notebook that is malformed, or too large to read, is taken to have had no such cell.
    with suppress(ValueError, RecursionError, LookupError, TypeError, AttributeError):
        parsed = json.loads(notebook)
        if cell := _cell(parsed["cells"], edit.cell):
            old, new = ("".join(cell["source"]), new) if cell["cell_type"] == "code" else ("", "")
        suffix = str(parsed["metadata"]["language_info"]["file_extension"])
    return SourceText(path + suffix, new), SourceText(path + suffix, old)


def _cell(cells: list[dict[str, Any]], id: str | None) -> dict[str, Any] | None:
    """Older notebooks have no ids, and Claude Code numbers their cells."""
    return next((c for n, c in enumerate(cells) if id in (c.get("id"), f"cell-{n}")), None)
