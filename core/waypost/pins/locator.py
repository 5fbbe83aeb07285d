"""Makes pins, and says where they are today.

This is the path that a hook takes, so whatever relocates code is imported on a cache miss only.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from waypost.pins.resolve.cache import ResolutionCache
from waypost.pins.resolve.placing import PlacingRound
from waypost.pins.resolve.saved_files import SavedFiles
from waypost.progress import Progress
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.text.source import SourceText
from waypost.values.pin import Pin, PinState, Place, Placement

if TYPE_CHECKING:
    from waypost.pins.buffer import Unsaved
    from waypost.pins.capture import Capturer
    from waypost.pins.change.diff import Side


class Locator:
    """The way into this package: it captures pins and locates them. Threads may share one."""

    def __init__(self, tree: Worktree, cache: Cache, progress: Progress) -> None:
        self._progress = progress
        self._tree = tree
        self._cache = cache
        self._files = SavedFiles(tree)
        self._resolutions = ResolutionCache(cache)

    def capture(self, place: Place, text: SourceText | None = None) -> Pin:
        """A pin on the saved file, or on `text`: an unsaved buffer or an old version."""
        return self._capturer.capture(place, text)

    def locate(self, pins: Sequence[Pin], *, search: bool = True) -> list[Placement]:
        """Today's places in the saved files.

        Without `search`, no history is walked and no file is read but the pin's own and the one
        that it was last found in. A pin that is in neither is unavailable until a search says more.
        """
        lookup = self._lookup(search)
        placements = lookup.placements(pins)
        if lookup.fresh:
            blobs = {pinned_path: lookup.file(pinned_path).blob for pinned_path in lookup.fresh}
            self._resolutions.add(lookup.fresh, lookup.known, blobs)
        return placements

    def follow(self, pins: Sequence[Pin], buffer: SourceText) -> list[Placement]:
        """Their lines in an unsaved buffer, with the state that the saved text gives them.

        A pin whose code is in no saved file is placed if the buffer has it. Else it stays as it is.
        """
        from waypost.pins.buffer import follow

        saved, placements = self._files[buffer.path].source(), self.locate(pins, search=False)
        followed = dict(zip(pins, follow(placements, saved, buffer), strict=True))
        unplaced = [pin for pin, placed in zip(pins, placements, strict=True) if not placed.path]
        if unplaced and saved.text != buffer.text:
            found = zip(unplaced, self._unsaved.place(unplaced, saved, buffer), strict=True)
            followed |= {pin: placed for pin, placed in found if placed.path}
        return [followed[pin] for pin in pins]

    def saved_blob(self, path: str) -> str:
        """What the anchor of a pin made on the file as it is now would have."""
        return self._files[path].blob

    def refresh_moved_pins(
        self,
        paths: Iterable[str],
        pins_at: Callable[[str], Sequence[Pin]],
        version: str,
        also: Iterable[str] = (),
    ) -> bool:
        """Bring `origins` and `new_names` up to date, and say whether any pin's place changed.

        `paths` are all that cards name, and `version` changes whenever the records do. `also` are
        files just saved or asked about: if one is new, lost pins are looked for again.
        """
        from waypost.pins.resolve.refresh import MovedPins

        moved_pins = MovedPins(self._tree, self._cache, self._resolutions)
        return moved_pins.run(paths, pins_at, version, also, self._lookup(search=True))

    def origins(self, path: str) -> set[str]:
        """The other paths that cards name for pins which are now in this one."""
        return {
            pinned_path
            for pinned_path, moves in self._resolutions.moves().items()
            if path in moves.paths
        }

    def destinations(self) -> set[str]:
        """The files that pins have moved to."""
        return {path for moves in self._resolutions.moves().values() for path in moves.paths}

    def new_names(self) -> dict[str, list[str]]:
        """Each name or path that pinned code has taken since, and the paths that its cards name."""
        pinned_paths: dict[str, list[str]] = {}
        for pinned_path, moves in sorted(self._resolutions.moves().items()):
            for name in (*moves.names, *moves.paths):
                pinned_paths.setdefault(name, []).append(pinned_path)
        return pinned_paths

    def keep(self, pins: Iterable[Pin]) -> None:
        """Copy the texts of pins that were just made, where git could not give them back."""
        from waypost.pins.resolve.uncommitted_copies import UncommittedCopies
        from waypost.repo.git.versions import Versions

        texts = {}
        for place, anchor, _ in (pin for pin in pins if not pin.place.is_whole_file):
            saved = self._files[place.path]
            if saved.blob and saved.blob in anchor:
                texts[place.path] = saved.source()
            elif (
                unsaved := self._capturer.last_text
            ).path == place.path and unsaved.blob in anchor:
                texts[place.path] = unsaved.source
        UncommittedCopies(self._cache).keep(texts.values(), Versions(self._tree.git))

    def verified_code(self, pin: Pin) -> list[str] | None:
        """The pinned lines as they were last verified, if that text can still be had."""
        old = self._verified(pin)
        return old.texts() if old else None

    def changes(self, pin: Pin, *, code_only: bool = False) -> str | None:
        """A unified diff from that text to the code today."""
        from waypost.pins.change.diff import Side, unified

        [now], old = self.locate([pin]), self._verified(pin)
        if old is None or now.state == PinState.UNAVAILABLE:
            return None
        lines = range((now.start or 1) - 1, now.end or 0)
        new = Side(self._files[now.path].source(), lines) if now.path else None
        return unified(old, new, code_only=code_only)

    def _verified(self, pin: Pin) -> Side | None:
        from waypost.pins.change.diff import Side
        from waypost.pins.resolve.from_git import Originals

        if pin.place.is_whole_file or not pin.anchor:
            return None
        originals = Originals(self._tree, self._cache)
        original = originals.as_pinned(pin) or originals.original(pin)
        return Side(original.code.source, original.span.lines) if original else None

    @cached_property
    def _capturer(self) -> Capturer:
        from waypost.pins.capture import Capturer

        return Capturer(self._tree)

    @cached_property
    def _unsaved(self) -> Unsaved:
        from waypost.pins.buffer import Unsaved

        return Unsaved()

    def _lookup(self, search: bool) -> PlacingRound:
        return PlacingRound(
            self._tree, self._cache, self._files, self._resolutions, self._progress, search=search
        )
