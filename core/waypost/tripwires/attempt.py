"""The code of a failed attempt, wherever it is: on disk, in git, or quoted by an agent."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum, auto
from posixpath import splitext
from typing import NamedTuple

from rapidfuzz import fuzz, process

from waypost import limits
from waypost.repo.blobs import FileEdit
from waypost.repo.changeset import Change, FileChange, earlier_text
from waypost.repo.git.refs import commit_named
from waypost.repo.revisions import revision_named
from waypost.repo.worktree import Worktree
from waypost.text.languages import language_of
from waypost.text.line_diff import hunks
from waypost.text.source import SourceText
from waypost.text.symbols import named, symbols_of
from waypost.tripwires.noise import is_generated, is_product_path
from waypost.tripwires.screen import is_watched
from waypost.values.finding import Unexamined
from waypost.values.pin import Place

# Quoted code this short is a changed line or two, which is known only among its neighbours.
_FEW_LINES = 3
# `range(3)` and `range(30)` in one line score 98; two unrelated statements under 60.
_SAME_LINES = 70


class FoundIn(Enum):
    FILES = auto()
    GIT = auto()
    QUOTE = auto()


class Attempted(NamedTuple):
    base: str | None  # the commit that it started from
    whole: list[FileEdit]  # its files, with all their changes
    edits: list[FileEdit]  # the same, with only the changes that are the attempt
    found_in: FoundIn = FoundIn.FILES
    commit: str | None = None  # that holds it, if others may have that commit too
    has_a_file: bool = True  # if not, its path only tells its language
    unread: Sequence[Unexamined] = ()  # its source files that could not be compared


def uncommitted(
    tree: Worktree, at: Sequence[Place], since: str | None = None, text: SourceText | None = None
) -> Attempted:
    """What was added since HEAD or `since`, within the places `at`.

    `text` is an unsaved buffer. Its lines in `at` are a selection: if nothing changed in them,
    they are the attempt themselves.
    """
    change, is_wanted = Change.on_disk(tree, since or None), _wanted(tree, at)
    paths = filter(is_wanted, change.paths if at or tree.git.present else ())
    files = {file.path: file for file in change.files(paths)}
    if text and is_wanted(path := text.path):
        if path in files:
            files[path] = files[path]._replace(after=text)
        else:
            before = earlier_text(tree, change.base, path) if change.base else None
            files[path] = FileChange(path, before, text)
    whole, unread = _written([files[path] for path in sorted(files)])
    edits = [within(edit, at, is_selected=edit.after is text) for edit in whole]
    return Attempted(change.base, whole, edits, unread=unread)


def in_revision(tree: Worktree, at: Sequence[Place], name: str, since: str | None) -> Attempted:
    """What a commit, a stash or a branch added, within the places `at` as it has them."""
    revision = revision_named(tree.git, name, since)
    change = revision.change(tree)
    whole, unread = _written(list(change.files(filter(_wanted(tree, at), change.paths))))
    edits = [within(edit, at, is_selected=False) for edit in whole]
    commit = None if revision.is_stash else revision.tip
    return Attempted(revision.base, whole, edits, FoundIn.GIT, commit, unread=unread)


def _written(files: list[FileChange]) -> tuple[list[FileEdit], list[Unexamined]]:
    """The edits that someone wrote, and the source files of which that cannot be told."""
    edits = (file.edit for file in files if not file.unread)
    source = (file for file in files if language_of(file.path).grammar)
    unread = [Unexamined(file.path, file.unread) for file in source if file.unread]
    return [edit for edit in edits if not is_generated(edit)], unread


def quoted(tree: Worktree, at: Sequence[Place], code: str) -> Attempted:
    """Code that was written at one of the places, and may have been undone since."""
    advice = "Give only the lines that failed."
    limits.require_within("The code", len(code), limits.SOURCE_BYTES, "characters", advice)
    lines = _bare_lines(code)
    files = [text for text in map(tree.read, (place.path for place in at)) if text]
    for text in files:
        if span := _span_of(lines, text):
            return uncommitted(tree, [span], text=text)
    path = files[0].path if files else _likely_path(tree, at)
    base = commit_named(tree.git, "HEAD")
    before = files[0] if files else SourceText(path, "")
    if files and len(lines) <= _FEW_LINES:
        lines = _in_place(lines, before, at)
    edits = [FileEdit(before, SourceText(path, "\n".join(lines) + "\n"))]
    return Attempted(base, edits, edits, FoundIn.QUOTE, has_a_file=bool(files))


def _wanted(tree: Worktree, at: Sequence[Place]) -> Callable[[str], bool]:
    def is_wanted(path: str) -> bool:
        is_at = not at or bool(places_in(path, at))
        return is_at and is_watched(path) and not tree.ignore.ignores(path)

    return is_wanted


def _bare_lines(code: str) -> list[str]:
    """The code without the fence of a chat. Of a diff, its new side."""
    lines = [line for line in SourceText("", code).lines if not line.startswith("```")]
    hunks = [line for line in lines if not re.match(r"diff |index |--- |\+\+\+ |@@ |\\ ", line)]
    if any(line[:1] == "+" for line in hunks) and all(line[:1] in " +-" for line in hunks):
        lines = [line[1:] for line in hunks if line[:1] != "-"]
    return "\n".join(lines).strip("\n").split("\n")


def _span_of(lines: list[str], text: SourceText) -> Place | None:
    """Where the text has those very lines, whatever their indentation."""
    wanted = [line.strip() for line in lines if line.strip()]
    numbers = [number for number, line in enumerate(text.lines, 1) if line.strip()]
    have = [text.lines[number - 1].strip() for number in numbers]
    for at, line in enumerate(have if wanted else ()):
        if line == wanted[0] and have[at : at + len(wanted)] == wanted:
            return Place(text.path, None, numbers[at], numbers[at + len(wanted) - 1])
    return None


def _in_place(lines: list[str], file: SourceText, at: Sequence[Place]) -> list[str]:
    """The file with the lines in place of those that they vary. If they vary none, the lines."""
    near = [n - 1 for place in places_in(file.path, at) for n in lines_of(place, file)]
    windows = {
        first: " ".join(map(str.strip, file.lines[first : first + len(lines)]))
        for first in near or range(len(file.lines))
    }
    code = " ".join(map(str.strip, lines))
    best = process.extractOne(code, windows, scorer=fuzz.ratio, score_cutoff=_SAME_LINES)
    if best is None:
        return lines
    return [*file.lines[: best[2]], *lines, *file.lines[best[2] + len(lines) :]]


def _likely_path(tree: Worktree, at: Sequence[Place]) -> str:
    """A name in the language of the places, whose files may be gone, or else of the project."""
    named = [place.path for place in at if splitext(place.path)[1]]
    paths = named or filter(is_product_path, filter(_wanted(tree, at), tree.paths()))
    suffixes = Counter(splitext(path)[1] for path in paths)
    return "attempt" + "".join(suffix for suffix, _ in suffixes.most_common(1))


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
