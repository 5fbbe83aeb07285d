"""What has been worked out about pins, cached by the content that it was worked out from."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from waypost.store.cache import Cache
from waypost.text.digests import digest
from waypost.values.pin import CodeChange, Copy, LineEdit, Pin, PinState, Placement
from waypost.version import VERSION

# Another release may judge the same text differently. The number is that of the values' layout.
PREFIX = f"pins {VERSION} 5 "
_MOVES = PREFIX + "moves"


class Resolution(NamedTuple):
    """Where a pin was found, and the content for which that holds."""

    placement: Placement
    pinned_blob: str  # the blob of the pin's own file
    is_final: bool = True  # or made without git and without a search
    moved_blob: str = ""  # the blob of the file that it has moved to
    new_name: str = ""
    # After a search, so that the next looks only at what has changed since:
    scan: int = 0
    near: Sequence[str] = ()
    keywords: Sequence[int] = ()
    cause: str = ""
    copies: Sequence[Sequence[Any]] = ()
    cut: str = ""  # where a shallow clone ended, if more history might have told more

    @property
    def explained(self) -> Placement:
        """The placement, with what a search learned of a pin that it could not place."""
        if self.placement.path or not (self.cause or self.copies):
            return self.placement
        return self.placement._replace(cause=self.cause, copies=tuple(map(Copy._make, self.copies)))


Tables = Mapping[str, Mapping[str, Resolution]]  # by the path that a card names, then by pin


class Moves(NamedTuple):
    """What has become of the pins that name one path."""

    paths: list[str]
    names: list[str]
    has_lost: bool


def pin_key(pin: Pin) -> str:
    return digest(f"{pin.place} {pin.anchor}", 8).hex()


class ResolutionCache:
    """One cached value for each path that cards name, and one that sums up their moves."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def read(self, pinned_paths: Iterable[str]) -> dict[str, dict[str, Resolution]]:
        pinned_paths = list(pinned_paths)
        values = (
            self._cache.get_many(f"{PREFIX}at {pinned_path}" for pinned_path in pinned_paths)
            if pinned_paths
            else []
        )
        return {
            pinned_path: {key: _resolution_from(*row) for key, row in (rows or {}).items()}
            for pinned_path, rows in zip(pinned_paths, values, strict=True)
        }

    def moves(self) -> dict[str, Moves]:
        return {
            pinned_path: Moves(*row) for pinned_path, row in (self._cache.get(_MOVES) or {}).items()
        }

    def add(self, fresh: Tables, known: Tables, blobs: Mapping[str, str]) -> None:
        """Store new resolutions. Of an earlier text's, only moves stay: they say where to look."""

        def merged() -> dict[str, Any]:
            tables = self.read(fresh)
            for pinned_path, table in tables.items():
                kept = {
                    k: f
                    for k, f in table.items()
                    if f.pinned_blob == blobs[pinned_path] or _left(pinned_path, f)
                }
                for key, resolution in fresh[pinned_path].items():
                    # A search in another thread or process may have finished meanwhile.
                    if resolution.is_final or table.get(key) == known[pinned_path].get(key):
                        kept[key] = resolution
                tables[pinned_path] = kept
            return self._values(tables)

        self._cache.rewrite(merged)

    def replace(self, tables: Tables, also: dict[str, Any]) -> None:
        """Replace the cached resolutions of these paths. `also` is cached in the same write."""
        self._cache.rewrite(lambda: self._values(tables) | also)

    def _values(self, tables: Tables) -> dict[str, Any]:
        """The cache's values for these tables, with the summary of moves if they change it."""
        values = {
            f"{PREFIX}at {pinned_path}": table or None for pinned_path, table in tables.items()
        }
        before = self.moves()
        moves = before | {
            pinned_path: _moves(pinned_path, table.values())
            for pinned_path, table in tables.items()
        }
        moves = {pinned_path: summary for pinned_path, summary in moves.items() if any(summary)}
        if moves == before:
            return values
        self._cache.signal()  # a hook's summary lists the files that pins have moved to
        return values | {_MOVES: moves}


def _resolution_from(placement: list[Any], *others: Any) -> Resolution:
    state, path, start, end, symbol, change, *_ = placement
    if change:
        is_rewritten, edits = change
        change = CodeChange(
            is_rewritten, tuple(LineEdit(text, tuple(words)) for text, words in edits)
        )
    return Resolution(Placement(PinState(state), path, start, end, symbol, change), *others)


def _left(pinned_path: str, resolution: Resolution) -> bool:
    return resolution.placement.path != pinned_path or bool(resolution.new_name)


def _moves(pinned_path: str, resolutions: Iterable[Resolution]) -> Moves:
    found = list(resolutions)
    return Moves(
        sorted({path for f in found if (path := f.placement.path) and path != pinned_path}),
        sorted({f.new_name for f in found if f.new_name}),
        any(f.placement.path is None for f in found),
    )
