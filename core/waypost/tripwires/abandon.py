"""Recording an attempt as a dead end. The code itself is never touched."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from waypost.errors import Hint, InputError, Notice, flag_hint, notice
from waypost.plural import count
from waypost.privacy.globs import scope_regex
from waypost.records.write.edit import Added, RecordEditor
from waypost.repo.blobs import FileEdit
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.text.source import SourceText
from waypost.text.symbols import named, symbols_of
from waypost.tripwires import attempt, fingerprint
from waypost.tripwires.attempt import Attempted, FoundIn, places_in
from waypost.tripwires.matching import passages
from waypost.tripwires.noise import is_product_path
from waypost.tripwires.precedent import Precedent
from waypost.tripwires.screen import adds_a_long_line, changed_tokens
from waypost.tripwires.sites import is_pinnable, sites
from waypost.tripwires.sketching import Sketched, sketch
from waypost.values.finding import Unexamined, Unread
from waypost.values.pin import Pin, Place
from waypost.values.record import Kind, Origin, Record, Status

_NAMED = 3
_ADD_A_PATTERN = flag_hint("A pattern would do, such as --pattern 'pickle.loads($X)'.")
_OUTSIDE_GIT = notice(
    "Without git it cannot tell what changed.", flag_hint("Name the attempt's files with --at.")
)
_NO_CODE = notice("It has no code to recognise: propose it again with the failed `code`.")
_IS_IT_THAT = "That is the uncommitted change. If it is not what failed, propose again with `code`."


class Abandoned(NamedTuple):
    added: Added
    note: Notice | None  # what will be recognised, in words


class Captured(NamedTuple):
    """What a dead end keeps of its attempt. It holds no code, and outlasts the attempt."""

    pins: tuple[Pin, ...]
    fingerprint: str
    commit: str | None
    note: Notice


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
        revision: str | None = None,
        text: SourceText | None = None,
        errors: Iterable[str] = (),
        patterns: Iterable[str] = (),
        scope: Iterable[str] = (),
        verified: bool = False,
        on_merge: Status | None = None,
        when: Iterable[str] = (),
    ) -> Abandoned:
        """The attempt is the uncommitted change, or else a `revision`. See `attempt`."""
        draft = Record(
            id="",
            kind=Kind.DEADEND,
            title=title,
            body=reason,
            status=Status.VERIFIED if verified else Status.CANDIDATE,
            scope=tuple(scope),
            patterns=tuple(patterns),
            errors=tuple(errors),
            when=tuple(when),
            on_merge=on_merge,
        )
        captured = self.capture(draft, at, since, revision, text)
        return self.record(draft._replace(pins=captured.pins), captured)

    def record(self, draft: Record, captured: Captured) -> Abandoned:
        if not draft.body.strip():
            raise InputError(
                "no-reason", "A dead end needs a reason.", "Say why the attempt failed."
            )
        origin = Origin(attempt=captured.commit)
        draft = draft._replace(origin=origin, fingerprint=captured.fingerprint)
        return Abandoned(self._editor.add(draft), captured.note)

    def capture(
        self,
        draft: Record,
        at: Sequence[Place],
        since: str | None,
        revision: str | None,
        text: SourceText | None,
    ) -> Captured:
        """The attempt as it is now, for a dead end whose words may come later."""
        if revision is not None:
            tried = attempt.in_revision(self._tree, at, revision, since)
            unchanged = notice(f"{revision} changes no code{' there' if at else ''}.")
        else:
            tried = attempt.uncommitted(self._tree, at, since, text)
            unchanged = _unchanged(since) if self._tree.git.present else _OUTSIDE_GIT
        self._check_places(at, tried, text)
        found = self._recognisable(tried, draft.scope)
        return Captured(
            self._pins(tried, found) or self._places(at, text),
            fingerprint.encode(sketched.part for sketched in found),
            tried.commit,
            _note(draft, found, tried, unchanged, _ADD_A_PATTERN),
        )

    def propose(
        self, draft: Record, at: Sequence[Place], code: str, *, private: bool = False
    ) -> Abandoned:
        """An agent's dead end. The attempt is its `code`, or else the uncommitted change at `at`.

        Proposing it again with code corrects a candidate that nobody has reviewed yet.
        """
        if code.strip():
            tried = attempt.quoted(self._tree, at, code)
        elif at and self._tree.git.present:
            tried = attempt.uncommitted(self._tree, at)
        else:
            tried = Attempted(None, [], [])
        found = self._recognisable(tried, draft.scope)
        if tried.found_in == FoundIn.QUOTE:
            at = [place for given in at if (place := self._what_is_left(given))]
        lasting = [place for place in at if not _goes_with(tried, place)]
        draft = draft._replace(
            pins=self._pins(tried, found) if lasting != list(at) else (),
            fingerprint=fingerprint.encode(sketched.part for sketched in found),
        )
        self._check_places(at, tried, None)
        added = self._editor.propose(draft, lasting if draft.pins else at, private=private)
        if not added.is_new:
            if not (found and code.strip() and _may_correct(draft, added.entry.record)):
                return Abandoned(added, None)
            entry = self._editor.edit(
                added.entry, lambda record: record._replace(fingerprint=draft.fingerprint)
            )
            added = added._replace(entry=entry)
        note = _note(draft, found, tried, _NO_CODE, "A `pattern` would do." if tried.edits else "")
        if found and not code.strip():
            note = notice(note.cause, *note.hints, _IS_IT_THAT)
        return Abandoned(added, note)

    def _what_is_left(self, place: Place) -> Place | None:
        """Of a place where undone code stood: its symbol, or else its file, if they remain."""
        if self._tree.ignore.ignores(place.path):
            return place  # to be refused
        text = self._tree.read(place.path)
        if text and place.symbol and named(symbols_of(text), place.symbol):
            return place
        return Place(place.path) if self._tree.exists(place.path) else None

    def _check_places(self, at: Sequence[Place], tried: Attempted, text: SourceText | None) -> None:
        """Refuse a place that is ignored, or is neither in the attempt nor in the project."""
        texts = (
            {edit.path: edit.after for edit in tried.whole} if tried.found_in == FoundIn.GIT else {}
        )
        for place in at:
            if not (place.is_whole_file and any(places_in(path, [place]) for path in texts)):
                own = text if text and text.path == place.path else texts.get(place.path)
                self._editor.capture(place, own)

    def _recognisable(self, tried: Attempted, scope: Sequence[str]) -> list[Sketched]:
        """The parts that would warn if the attempt were made again. An idiom would not."""
        # Tests are often kept when the code is undone, so they count only if there is no other.
        edits = [e for e in tried.edits if is_product_path(e.path) and _changes_code(e)]
        edits = edits or tried.edits
        precedent = Precedent(self._tree, Cache(), tried.base)
        by_path = {edit.path: edit for edit in edits}

        def would_warn(found: Sketched) -> bool:
            (before, after), part = by_path[found.path], found.part
            if part.only_in and not (tried.has_a_file and _is_in(scope, found.path)):
                return False
            watched = part.grams.of(changed_tokens(after, before))
            if len(watched.intersection(part.hashes)) < part.needed:
                return False
            return bool(passages(part, after, before)) and not precedent.has(
                Record("", Kind.DEADEND, ""), part, after, passages(part, after)
            )

        return list(filter(would_warn, sketch(edits)))

    def _pins(self, tried: Attempted, found: list[Sketched]) -> tuple[Pin, ...]:
        """On what will still be there once the attempt is undone, or else on its new file."""
        texts = {edit.path: edit.before if edit.before.text else edit.after for edit in tried.whole}
        paths = [sketched.path for sketched in found if is_pinnable(sketched.path)]
        places = [place for place, _ in sites(tried.edits, paths)] or map(Place, paths[:1])
        pins = []
        for place in places:
            text = texts[place.path]
            is_there = place.symbol and len(named(symbols_of(text), place.symbol)) == 1
            pins.append(self._editor.capture(place if is_there else Place(place.path), text))
        return tuple(pins)

    def _places(self, at: Sequence[Place], text: SourceText | None) -> tuple[Pin, ...]:
        return tuple(
            self._editor.capture(place, text if text and text.path == place.path else None)
            for place in at
            if self._tree.exists(place.path)
        )


def _is_in(scope: Sequence[str], path: str) -> bool:
    return not scope or any(re.match(scope_regex(glob), path) for glob in scope)


def _may_correct(draft: Record, known: Record) -> bool:
    """Whether an agent's candidate is the same dead end, and nobody has reviewed it."""
    is_open = (known.kind, known.status, known.origin) == (
        draft.kind,
        Status.CANDIDATE,
        draft.origin,
    )
    return is_open and (not known.fingerprint or known.title == draft.title.strip())


