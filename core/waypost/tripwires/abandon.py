"""`abandon`: record the current changes as a dead end. The code itself is never touched."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from waypost.errors import InputError
from waypost.pins.pin import Pin, Place
from waypost.plural import count
from waypost.records.record import Kind, Record, Status
from waypost.records.write.edit import Added, RecordEditor
from waypost.repo.git.blobs import FileEdit, worktree_edits
from waypost.repo.git.refs import commit_named, fork_point
from waypost.repo.git.status import changed_paths
from waypost.repo.text.source import SourceText
from waypost.repo.text.symbols import named, symbols_of
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.tripwires import fingerprint
from waypost.tripwires.matching import passages
from waypost.tripwires.noise import is_generated, is_product_path
from waypost.tripwires.precedent import Precedent
from waypost.tripwires.screen import is_watched
from waypost.tripwires.selection import places_in, within
from waypost.tripwires.sites import is_pinnable, sites
from waypost.tripwires.sketching import Sketched, sketch

_ADD_A_PATTERN = "A pattern would do, such as --pattern 'pickle.loads($X)'."
_OUTSIDE_GIT = "Without git it cannot tell what changed. Name the attempt's files with --at."


class Abandoned(NamedTuple):
    added: Added
    note: str  # what will be recognised, in words


class Abandoner:
    def __init__(self, editor: RecordEditor, tree: Worktree) -> None:
        self._editor = editor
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

        `text` is an unsaved buffer. Its lines in `at` are a selection: if nothing changed in
        them, they are the attempt themselves.
        """
        if not reason.strip():
            raise InputError("no-reason", "A dead end needs a reason. Say why the attempt failed.")
        git = self._tree.git
        base = fork_point(git, since) if since else commit_named(git, "HEAD")
        for place in at:  # refuses a place that is ignored or does not exist
            self._editor.capture(place, text if text and text.path == place.path else None)
        whole = self._edits(base, at, text)
        edits = [within(edit, at, is_selected=edit.after is text) for edit in whole]
        # Tests are often kept when the code is undone, so they count only if there is no other.
        code = [e for e in edits if is_product_path(e.path) and e.before.tokens != e.after.tokens]
        found = self._recognisable(code or edits, base)
        draft = Record(
            id="",
            kind=Kind.DEADEND,
            title=title,
            body=reason,
            status=Status.VERIFIED if verified else Status.CANDIDATE,
            scope=tuple(scope),
            pins=self._pins(whole, edits, found) or self._places(at),
            patterns=tuple(patterns),
            errors=tuple(errors),
            fingerprint=fingerprint.encode(sketched.part for sketched in found),
        )
        unchanged = _unchanged(since) if git.present else _OUTSIDE_GIT
        return Abandoned(self._editor.add(draft), _note(draft, found, edits, unchanged))

    def _edits(
        self, base: str | None, at: Sequence[Place], text: SourceText | None
    ) -> list[FileEdit]:
        tree = self._tree
        paths = {*changed_paths(tree, base or "HEAD"), *([text.path] if text else [])}
        if at and not tree.git.present:
            paths.update(tree.paths())
        wanted = [path for path in sorted(paths) if not at or places_in(path, at)]
        wanted = [path for path in wanted if is_watched(path) and not tree.ignore.ignores(path)]
        edits = (
            edit._replace(after=text) if text and text.path == edit.path else edit
            for edit in worktree_edits(tree, base, wanted)
        )
        return [edit for edit in edits if not is_generated(edit)]

    def _recognisable(self, edits: list[FileEdit], base: str | None) -> list[Sketched]:
        """Without the parts that the repository has elsewhere as an idiom."""
        precedent = Precedent(self._tree, Cache(), base)
        texts = {edit.path: edit.after for edit in edits}

        def is_idiom(found: Sketched) -> bool:
            text = texts[found.path]
            return precedent.has(
                Record("", Kind.DEADEND, ""), found.part, text, passages(found.part, text)
            )

        return [found for found in sketch(edits) if not is_idiom(found)]

    def _pins(
        self, whole: list[FileEdit], edits: list[FileEdit], found: list[Sketched]
    ) -> tuple[Pin, ...]:
        """On what will still be there once the attempt is undone, or else on its new file."""
        texts = {edit.path: edit.before if edit.before.text else edit.after for edit in whole}
        paths = [sketched.path for sketched in found if is_pinnable(sketched.path)]
        places = [place for place, _ in sites(edits, paths)] or map(Place, paths[:1])
        pins = []
        for place in places:
            text = texts[place.path]
            is_there = place.symbol and len(named(symbols_of(text), place.symbol)) == 1
            pins.append(self._editor.capture(place if is_there else Place(place.path), text))
        return tuple(pins)

    def _places(self, at: Sequence[Place]) -> tuple[Pin, ...]:
        return tuple(self._editor.capture(p) for p in at if self._tree.exists(p.path))


def _unchanged(since: str | None) -> str:
    said = f"No code has changed since {since or 'HEAD'}, so there is none to recognise."
    return said if since else f"{said} For a committed attempt, give --since REV."


def _note(draft: Record, found: list[Sketched], edits: list[FileEdit], unchanged: str) -> str:
    anywhere = [sketched for sketched in found if not sketched.part.only_in]
    paths = ", ".join(sketched.path for sketched in anywhere or found)
    if anywhere:
        lines = count(sum(sketched.part.lines for sketched in anywhere), "line")
        where = "in its scope" if draft.scope else "in any file"
        said = f"It will recognise {lines} from {paths}, {where}."
    elif found:
        said = f"The change is too small to recognise anywhere but in {paths}."
    elif any(edit.before.tokens != edit.after.tokens for edit in edits):
        said = "The change is too small or too common to recognise."
    elif draft.patterns:
        said = ""
    else:
        said = unchanged
    if draft.patterns:
        return f"{said} It will warn about {' and '.join(draft.patterns)}.".strip()
    return said if anywhere else f"{said} {_ADD_A_PATTERN}"
