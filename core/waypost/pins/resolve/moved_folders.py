"""Pins whose file has moved with its folder. They are followed a file at a time, with no search."""

from collections.abc import Callable, Collection
from posixpath import basename

from waypost.pins.analysis.code import Code
from waypost.pins.anchor.encoding import anchored_signature, unpack_sketch
from waypost.pins.anchor.header import as_captured, read_anchor
from waypost.pins.anchor.keywords import line_hashes, resemblance
from waypost.pins.match.relocate import SURE, candidates, choose, quick_match
from waypost.pins.match.scoring import Target
from waypost.pins.resolve.file_scan import FileScan
from waypost.repo.git.versions import Versions
from waypost.values.pin import LOST, Pin, PinState, Placement

# Of its lines, for a file to be the one that was pinned whatever else there is.
_MOSTLY_THE_SAME = 0.8


def new_paths(paths: Collection[str], scan: FileScan, versions: Versions) -> dict[str, list[str]]:
    """For each file that is gone, the files of its name that have come since.

    Of those, only the ones whose paths end most like its own.
    """
    gone = {path: scan.named(basename(path)) for path in paths if path not in scan}
    gone = {path: namesakes for path, namesakes in gone.items() if namesakes}
    versions.load(gone)
    last = {path: found[0].commit for path in gone if (found := versions.of(path))}
    older = versions.ids(f"{commit}:{new}" for path, commit in last.items() for new in gone[path])
    closest = {}
    for path, namesakes in gone.items():
        new = {n: _shared_end(path, n) for n in namesakes if f"{last.get(path)}:{n}" not in older}
        closest[path] = [name for name, shared in new.items() if shared == max(new.values())]
    return closest


def placed_at_new_path(
    pin: Pin, new_path: str, code: Callable[[str], Code | None], *, is_new: bool
) -> Placement | None:
    """The pin's place in the file's new path, if that is beyond doubt.

    Unless git says that the path `is_new`, it must be the very text that was pinned.
    """
    text, anchor = code(new_path), read_anchor(pin)
    if text is None or anchor is None:
        return None
    if pin.place.is_whole_file:
        is_alike = text.blob == anchor.blob or (
            is_new
            and resemblance(unpack_sketch(anchor), line_hashes(text.source.text))
            >= _MOSTLY_THE_SAME
        )
        return Placement(PinState.INTACT, new_path) if is_alike and text.source.text else None
    placement = as_captured(pin, new_path, text.blob, len(text.source.lines))
    if placement or not is_new or not (signature := anchored_signature(pin)):
        return placement
    placement = quick_match(pin.place, signature, text)
    if placement and placement.state == PinState.INTACT:
        return placement
    as_if_its_own = Target(pin.place._replace(path=new_path), signature, text)
    placement = choose(candidates(as_if_its_own, text), SURE)
    return None if placement == LOST else placement


def _shared_end(one: str, other: str) -> int:
    pairs = zip(reversed(one.split("/")), reversed(other.split("/")), strict=False)
    return [*(a == b for a, b in pairs), False].index(False)
