"""Where a pinned file or folder went when it was renamed."""

from collections import Counter
from posixpath import basename

from waypost.pins.anchor.encoding import unpack_sketch
from waypost.pins.anchor.header import read_anchor
from waypost.pins.anchor.keywords import KEYWORD_BYTES, line_hashes, resemblance, sketch_of
from waypost.pins.resolve.cache import Resolution
from waypost.pins.resolve.file_scan import FileScan
from waypost.repo.git.sparse import SPARSE
from waypost.repo.git.versions import Versions
from waypost.repo.worktree import Worktree, source_text
from waypost.text.digests import blob_id
from waypost.values.pin import LOST, UNAVAILABLE, Copy, Pin, PinState, Placement

# Git calls a new file a rename when half of it is the same. Without history the file may have
# been there all along, so more is asked of it.
_ALIKE, _ALIKE_WITHOUT_HISTORY = 0.5, 0.65
_SAME_NAME, _CLEAR_LEAD = 0.15, 0.1
_FILES_TRIED = 8
_EMPTY = blob_id("")


def file_hashes(path: str, data: bytes) -> set[int]:
    source = source_text(path, data)
    if source is None:
        return {_blob_keyword(blob_id(data))}
    return line_hashes(source.text)


def _blob_keyword(blob: str) -> int:
    return int(blob[: 2 * KEYWORD_BYTES], 16)


class Renames:
    def __init__(self, tree: Worktree, versions: Versions, scan: FileScan) -> None:
        self._tree = tree
        self._versions = versions
        self._scan = scan

    def keywords(self, pin: Pin) -> list[int]:
        return sorted({keyword for sketch in self._sketches(pin) for keyword in sketch})

    def find(self, pin: Pin, paths: list[str]) -> Resolution:
        """The pin's place, and those of the paths that are like its file."""
        pinned_path, versions = pin.place.path, self._versions.of(pin.place.path)
        if any(path.startswith(f"{pinned_path}/") for path in self._versions.left_out):
            return Resolution(UNAVAILABLE, "", cause=SPARSE)
        if not versions and not read_anchor(pin):
            return self._folder(pinned_path)
        if versions and paths:
            older = self._versions.ids(f"{versions[0].commit}:{path}" for path in paths)
            paths = [path for path in paths if f"{versions[0].commit}:{path}" not in older]
        sketches = self._sketches(pin) if paths else []
        scores = {
            path: self._likeness(sketches, pinned_path, path) for path in paths[:_FILES_TRIED]
        }
        enough = _ALIKE if versions else _ALIKE_WITHOUT_HISTORY
        alike = [path for path, score in scores.items() if score >= enough]
        return self._file(pinned_path, scores, enough)._replace(near=alike)

    def _file(self, pinned_path: str, scores: dict[str, float], enough: float) -> Resolution:
        best = max(scores.values(), default=0)
        closest = [path for path, score in scores.items() if best - score < _CLEAR_LEAD]
        if best >= enough and closest[1:]:
            return _one_of(closest)
        renamed = self._versions.renamed(pinned_path)
        if renamed in self._versions.left_out:
            return Resolution(UNAVAILABLE, "", cause=SPARSE)
        if renamed and renamed in self._scan:
            return _one_of([renamed])
        return _one_of(closest if best >= enough else [])

    def _sketches(self, pin: Pin) -> list[tuple[int, ...]]:
        """The sketches of the file as it was pinned, and as it was last committed."""
        anchor, path = read_anchor(pin), pin.place.path
        known = [(unpack_sketch(anchor), anchor.blob)] if anchor else []
        last = [version.blob for version in self._versions.of(path)[:1]]
        for data in self._versions.contents(
            b for b in last if not anchor or not b.startswith(anchor.blob)
        ).values():
            source = source_text(path, data)
            known.append((sketch_of(source.text) if source else (), blob_id(data)))
        return [sketch or (_blob_keyword(blob),) for sketch, blob in known if blob != _EMPTY]

    def _likeness(self, sketches: list[tuple[int, ...]], pinned_path: str, path: str) -> float:
        hashes = file_hashes(path, self._tree.read_bytes(path) or b"")
        alike = max((resemblance(sketch, hashes) for sketch in sketches), default=0)
        # An exact copy stands clear of a near one.
        return (
            alike
            + _CLEAR_LEAD * (alike == 1)
            + _SAME_NAME * (basename(path) == basename(pinned_path))
        )

    def _folder(self, pinned_path: str) -> Resolution:
        """The one new folder that has most of the old one's files, under the same names."""
        commit, files = self._versions.last_files(pinned_path)
        inside = {path.removeprefix(f"{pinned_path}/") for path in files}
        votes = Counter(
            path[:cut]
            for path in (self._scan.changed_since(0) if inside else ())
            for cut in range(len(path))
            if path[cut] == "/" and path[cut + 1 :] in inside
        )
        likely = [
            folder for folder, count in votes.most_common(_FILES_TRIED) if 2 * count > len(inside)
        ]
        new = [folder for folder in likely if not self._versions.files(commit, folder)]
        return _one_of(new)


def _one_of(paths: list[str]) -> Resolution:
    if len(paths) == 1:
        return Resolution(Placement(PinState.INTACT, paths[0]), "")
    return Resolution(LOST, "", copies=[Copy(path, is_intact=True) for path in sorted(paths)])
