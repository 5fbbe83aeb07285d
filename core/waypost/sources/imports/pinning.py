"""Turning the places of imported records into pins. Each file is read once."""

from collections.abc import Sequence
from itertools import groupby

from waypost.errors import InputError
from waypost.plural import count
from waypost.progress import Progress
from waypost.records.write.edit import RecordEditor
from waypost.repo.git.ignored import GitIgnored
from waypost.repo.worktree import Worktree
from waypost.sources.imports.batch import Arrival, Batch, some
from waypost.text.source import SourceText
from waypost.values.pin import Pin, Place


class Pinning:
    """Turns imported places into pins.

    A place that cannot be found stays, bare: the record then says that its code is gone.
    """

    def __init__(self, editor: RecordEditor, tree: Worktree, batch: Batch) -> None:
        self._editor = editor
        self._tree = tree
        self._batch = batch
        self._git_ignores = GitIgnored(tree.git)

    def allowed(self, arrival: Arrival) -> Arrival:
        """The record without places that are ignored or outside the project."""
        pins = []
        for pin in arrival.record.pins:
            path = self._from_root(pin.place.path)
            if path is None:
                self._batch.warn(arrival.where, f'Dropped "{pin.place}": outside the project.')
            elif self._tree.ignore.ignores(path) or self._tree.ignore.ignores(f"{path}/"):
                self._batch.warn(arrival.where, f'Dropped "{pin.place}": the path is ignored.')
            elif not arrival.private and path in self._git_ignores:
                self._batch.warn(arrival.where, f'Dropped "{pin.place}": git ignores the path.')
            else:
                pins.append(pin._replace(place=pin.place._replace(path=path)))
        return arrival._replace(record=arrival.record._replace(pins=tuple(pins)))

    def captured(self, arrivals: Sequence[Arrival], progress: Progress) -> list[Arrival]:
        bare = {pin.place for a in arrivals for pin in a.record.pins if not pin.anchor}
        today: dict[Place, Pin | str] = {}
        for path, group in groupby(sorted(bare, key=lambda p: p.path), lambda p: p.path):
            progress("Pinning records", len(today), len(bare))
            places = list(group)
            if not self._tree.exists(path):
                today |= {place: Pin(place) for place in places}
                continue
            text = None if all(p.is_whole_file for p in places) else self._tree.read(path)
            today |= {place: self._capture(place, text) for place in places}
        progress("Pinning records", len(bare), len(bare))
        pinned = [self._pinned(arrival, today) for arrival in arrivals]
        self._report_missing(pinned, {p for p, found in today.items() if found == Pin(p)})
        return pinned

    def _report_missing(self, arrivals: Sequence[Arrival], missing: set[Place]) -> None:
        """Report missing files in one remark, since a store from another checkout may miss them
        all.
        """
        pins = [(a.where, pin) for a in arrivals for pin in a.record.pins if not pin.anchor]
        lost = [(where, pin.place.path) for where, pin in pins if pin.place in missing]
        if lost:
            paths = some(dict.fromkeys(path for _, path in lost))
            what = count(len(lost), "pin is", "pins are")
            self._batch.warn(lost[0][0], f"This project has no {paths}, so {what} lost.")

    def _pinned(self, arrival: Arrival, today: dict[Place, Pin | str]) -> Arrival:
        pins, earlier = [], {text.path: text for text in arrival.texts}
        for pin in arrival.record.pins:
            found = pin if pin.anchor else today[pin.place]
            if text := earlier.get(pin.place.path):
                found = self._capture(pin.place, text)
            if isinstance(found, str):
                self._batch.warn(arrival.where, f"{found.strip()} Its pin is lost.")
            pins.append(pin if isinstance(found, str) else found)
        return arrival._replace(record=arrival.record._replace(pins=tuple(pins)))

    def _capture(self, place: Place, text: SourceText | None) -> Pin | str:
        """The pin, or why there is none."""
        try:
            return self._editor.capture(place, text)
        except InputError as error:
            return error.message

    def _from_root(self, path: str) -> str | None:
        if not path.startswith(("/", "..")) and path[1:3] != ":/":
            return path
        try:
            relative = self._tree.relative(path)
        except InputError:
            return None
        return None if relative[1:3] == ":/" else relative
