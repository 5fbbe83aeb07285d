"""Keeps the cache in step with the files, so that a moved pin shows in the file it moved to."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from waypost.pins.pin import Pin
from waypost.pins.resolve.cache import PREFIX, Findings, Moves
from waypost.pins.resolve.cached import Lookup
from waypost.repo.files import MISSING, UNSETTLED, settled_stamp, stamp
from waypost.repo.layout import find_layout
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache

_LEDGER = PREFIX + "settled"
_CLOCK_TICK_NS = 20_000_000  # a file's time can lag the clock by this much


class _Ledger(NamedTuple):
    version: str
    stamps: dict[str, int]  # of the files that cards name, and those that pins moved to
    looked_at: int  # when lost pins were last looked for


class Settling:
    def __init__(self, tree: Worktree, cache: Cache, findings: Findings) -> None:
        self._tree = tree
        self._cache = cache
        self._findings = findings
        self._root = f"{tree.root}/"

    def run(
        self,
        paths: Iterable[str],
        pins_at: Callable[[str], Sequence[Pin]],
        version: str,
        also: Iterable[str],
        lookup: Lookup,
    ) -> bool:
        ledger = _Ledger(*self._cache.get(_LEDGER) or (None, {}, 0))
        moves, root = self._findings.moves(), self._root
        changed = {path for path, old in ledger.stamps.items() if stamp(root + path) != old}
        lost = {home for home, moved in moves.items() if moved.has_lost}
        if lost and not (changed or self._has_news(also, ledger.looked_at)):
            lost = set()
        # A search outside `settle` may have found a pin in a file that is not watched yet.
        changed |= {path for moved in moves.values() for path in moved.paths} - ledger.stamps.keys()
        if ledger.version == version and not (changed or lost):
            return False

        named, started = set(paths), time.time_ns()
        stale = changed | lost | _homes_of(changed, moves) if ledger.version == version else named
        lookup.placements([pin for path in sorted(stale & named) for pin in pins_at(path)])
        homes = (lookup.used.keys() | moves.keys()) & stale | (moves.keys() - named)
        tables = {home: lookup.used.get(home, {}) for home in homes}
        watched = named.union(
            *(moved.paths for home, moved in moves.items() if home not in tables),
            (f.placement.path or home for home, table in tables.items() for f in table.values()),
        )
        kept = {path: ledger.stamps[path] for path in watched & ledger.stamps.keys() - changed}
        stamps = kept | {
            path: _stamp_before(root + path, started) for path in watched - kept.keys()
        }
        self._findings.replace(tables, {_LEDGER: _Ledger(version, stamps, started)})
        return self._findings.moves() != moves or _has_new_places(lookup)

    def _has_news(self, also: Iterable[str], since: int) -> bool:
        """Git's index changes with every commit, pull and switch of branch."""
        git_dir = find_layout(self._tree.root).git_dir
        files = [self._root + path for path in also] + ([f"{git_dir}/index"] if git_dir else [])
        return any(_changed_at(file) >= since - _CLOCK_TICK_NS for file in files)


def _homes_of(paths: set[str], moves: dict[str, Moves]) -> set[str]:
    return {home for home, moved in moves.items() if not paths.isdisjoint(moved.paths)}


def _has_new_places(lookup: Lookup) -> bool:
    return any(
        key not in lookup.known[home] or lookup.known[home][key].placement != finding.placement
        for home, table in lookup.fresh.items()
        for key, finding in table.items()
    )


def _stamp_before(file: str, moment: int) -> int:
    """A file that was written while pins were being placed must be looked at again."""
    found = settled_stamp(file)
    return found if found == MISSING or _changed_at(file) < moment - _CLOCK_TICK_NS else UNSETTLED


def _changed_at(file: str) -> int:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return 0
    return max(status.st_mtime_ns, status.st_ctime_ns)
