"""Makes pins, and says where they are today."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b

from waypost.errors import InputError, did_you_mean
from waypost.pins.pin import LOST, Pin, Place, Placement
from waypost.repo.text import SourceText
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache


class Locator:
    def __init__(self, tree: Worktree, cache: Cache) -> None:
        self._tree = tree
        self._cache = cache

    def capture(self, place: Place, text: SourceText | None = None) -> Pin:
        if text is None and not self._tree.exists(place.path):
            raise self._tree.no_such_file(place.path)
        if place.is_whole_file:
            return Pin(place, "p0")
        text = text or self._tree.read(place.path)
        if text is None:
            raise InputError("not-text", f"{place.path} is not text. Pin the whole file.")
        span = _span(place, text)
        if span is None and place.symbol:
            from waypost.repo.symbols import symbols_of

            advice = did_you_mean(place.symbol, [s.name for s in symbols_of(text)])
            raise InputError("unknown-symbol", f'No symbol "{place.symbol}" in {place.path}. {advice}')
        if span is None:
            raise InputError("bad-lines", f"{place.path} has only {len(text.lines)} lines.")
        return Pin(place, f"p0 {_digest(text, *span)}")

    def locate(self, pins: Sequence[Pin], *, search: bool = True) -> list[Placement]:
        return [
            (Placement("intact", pin.place.path) if self._tree.exists(pin.place.path) else LOST)
            if pin.place.is_whole_file
            else _find(pin, self._tree.read(pin.place.path))
            for pin in pins
        ]

    def follow(self, pins: Sequence[Pin], buffer: SourceText) -> list[Placement]:
        return [
            saved
            if pin.place.is_whole_file
            else (now if (now := _find(pin, buffer)) == LOST else now._replace(state=saved.state))
            for pin, saved in zip(pins, self.locate(pins), strict=True)
        ]

    def settle(
        self, paths: Iterable[str], pins_at: Callable[[str], Sequence[Pin]], version: str
    ) -> bool:
        return False

    def origins(self, path: str) -> set[str]:
        return set()

    def renamed_symbols(self) -> dict[str, list[str]]:
        return {}

    def changes(self, pin: Pin) -> str | None:
        return None


def _span(place: Place, text: SourceText) -> tuple[int, int] | None:
    if place.start and place.end:
        return (place.start, place.end) if place.end <= len(text.lines) else None
    from waypost.repo.symbols import symbols_of

    return next(((s.start, s.end) for s in symbols_of(text) if s.name == place.symbol), None)


def _digest(text: SourceText, start: int, end: int) -> str:
    return blake2b(repr(text.tokens[start - 1 : end]).encode(), digest_size=6).hexdigest()


def _find(pin: Pin, text: SourceText | None) -> Placement:
    if text is None:
        return LOST
    place, digest = pin.place, pin.anchor[3:]
    if place.start and place.end and digest:
        size = place.end - place.start
        for start in range(1, len(text.lines) - size + 1):
            if _digest(text, start, start + size) == digest:
                return Placement("intact", text.path, start, start + size)
    span = _span(place, text)
    if span is None:
        return LOST
    same = digest in ("", _digest(text, *span))
    return Placement("intact" if same else "changed", text.path, *span, place.symbol)
