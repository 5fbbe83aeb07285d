"""Relocates the pins that the cache cannot place: in their own file first, then anywhere."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from waypost.pins.analysis.code import Code, Span
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.change.summary import Excerpt, change_between
from waypost.pins.match.relocate import SURE, bare_span, candidates, choose, quick_match
from waypost.pins.match.scoring import Target
from waypost.pins.resolve.cache import Resolution
from waypost.pins.resolve.from_git import Original, Originals
from waypost.pins.resolve.saved_files import SavedFile
from waypost.pins.resolve.shallow import cut_of
from waypost.progress import Progress
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.values.pin import LOST, UNAVAILABLE, UNCOMPARED, Pin, PinState, Placement

# Large files turn up in many pins' searches, and each costs about 30 ms a thousand lines to study.
_REMEMBERED_TEXTS = 40


class FileResolver:
    def __init__(
        self, tree: Worktree, cache: Cache, file: Callable[[str], SavedFile], progress: Progress
    ) -> None:
        self._progress = progress
        self._tree = tree
        self._cache = cache
        self._file = file
        self._code = lru_cache(_REMEMBERED_TEXTS)(self._read)

    def find(self, pins: Mapping[Pin, Resolution | None], *, search: bool) -> dict[Pin, Resolution]:
        """Resolve pins, each given with its last resolution."""
        found = {pin: self._nearby(pin, pins[pin]) for pin in sorted(pins, key=_by_path)}
        unsure = {pin: f for pin, f in found.items() if not (f.is_final and f.placement.path)}
        if search and unsure:
            from waypost.pins.resolve.in_repo import RepoResolver

            found |= RepoResolver(self._tree, self._cache, self._code, self._progress).run(unsure)
        for pin, placement in self._compared(found, search=search).items():
            found[pin] = found[pin]._replace(placement=placement)
        return {pin: self._stamped(pin, resolution) for pin, resolution in found.items()}

    def _compared(self, found: Mapping[Pin, Resolution], *, search: bool) -> dict[Pin, Placement]:
        due = {pin: f.placement for pin, f in found.items() if f.placement.awaits_comparison}
        if not due:
            return {}

        return compared(due, self._tree, self._cache, self._code, search=search)

    def _nearby(self, pin: Pin, earlier: Resolution | None) -> Resolution:
        """What the pin's own file, and the one it was last seen in, say without git."""
        last = earlier or Resolution(UNAVAILABLE, "", is_final=False)
        seen_in = last.placement.path
        # What was lost stays so, and does not flicker, until something says otherwise.
        unplaced = last._replace(placement=LOST if last.placement == LOST else UNAVAILABLE)
        if pin.place.is_whole_file:
            return unplaced._replace(is_final=last.is_final and seen_in is None)
        is_same = last.pinned_blob == self._file(pin.place.path).blob
        if earlier and is_same and seen_in in (None, pin.place.path):
            return earlier
        placement, is_sure = self._relocated(pin, seen_in)
        if is_sure:
            return Resolution(placement, "")
        return (unplaced if placement == LOST else last._replace(placement=placement))._replace(
            is_final=False
        )

    def _relocated(self, pin: Pin, seen_in: str | None) -> tuple[Placement, bool]:
        place, signature, pinned_file = (
            pin.place,
            anchored_signature(pin),
            self._code(pin.place.path),
        )
        if signature is None:
            span = bare_span(place, pinned_file) if pinned_file else None
            if span is None:
                return LOST, False
            return Placement(
                PinState.INTACT, place.path, span.first + 1, span.last + 1, place.symbol
            ), True
        if pinned_file and (placement := quick_match(place, signature, pinned_file)):
            return placement, True
        target = Target(place, signature, pinned_file)
        found = candidates(target, pinned_file) if pinned_file else []
        if (placement := choose(found, SURE)) != LOST:
            return placement, True
        if seen_in and seen_in != place.path and (away := self._code(seen_in)):
            found += candidates(target, away)
            if choose(found) == LOST and (placement := quick_match(place, signature, away)):
                return placement, False
        return choose(found), False

    def _stamped(self, pin: Pin, resolution: Resolution) -> Resolution:
        """The resolution, with the blobs and the history for which it holds."""
        place, now = pin.place, resolution.placement
        if now == LOST or now.change == UNCOMPARED:
            resolution = resolution._replace(cut=cut_of(self._tree.root))
        if place.is_whole_file:
            return resolution
        return resolution._replace(
            pinned_blob=self._file(place.path).blob,
            moved_blob=self._file(now.path).blob if now.path and now.path != place.path else "",
            new_name=now.symbol if now.symbol and now.symbol != place.symbol else "",
        )

    def _read(self, path: str) -> Code | None:
        saved = self._file(path)
        return Code(saved.source()) if saved.blob else None


def _by_path(pin: Pin) -> str:
    return pin.place.path


def compared(
    pins: Mapping[Pin, Placement],
    tree: Worktree,
    cache: Cache,
    code: Callable[[str], Code | None],
    *,
    search: bool,
) -> dict[Pin, Placement]:
    """Each placement with its change, or intact if that is only a formatter's.

    Without `search` the history is not walked, and a pin that would need that is left out.
    """
    originals = Originals(tree, cache)
    originals.load(pins)
    placements, older = {}, []
    for pin in sorted(pins, key=lambda pin: (pin.place.path, pin.anchor)):
        if original := originals.as_pinned(pin):
            placements[pin] = _compared(pin, pins[pin], original, code)
        elif search:
            older.append(pin)
    originals.versions.load(pin.place.path for pin in older)
    return placements | {p: _compared(p, pins[p], originals.original(p), code) for p in older}


def _compared(
    pin: Pin, placed: Placement, original: Original | None, code: Callable[[str], Code | None]
) -> Placement:
    today, span = code(placed.path or ""), Span((placed.start or 1) - 1, (placed.end or 1) - 1)
    if not (original and today):
        return placed._replace(change=UNCOMPARED)
    change = change_between(_excerpt(pin, original.code, original.span), _excerpt(pin, today, span))
    return placed._replace(state=PinState.CHANGED if change else PinState.INTACT, change=change)


def _excerpt(pin: Pin, code: Code, span: Span) -> Excerpt:
    signature = anchored_signature(pin)
    code = code.prose if signature and signature.shape.is_prose else code
    return Excerpt(code, code.trimmed(span) or span)
