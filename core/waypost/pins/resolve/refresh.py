"""Keeps the cache in step with the files, so that a moved pin shows in the file it moved to."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from waypost.files import MISSING, UNSTABLE, stable_stamp, stamp
from waypost.layout import find_layout
from waypost.pins.resolve.cache import PREFIX, Moves, ResolutionCache
from waypost.pins.resolve.placing import PlacingRound
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.values.pin import Pin

_LAST_REFRESH = PREFIX + "settled"
_CLOCK_TICK_NS = 20_000_000  # a file's time can lag the clock by this much


class _LastRefresh(NamedTuple):
    version: str
    stamps: dict[str, int]  # of the files that cards name, and those that pins moved to
    looked_at: int  # when lost pins were last looked for


class MovedPins:
    def __init__(self, tree: Worktree, cache: Cache, resolutions: ResolutionCache) -> None:
        self._tree = tree
        self._cache = cache
        self._resolutions = resolutions
        self._root = f"{tree.root}/"

    def run(
        self,
        paths: Iterable[str],
        pins_at: Callable[[str], Sequence[Pin]],
        version: str,
        also: Iterable[str],
        lookup: PlacingRound,
    ) -> bool:
        last = _LastRefresh(*self._cache.get(_LAST_REFRESH) or (None, {}, 0))
        moves, root = self._resolutions.moves(), self._root
        changed = {path for path, old in last.stamps.items() if stamp(root + path) != old}
        lost = {pinned_path for pinned_path, moved in moves.items() if moved.has_lost}
        if lost and not (changed or self._has_news(also, last.looked_at)):
            lost = set()
        # Another search may have found a pin in a file that is not watched yet.
        changed |= {path for moved in moves.values() for path in moved.paths} - last.stamps.keys()
        if last.version == version and not (changed or lost):
            return False

        named, started = set(paths), time.time_ns()
        stale = (
            changed | lost | _pinned_paths_of(changed, moves) if last.version == version else named
        )
        lookup.placements([pin for path in sorted(stale & named) for pin in pins_at(path)])
        pinned_paths = (lookup.used.keys() | moves.keys()) & stale | (moves.keys() - named)
        tables = {pinned_path: lookup.used.get(pinned_path, {}) for pinned_path in pinned_paths}
        watched = named.union(
            *(moved.paths for pinned_path, moved in moves.items() if pinned_path not in tables),
            (
                f.placement.path or pinned_path
                for pinned_path, table in tables.items()
                for f in table.values()
            ),
        )
        kept = {path: last.stamps[path] for path in watched & last.stamps.keys() - changed}
        stamps = kept | {
            path: _stamp_before(root + path, started) for path in watched - kept.keys()
        }
        self._resolutions.replace(tables, {_LAST_REFRESH: _LastRefresh(version, stamps, started)})
        return self._resolutions.moves() != moves or _has_new_places(lookup)

    def _has_news(self, also: Iterable[str], since: int) -> bool:
        """Whether any of the files, or git's index, has changed since then.

        Git's index changes with every commit, pull and switch of branch.
        """
        git_dir = find_layout(self._tree.root).git_dir
        files = [self._root + path for path in also] + ([f"{git_dir}/index"] if git_dir else [])
        return any(_changed_at(file) >= since - _CLOCK_TICK_NS for file in files)


def _pinned_paths_of(paths: set[str], moves: dict[str, Moves]) -> set[str]:
    return {
        pinned_path for pinned_path, moved in moves.items() if not paths.isdisjoint(moved.paths)
    }


def _has_new_places(lookup: PlacingRound) -> bool:
    return any(
        key not in lookup.known[pinned_path]
        or lookup.known[pinned_path][key].placement != resolution.placement
        for pinned_path, table in lookup.fresh.items()
        for key, resolution in table.items()
    )


def _stamp_before(file: str, moment: int) -> int:
    """A file's stamp, if it was written before the moment.

    A file that was written while pins were being placed must be looked at again.
    """
    found = stable_stamp(file)
    return found if found == MISSING or _changed_at(file) < moment - _CLOCK_TICK_NS else UNSTABLE


def _changed_at(file: str) -> int:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return 0
    return max(status.st_mtime_ns, status.st_ctime_ns)
