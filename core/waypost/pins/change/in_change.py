"""What one change did to a pin's code.

The code at the change's base is compared with the code that it leaves, and never with the code as
it was verified. So what earlier commits did is not counted, and a shallow clone says the same.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from waypost.pins.analysis.code import Code, Span
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.change.summary import Excerpt, change_between
from waypost.pins.match.relocate import bare_span, candidates, choose, quick_match
from waypost.pins.match.scoring import Target
from waypost.repo.changeset import Change, FileChange
from waypost.text.line_diff import Hunk, hunks
from waypost.values.pin import LOST, CodeChange, Pin, PinState, Placement

# A pin that is not in the file that its card names is looked for in this many others.
_MOST_OTHER_FILES, _MOST_OTHER_CHARS = 50, 2_000_000
_REMEMBERED_FILES = 8


class PinEdit(NamedTuple):
    was: Placement
    now: Placement  # it has no path if the code is gone
    change: CodeChange | None = None  # None if the code only moved, or is gone


class _File:
    def __init__(self, file: FileChange, is_on_disk: bool) -> None:
        self.is_read = file.unread is None
        self.is_on_disk = is_on_disk
        self.before, self.after = map(Code, file.edit)

    def hunks_at(self, span: Span) -> list[Hunk]:
        """Those in the old lines, or right beside them."""
        return [h for h in self.hunks if h.old.start <= span.last + 1 and span.first <= h.old.stop]

    def carried(self, was: Placement) -> Placement:
        """On the new lines that stand for the old ones. Lost if they were deleted."""
        span = _span(was)
        first, stop = span.first, span.last + 1
        for old, new in self.hunks:
            if old.start <= span.first:
                first = span.first + new.stop - old.stop if old.stop <= span.first else new.start
            if old.start <= span.last:
                stop = max(span.last + 1 - old.stop, 0) + new.stop
        return was._replace(start=first + 1, end=stop) if first < stop else LOST

    @cached_property
    def hunks(self) -> list[Hunk]:
        return hunks(self.before.source.lines, self.after.source.lines)


class PinEdits:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._paths = set(change.paths)
        self._file = lru_cache(_REMEMBERED_FILES)(self._read)
        self._ending_in = lru_cache(2)(self._read_ending_in)

    def of(self, pin: Pin, saved: Placement) -> PinEdit | None:
        """`saved` is the pin's place on disk. None if the change left its code alone."""
        if pin.place.is_whole_file:
            inside = f"{pin.place.path}/"
            is_gone = saved.state == PinState.LOST and any(
                f"{path}/".startswith(inside) for path in self._paths
            )
            return PinEdit(Placement(PinState.INTACT, pin.place.path), saved) if is_gone else None
        was = self._at_base(pin, saved)
        if was.path is None or not (file := self._file(was.path)).is_read:
            return None
        if not file.hunks_at(_span(was)):
            return None
        now = self._left_at(pin, was, saved, file)
        if now is None:
            return None
        if now.path is None:
            return PinEdit(was, now)
        saved_text = None if now.path in self._change else self._change.tree.read(now.path)
        after = Code(saved_text) if saved_text else self._file(now.path).after
        change = _compared(pin, file.before, _span(was), after, _span(now))
        return PinEdit(was, now, change) if change or was.path != now.path else None

    def _at_base(self, pin: Pin, saved: Placement) -> Placement:
        """Where the pin was, if that is in a file of the change."""
        for path in dict.fromkeys((pin.place.path, saved.path)):
            if path in self._paths and (found := _find(pin, self._file(path).before)).path:
                return found
        if saved.state != PinState.LOST:
            return LOST
        return _unchanged_in(pin, (file.before for file in self._kin(pin)))

    def _left_at(self, pin: Pin, was: Placement, saved: Placement, file: _File) -> Placement | None:
        """Where the change leaves the code. None if `was` only looked like it."""
        is_exact = was.state == PinState.INTACT and bool(pin.anchor or pin.place.symbol)
        if not (pin.anchor or pin.place.symbol):
            return file.carried(was)
        if not file.is_on_disk or saved.state == PinState.UNAVAILABLE:
            saved = _find(pin, file.after)
            if not saved.path:
                saved = _unchanged_in(pin, (other.after for other in self._kin(pin)))
        elif not (is_exact or saved.path in self._paths) and (
            saved.path or _find(pin, file.after).path
        ):
            return None  # the locator knows the history, and has turned this guess down
        if is_exact or pin.place.symbol or saved.path != was.path:
            return saved
        carried = file.carried(was)
        return carried._replace(state=saved.state) if carried.path else LOST

    def _kin(self, pin: Pin) -> list[_File]:
        return self._ending_in(pin.place.path.rpartition(".")[2])

    def _read_ending_in(self, suffix: str) -> list[_File]:
        paths = [path for path in self._change.paths if path.endswith(suffix)]
        files, room = [], _MOST_OTHER_CHARS
        for file in self._change.files(paths[:_MOST_OTHER_FILES]):
            if (size := sum(len(side.text) for side in file.edit)) <= room:
                room -= size
                files.append(_File(file, self._change.is_on_disk(file)))
        return files

    def _read(self, path: str) -> _File:
        [file] = self._change.files([path])
        return _File(file, self._change.is_on_disk(file))


def _find(pin: Pin, code: Code) -> Placement:
    place, signature = pin.place, anchored_signature(pin)
    if signature:
        found = quick_match(place, signature, code)
        return found or choose(candidates(Target(place, signature, code), code))
    if code.path == place.path and (span := bare_span(place, code)):
        return Placement(PinState.INTACT, place.path, span.first + 1, span.last + 1, place.symbol)
    return LOST


def _unchanged_in(pin: Pin, texts: Iterator[Code]) -> Placement:
    signature = anchored_signature(pin)
    found = (quick_match(pin.place, signature, code) for code in texts) if signature else ()
    return next((at for at in found if at and at.state == PinState.INTACT), LOST)


def _span(placed: Placement) -> Span:
    return Span((placed.start or 1) - 1, (placed.end or 1) - 1)


def _compared(pin: Pin, before: Code, was: Span, after: Code, now: Span) -> CodeChange | None:
    signature = anchored_signature(pin)
    if signature and signature.shape.is_prose:
        before, after = before.prose, after.prose
    if before.source.lines[was.cut] == after.source.lines[now.cut]:
        return None
    return change_between(
        Excerpt(before, before.trimmed(was) or was), Excerpt(after, after.trimmed(now) or now)
    )
