"""`abandon`: record the current changes as a dead end. The code itself is never touched."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from waypost.errors import InputError
from waypost.pins.pin import Pin, Place
from waypost.privacy.display import count
from waypost.records.record import Record
from waypost.records.recorder import Added, Recorder
from waypost.repo.changes import changed_paths
from waypost.repo.edits import Edit, commit_named, fork_point, worktree_edits
from waypost.repo.symbols import named, symbols_of
from waypost.repo.text import SourceText
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.tripwires import fingerprint
from waypost.tripwires.matching import passages
from waypost.tripwires.noise import is_generated, is_product_path
from waypost.tripwires.precedent import Precedent
from waypost.tripwires.screen import is_watched
from waypost.tripwires.sites import sites
from waypost.tripwires.sketching import Sketched, added_lines, sketch

_ADD_A_PATTERN = "A pattern would do: give it one with --pattern, such as 'pickle.loads($X)'."


class Abandoned(NamedTuple):
    added: Added
    note: str  # what will be recognised, in words


class Abandoner:
    def __init__(self, recorder: Recorder, tree: Worktree) -> None:
        self._recorder = recorder
        self._tree = tree

    def abandon(
        self,
        title: str,
        reason: str,
        *,
        at: Sequence[Place] = (),
        since: str | None = None,
        text: SourceText | None = None,
        errors: Iterable[str] = (),
        patterns: Iterable[str] = (),
        scope: Iterable[str] = (),
        verified: bool = False,
    ) -> Abandoned:
        """The attempt is what was added since HEAD or `since`, within the places `at`.

        `text` is an unsaved buffer. Its lines in `at` are a selection, which is the attempt
        whether or not it is committed.
        """
        if not reason.strip():
            raise InputError("no-reason", "A dead end needs a reason. Say why the attempt failed.")
        git = self._tree.git
        base = fork_point(git, since) if since else commit_named(git, "HEAD")
        for place in at:  # refuses a place that is ignored or does not exist
            self._recorder.capture(place, text if text and text.path == place.path else None)
        edits = [_within(edit, at, text) for edit in self._edits(base, at, text)]
        found = self._recognisable([edit for edit in edits if is_product_path(edit.path)], base)
        found = found or self._recognisable(edits, base)
        draft = Record(
            id="",
            kind="deadend",
            title=title,
            body=reason,
            status="verified" if verified else "candidate",
            scope=tuple(scope),
            pins=self._pins(edits, found, at),
            patterns=tuple(patterns),
            errors=tuple(errors),
            fingerprint=fingerprint.encode(sketched.part for sketched in found),
        )
        if not (edits or at or draft.patterns or draft.errors):
            raise _nothing_changed(since)
        return Abandoned(self._recorder.add(draft), _note(draft, found, edits))

    def _edits(self, base: str | None, at: Sequence[Place], text: SourceText | None) -> list[Edit]:
        tree = self._tree
        paths = {*changed_paths(tree, base or "HEAD"), *([text.path] if text else [])}
        if not tree.git.present and at:
            paths.update(tree.paths())
        wanted = [path for path in sorted(paths) if not at or _places_in(path, at)]
        edits = []
        for edit in worktree_edits(tree, base, [path for path in wanted if is_watched(path)]):
            edits.append(edit._replace(after=text) if text and text.path == edit.path else edit)
        return [
            edit for edit in edits if not is_generated(edit) and not tree.ignore.ignores(edit.path)
        ]

    def _recognisable(self, edits: list[Edit], base: str | None) -> list[Sketched]:
        """Without the parts that the repository has elsewhere as an idiom."""
        precedent = Precedent(self._tree, Cache(), base)
        texts = {edit.path: edit.after for edit in edits}

        def is_idiom(found: Sketched) -> bool:
            text = texts[found.path]
            return precedent.has(Record("", "", ""), found.part, text, passages(found.part, text))

        return [found for found in sketch(edits) if not is_idiom(found)]

    def _pins(
        self, edits: list[Edit], found: list[Sketched], at: Sequence[Place]
    ) -> tuple[Pin, ...]:
        """On what will still be there once the attempt is undone."""
        pins = [
            self._recorder.capture(place, text)
            for place, text in sites(edits, [sketched.path for sketched in found])
        ]
        return tuple(
            pins
            or (
                self._recorder.capture(Place(place.path))
                for place in at
                if self._tree.exists(place.path)
            )
        )


def _places_in(path: str, at: Sequence[Place]) -> list[Place]:
    return [p for p in at if p.path in (path, ".") or path.startswith(f"{p.path}/")]


def _within(edit: Edit, at: Sequence[Place], buffer: SourceText | None) -> Edit:
    """The edit as if only the lines of those places had changed."""
    places = _places_in(edit.path, at)
    if not places or any(place.is_whole_file for place in places):
        return edit
    chosen = {number - 1 for place in places for number in _lines_of(place, edit.after)}
    attempt = chosen if edit.after is buffer else chosen.intersection(added_lines(edit))
    rest = (line for at, line in enumerate(edit.after.lines) if at not in attempt)
    return edit._replace(before=SourceText(edit.path, "\n".join(rest)))


def _lines_of(place: Place, text: SourceText) -> range:
    if place.symbol:
        found = named(symbols_of(text), place.symbol)
        return range(found[0].start, found[-1].end + 1) if found else range(0)
    return range(place.start or 1, (place.end or 0) + 1)


def _note(draft: Record, found: list[Sketched], edits: list[Edit]) -> str:
    said = []
    paths = ", ".join(sketched.path for sketched in found)
    if found and found[0].part.home:
        said.append(f"The change is too small to recognise anywhere but in {paths}.")
    elif found:
        lines = count(sum(sketched.part.lines for sketched in found), "line")
        said.append(f"It will recognise {lines} from {paths}, in any file.")
    elif any(edit.before.tokens != edit.after.tokens for edit in edits):
        said.append("The change is too small or too common to recognise.")
    elif not draft.patterns:
        said.append("No code has changed there, so there is none to recognise.")
    if draft.patterns:
        said.append(f"It will warn about {' and '.join(draft.patterns)}.")
    elif not found or found[0].part.home:
        said.append(_ADD_A_PATTERN)
    return " ".join(said)


def _nothing_changed(since: str | None) -> InputError:
    advice = "For a committed attempt give --since REV; with no code, use `waypost add deadend`."
    return InputError("no-changes", f"No code has changed since {since or 'HEAD'}. {advice}")
