"""One round of placing pins: from an untouched file, else the cache, else by relocating them."""

from collections.abc import Sequence

from waypost.pins.anchor.header import as_captured
from waypost.pins.resolve.cache import Resolution, ResolutionCache, pin_key
from waypost.pins.resolve.saved_files import SavedFile, SavedFiles
from waypost.progress import Progress
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.values.pin import UNAVAILABLE, Pin, PinState, Placement


class PlacingRound:
    """One round of resolving pins, which reads each file once.

    `known` is what the cache had, `used` what this round relies on, and `fresh` the new part of
    that. All are keyed by the path that a card names.
    """

    def __init__(
        self,
        tree: Worktree,
        cache: Cache,
        files: SavedFiles,
        resolutions: ResolutionCache,
        progress: Progress,
        *,
        search: bool,
    ) -> None:
        self._tree = tree
        self._cache = cache
        self._files = files
        self._resolutions = resolutions
        self._progress = progress
        self._search = search
        self._seen: dict[str, SavedFile] = {}
        self._existing: dict[str, bool] = {}
        self.known: dict[str, dict[str, Resolution]] = {}
        self.used: dict[str, dict[str, Resolution]] = {}
        self.fresh: dict[str, dict[str, Resolution]] = {}

    def file(self, path: str) -> SavedFile:
        if path not in self._seen:
            self._seen[path] = self._files[path]
        return self._seen[path]

    def placements(self, pins: Sequence[Pin]) -> list[Placement]:
        plain = [self._as_written(pin) for pin in pins]
        others = {pin: pin_key(pin) for pin, placed in zip(pins, plain, strict=True) if not placed}
        self.known = self._resolutions.read({pin.place.path for pin in others})
        earlier = {pin: self._earlier(pin, key) for pin, key in others.items()}
        found = {pin: old for pin, old in earlier.items() if old and self._stands(pin, old)}
        if missing := {pin: old for pin, old in earlier.items() if pin not in found}:
            from waypost.pins.resolve.in_file import FileResolver

            found |= FileResolver(self._tree, self._cache, self.file, self._progress).find(
                missing, search=self._search
            )
        for pin, resolution in found.items():
            self.used.setdefault(pin.place.path, {})[others[pin]] = resolution
            if resolution != earlier[pin]:
                self.fresh.setdefault(pin.place.path, {})[others[pin]] = resolution
        return [placed or found[pin].explained for pin, placed in zip(pins, plain, strict=True)]

    def _earlier(self, pin: Pin, key: str) -> Resolution | None:
        """A clone that has been deepened starts afresh."""
        found = self.known[pin.place.path].get(key)
        if not (found and found.cut):
            return found
        from waypost.pins.resolve.shallow import cut_of

        return found if found.cut == cut_of(self._tree.root) else None

    def _as_written(self, pin: Pin) -> Placement | None:
        """The place that the card gives, where nothing could have moved it."""
        place = pin.place
        if place.is_whole_file:
            return Placement(PinState.INTACT, place.path) if self._exists(place.path) else None
        pinned_file = self.file(place.path)
        if pinned_file.exists and not pinned_file.blob:
            return UNAVAILABLE._replace(cause="not text, or too large")
        if not pin.anchor and place.end and place.end <= pinned_file.lines:
            return Placement(PinState.INTACT, place.path, place.start, place.end)
        return as_captured(pin, place.path, pinned_file.blob, pinned_file.lines)

    def _stands(self, pin: Pin, resolution: Resolution) -> bool:
        path = resolution.placement.path
        # Lost code may come back in any file, so a search always looks at what is new.
        if self._search and not (resolution.is_final and path):
            return False
        if self._search and resolution.placement.awaits_comparison:
            return False
        if pin.place.is_whole_file:
            return path is None or self._exists(path)
        if resolution.pinned_blob != self.file(pin.place.path).blob:
            return False
        return (
            path is None or path == pin.place.path or resolution.moved_blob == self.file(path).blob
        )

    def _exists(self, path: str) -> bool:
        if path not in self._existing:
            self._existing[path] = self._tree.exists(path)
        return self._existing[path]