def _changes_code(edit: FileEdit) -> bool:
    return edit.before.tokens != edit.after.tokens


def _goes_with(tried: Attempted, place: Place) -> bool:
    """Whether undoing an uncommitted attempt takes the place away, or moves its lines."""
    for edit in tried.whole if tried.found_in == FoundIn.FILES else ():
        if edit.path == place.path and _changes_code(edit):
            is_new = place.symbol and not named(symbols_of(edit.before), place.symbol)
            return bool(place.start or is_new)
    return False


def _unchanged(since: str | None) -> Notice:
    said = f"No code has changed since {since or 'HEAD'}, so there is none to recognise."
    return notice(said, "" if since else flag_hint("For a committed attempt, give --from REV."))


def _note(
    draft: Record, found: list[Sketched], tried: Attempted, unchanged: Notice, advice: Hint | str
) -> Notice:
    long = (edit.path for edit in tried.edits if adds_a_long_line(edit.after, edit.before))
    unread = [*tried.unread, *(Unexamined(path, Unread.LONG_LINE) for path in long)]
    limits = [f"It cannot recognise all of {path}: {cause}." for path, cause in unread[:_NAMED]]
    if limits and not (found or draft.patterns):
        return notice(" ".join(limits), advice)
    promised = _promise(draft, found, tried, unchanged, advice)
    return promised._replace(cause=" ".join([promised.cause, *limits]))


def _promise(
    draft: Record, found: list[Sketched], tried: Attempted, unchanged: Notice, advice: Hint | str
) -> Notice:
    anywhere = [sketched for sketched in found if not sketched.part.only_in]
    paths = ", ".join(sketched.path for sketched in anywhere or found)
    if anywhere:
        lines = count(sum(sketched.part.lines for sketched in anywhere), "line")
        where = "in its scope" if draft.scope else "in any file"
        said = f"It will recognise {lines}{f' from {paths}' if tried.has_a_file else ''}, {where}."
    elif found:
        said = f"The change is too small to recognise anywhere but in {paths}."
    elif any(map(_changes_code, tried.edits)):
        said = "The change is too small or too common to recognise."
    elif draft.patterns:
        said = ""
    else:
        return notice(unchanged.cause, *unchanged.hints, advice)
    if draft.patterns:
        return notice(f"{said} It will warn about {' and '.join(draft.patterns)}.".strip())
    return notice(said, "" if anywhere else advice)
