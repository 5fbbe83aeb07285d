"""What a change did to pinned code.

Each pin is placed in the base's text and in today's, so a record that was stale already, or that
the same change confirms, is judged by this change alone.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from waypost.pins.analysis.code import Code
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.match.relocate import bare_span, candidates, choose, quick_match
from waypost.pins.match.scoring import Target
from waypost.present.records import place_text
from waypost.repo.blobs import FileEdit
from waypost.repo.worktree import Worktree
from waypost.text.source import SourceText
from waypost.values.impact import Effect, How
from waypost.values.pin import LOST, Pin, PinState, Placement
from waypost.values.record import Kind, View

# A pin that had left its card's file before the change is looked for in this many others.
_MOST_OTHER_FILES = 50


class PinnedCode:
    def __init__(self, tree: Worktree, edits: Mapping[str, FileEdit]) -> None:
        self._tree = tree
        self._edits = edits
        self._before = cache(lambda path: Code(edits[path].before))

    def effects(self, views: Iterable[View]) -> Iterator[Effect]:
        for view in views:
            for pin, now in zip(view.record.pins, view.placements, strict=True):
                is_meant_to_go = view.record.kind == Kind.DEADEND and now.path is None
                if pin.place.is_whole_file or is_meant_to_go:
                    continue
                if found := self._effect(pin, now):
                    yield Effect(view.record.id, *found)

    def _effect(self, pin: Pin, now: Placement) -> tuple[How, str] | None:
        was = self._at_base(pin, now)
        if was.path is None or now.state == PinState.UNAVAILABLE:
            return None
        if now.path is None:
            return How.CODE_REMOVED, f"its code was removed from {place_text(pin, was)}"
        old = _tokens(self._edits[was.path].before, was)
        is_newly_stale = (was.state, now.state) == (PinState.INTACT, PinState.CHANGED)
        if is_newly_stale or old != _tokens(self._tree.read(now.path), now):
            return How.CODE_CHANGED, f"its code changed at {place_text(pin, now)}"
        if was.path != now.path:
            return How.CODE_MOVED, f"its code moved from {was.path} to {place_text(pin, now)}"
        return None

    def _at_base(self, pin: Pin, now: Placement) -> Placement:
        """Where the pin was, if that is in a file that the change touches."""
        place, signature = pin.place, anchored_signature(pin)
        likely = [path for path in dict.fromkeys((place.path, now.path)) if path in self._edits]
        if signature is None:
            span = bare_span(place, self._before(place.path)) if place.path in likely else None
            lines = (span.first + 1, span.last + 1) if span else None
            return Placement(PinState.INTACT, place.path, *lines, place.symbol) if lines else LOST
        for code in map(self._before, likely):
            found = quick_match(place, signature, code)
            found = found or choose(candidates(Target(place, signature, code), code))
            if found.path:
                return found
        if now.path is None:
            suffix = place.path.rpartition(".")[2]
            others = [path for path in self._edits if path.endswith(suffix)][:_MOST_OTHER_FILES]
            for code in map(self._before, others):
                found = quick_match(place, signature, code)
                if found and found.state == PinState.INTACT:
                    return found
        return LOST


def _tokens(source: SourceText | None, placed: Placement) -> list[str]:
    lines = source.tokens[(placed.start or 1) - 1 : placed.end] if source else []
    return [token for line in lines for token in line]
