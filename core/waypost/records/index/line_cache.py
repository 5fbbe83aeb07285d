"""Which lines each record covers in a busy file, cached so that a hook loads only the near ones."""

from collections.abc import Callable, Sequence
from pathlib import Path

from waypost.pins.pin import PinState, Place, Placement
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.records.record import Entry, View
from waypost.repo.files import UNSTABLE, stable_stamp
from waypost.store.cache import Cache
from waypost.store.index import key_of

# Loading and placing a record takes about 50 microseconds, so 400 would take as long as Python
# takes to start.
_FEW_RECORDS = 16

# A record's key, its pin's lines and symbol, and the pin's state if that is all there is to know.
_Row = tuple[int, int | None, int | None, str | None, PinState | None]


class LineCache:
    def __init__(self, root: Path, catalog: Catalog, cache: Cache) -> None:
        self._root = root
        self._catalog = catalog
        self._cache = cache

    def near(
        self, spans: Sequence[Place], pinned_paths: list[str], in_file: Callable[[], list[View]]
    ) -> list[tuple[Entry, Placement | None]] | None:
        """The records that touch the spans of one file, each with its only pin's place if known.

        None where the cache does not help. `pinned_paths` are the paths that their cards may name.
        """
        path, version = spans[0].path, self._catalog.version
        stamp = stable_stamp(self._root / path)
        is_busy = (
            sum(self._catalog.count(schema.PATH + pinned_path) for pinned_path in pinned_paths)
            > _FEW_RECORDS
        )
        if not (is_busy and all(span.start for span in spans)) or stamp == UNSTABLE:
            return None
        source = f"{version} {stamp} {pinned_paths}"
        rows = self._cache.remember(f"covered {path}", source, lambda: _rows(in_file(), path))
        near = {
            key: Placement(PinState(state), path, start, end, symbol) if state else None
            for key, start, end, symbol, state in rows
            for span in spans
            if not (start and end) or (start <= (span.end or 0) and (span.start or 0) <= end)
        }
        entries = [entry for entry in self._catalog.entries(near) if entry.active]
        if version != self._catalog.version:  # one of their cards had changed
            return None
        return [(entry, near[key_of(entry.record.id)]) for entry in entries]


def _rows(views: list[View], path: str) -> list[_Row]:
    rows: list[_Row] = []
    for view in views:
        is_simple = not view.linked and len(view.placements) == 1
        for at in (placed for placed in view.placements if placed.path == path):
            state = at.state if is_simple and at.state != PinState.CHANGED else None
            rows.append((key_of(view.record.id), at.start, at.end, at.symbol, state))
    return rows
