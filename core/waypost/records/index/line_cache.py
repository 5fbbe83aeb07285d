"""Which lines each record covers in a busy or large file, cached for hooks.

A hook then loads only the records near an edit. When the file has changed elsewhere, their rows
are carried over: placing every pin again would take several times as long as the rest of the hook.
"""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple
from zlib import crc32

from waypost.files import UNSTABLE, stable_stamp
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.store.index import key_of
from waypost.values.pin import PinState, Place, Placement
from waypost.values.record import Entry, View

# Loading and placing a record takes about 50 microseconds, so 400 would take as long as Python
# takes to start. So does placing the pins of a changed file of this size.
_FEW_RECORDS, _SMALL_FILE_BYTES = 16, 10_000
# Lines on either side that must be the same too: one added at its end would belong to a function.
_MARGIN = 3
_DIGEST_CHARS = 9  # of a line, with its separator


class _Row(NamedTuple):
    key: int
    start: int | None
    end: int | None
    symbol: str | None
    state: str | None  # None unless it is all there is to know of the record's pins

    def touches(self, start: int, end: int) -> bool:
        return not (self.start and self.end) or (self.start <= end and start <= self.end)


class LineCache:
    def __init__(self, tree: Worktree, catalog: Catalog, cache: Cache) -> None:
        self._tree = tree
        self._catalog = catalog
        self._cache = cache

    def near(
        self, spans: Sequence[Place], pinned_paths: list[str], in_file: Callable[[], list[View]]
    ) -> list[tuple[Entry, Placement | None]] | None:
        """The records that touch the spans of one file, each with its only pin's place if known.

        None where the cache does not help. `pinned_paths` are the paths that their cards may name.
        """
        path, version = spans[0].path, self._catalog.version
        stamp = stable_stamp(self._tree.root / path)
        lines = [(span.start, span.end) for span in spans if span.start and span.end]
        is_about_lines = len(lines) == len(spans)
        if (
            not is_about_lines
            or stamp == UNSTABLE
            or not self._is_worth_caching(path, pinned_paths)
        ):
            return None
        rows = self._rows(path, f"{version} {pinned_paths}", stamp, lines, in_file)
        near = {
            row.key: _placement(row, path) for row in rows if any(row.touches(*at) for at in lines)
        }
        entries = [entry for entry in self._catalog.entries(near) if entry.active]
        if version != self._catalog.version:  # one of their cards had changed
            return None
        return [(entry, near[key_of(entry.record.id)]) for entry in entries]

    def _is_worth_caching(self, path: str, pinned_paths: list[str]) -> bool:
        records = sum(self._catalog.count(schema.PATH + pinned) for pinned in pinned_paths)
        if not 0 < records <= _FEW_RECORDS:
            return records > 0
        file = self._tree.root / path
        return os.path.isfile(file) and os.path.getsize(file) > _SMALL_FILE_BYTES

    def _rows(
        self,
        path: str,
        records: str,
        stamp: int,
        asked: list[tuple[int, int]],
        in_file: Callable[[], list[View]],
    ) -> list[_Row]:
        """The rows of the file as it is now. Carried ones are complete only for the asked lines."""
        old_records, old_stamp, stored = self._cache.get(f"covered {path}") or ("", 0, ())
        rows = [_Row(*row) for row in stored]
        if (old_records, old_stamp) == (records, stamp):
            return rows
        source = self._tree.read(path)
        digests = _digests(source.lines if source else [])
        lines_stamp, old_digests = self._cache.get(f"lines {path}") or (0, "")
        if (old_records, old_stamp) == (records, lines_stamp):
            carried = _carried(rows, old_digests, digests, asked)
            if carried is not None:
                return carried
        rows = _rows_of(in_file(), path)
        values = {f"covered {path}": (records, stamp, rows), f"lines {path}": (stamp, digests)}
        self._cache.update(values)
        return rows


def _rows_of(views: list[View], path: str) -> list[_Row]:
    rows = []
    for view in views:
        for at in view.placements:
            is_simple = len(view.placements) == 1 and at.state == PinState.INTACT
            if at.path == path:
                state = at.state if is_simple else None
                rows.append(_Row(key_of(view.record.id), at.start, at.end, at.symbol, state))
    return rows


def _placement(row: _Row, path: str) -> Placement | None:
    if row.state is None:
        return None
    return Placement(PinState(row.state), path, row.start, row.end, row.symbol)


def _carried(
    rows: list[_Row], old: str, new: str, asked: list[tuple[int, int]]
) -> list[_Row] | None:
    """The unchanged rows, where they are now. None if a changed one may be among those asked."""
    carried, changed = [], []
    for row in rows:
        if row.start is None or row.end is None:
            carried.append(row)
        elif (shift := _shift(row.start, row.end, old, new)) is None:
            changed.append(row)
        else:
            carried.append(row._replace(start=row.start + shift, end=row.end + shift))
    for start, end in asked if changed else ():
        back = _shift(start, end, new, old)
        if back is None or any(row.touches(start + back, end + back) for row in changed):
            return None
    return carried


def _shift(start: int, end: int, here: str, there: str) -> int | None:
    """How far some lines have moved, if the other text has them and their margins exactly once."""
    first = max(start - _MARGIN, 0) * _DIGEST_CHARS
    block = here[first : (end + 1 + _MARGIN) * _DIGEST_CHARS]
    at = there.find(block)
    if at < 0 or at != there.rfind(block):
        return None
    return (at - first) // _DIGEST_CHARS


def _digests(lines: Sequence[str]) -> str:
    """A text as a digest for each line, between marks for its ends. The cache holds no code."""
    digests = (f"{crc32(line.encode(errors='replace')):08x}" for line in lines)
    return ",".join(["<<<<<<<<", *digests, ">>>>>>>>"])
