"""Narrowing an edit to the places that someone named."""

from collections.abc import Sequence

from waypost.pins.match.line_diff import hunks
from waypost.pins.pin import Place
from waypost.repo.git.blobs import FileEdit
from waypost.repo.text.source import SourceText
from waypost.repo.text.symbols import named, symbols_of


def places_in(path: str, at: Sequence[Place]) -> list[Place]:
    """Those in the file, and the folders that hold it."""
    return [place for place in at if place.path in (path, ".") or path.startswith(f"{place.path}/")]


def within(edit: FileEdit, at: Sequence[Place], *, is_selected: bool) -> FileEdit:
    """The edit as if only those places had changed. Selected code is new even if committed."""
    places = places_in(edit.path, at)
    if not places or any(place.is_whole_file for place in places):
        return edit
    chosen = {number - 1 for place in places for number in lines_of(place, edit.after)}
    narrowed = edit._replace(after=_text(edit.path, _applied(edit, chosen)))
    if is_selected and narrowed.after.tokens == edit.before.tokens:
        rest = [line for at, line in enumerate(edit.after.lines) if at not in chosen]
        return edit._replace(before=_text(edit.path, rest))
    return narrowed


def _applied(edit: FileEdit, chosen: set[int]) -> list[str]:
    old, new = edit.before.lines, edit.after.lines
    lines, done = [], 0
    for removed, added in hunks(old, new):
        taken = [new[at] for at in added if at in chosen]
        if taken or (not added and added.start - 1 in chosen):
            lines += [*old[done : removed.start], *taken]
            done = removed.stop
    return [*lines, *old[done:]]


def lines_of(place: Place, text: SourceText) -> range:
    if place.symbol:
        found = named(symbols_of(text), place.symbol)
        return range(found[0].start, found[0].end + 1) if found else range(0)
    return range(place.start or 1, (place.end or 0) + 1)


def _text(path: str, lines: list[str]) -> SourceText:
    return SourceText(path, "".join(f"{line}\n" for line in lines))
