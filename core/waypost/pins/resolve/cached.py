"""One round of placing pins: from an untouched file, else the cache, else by relocating them."""

from collections.abc import Sequence

from waypost.pins.anchor.header import as_captured
from waypost.pins.pin import UNAVAILABLE, Pin, Placement
from waypost.pins.resolve.cache import Finding, Findings, key_of
from waypost.pins.resolve.saved_files import Saved, SavedFiles
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache


class Lookup:
    """Sees each file once. `known` is what the cache had, `used` what this round stands on,
    and `fresh` the part of that which is new; all by the path that a card names."""

    def __init__(
        self, tree: Worktree, cache: Cache, files: SavedFiles, findings: Findings, *, search: bool
    ) -> None:
        self._tree = tree
        self._cache = cache
        self._files = files
        self._findings = findings
        self._search = search
        self._seen: dict[str, Saved] = {}
        self._existing: dict[str, bool] = {}
        self.known: dict[str, dict[str, Finding]] = {}
        self.used: dict[str, dict[str, Finding]] = {}
        self.fresh: dict[str, dict[str, Finding]] = {}

    def file(self, path: str) -> Saved:
        if path not in self._seen:
            self._seen[path] = self._files[path]
        return self._seen[path]

    def placements(self, pins: Sequence[Pin]) -> list[Placement]:
        plain = [self._as_written(pin) for pin in pins]
        others = {pin: key_of(pin) for pin, placed in zip(pins, plain, strict=True) if not placed}
        self.known = self._findings.read({pin.place.path for pin in others})
        earlier = {pin: self.known[pin.place.path].get(key) for pin, key in others.items()}
        found = {pin: old for pin, old in earlier.items() if old and self._stands(pin, old)}
        if missing := {pin: old for pin, old in earlier.items() if pin not in found}:
            from waypost.pins.resolve.in_file import Finder

            found |= Finder(self._tree, self._cache, self.file).find(missing, search=self._search)
        for pin, finding in found.items():
            self.used.setdefault(pin.place.path, {})[others[pin]] = finding
            if finding != earlier[pin]:
                self.fresh.setdefault(pin.place.path, {})[others[pin]] = finding
        return [placed or found[pin].placement for pin, placed in zip(pins, plain, strict=True)]

    def _as_written(self, pin: Pin) -> Placement | None:
        """The place that the card gives, where nothing could have moved it."""
        place = pin.place
        if place.is_whole_file:
            return Placement("intact", place.path) if self._exists(place.path) else None
        home = self.file(place.path)
        if home.exists and not home.blob:
            return UNAVAILABLE
        if not pin.anchor and place.end and place.end <= home.lines:
            return Placement("intact", place.path, place.start, place.end)
        return as_captured(pin, place.path, home.blob, home.lines)

    def _stands(self, pin: Pin, finding: Finding) -> bool:
        path = finding.placement.path
        # Lost code may come back in any file, so a search always looks at what is new.
        if self._search and not (finding.is_final and path):
            return False
        if pin.place.is_whole_file:
            return path is None or self._exists(path)
        if finding.home != self.file(pin.place.path).blob:
            return False
        return path is None or path == pin.place.path or finding.there == self.file(path).blob

    def _exists(self, path: str) -> bool:
        if path not in self._existing:
            self._existing[path] = self._tree.exists(path)
        return self._existing[path]
