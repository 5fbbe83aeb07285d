"""Getting a pin's code back from git, as it was when pinned."""

from collections.abc import Iterator
from typing import NamedTuple

from waypost.pins.analysis.code import Code, Span, span_of
from waypost.pins.anchor.encoding import unpack_trace
from waypost.pins.anchor.header import is_blob, read_anchor
from waypost.pins.anchor.signature import Trace
from waypost.pins.match.relocate import at_a_glance
from waypost.pins.pin import Pin, Place
from waypost.repo.git.versions import Version, Versions
from waypost.repo.text.symbols import named
from waypost.repo.worktree import source_text

# A pin made before its edits were committed names a blob that git may never have had.
_VERSIONS_TRIED = 8
_REMEMBERED_TEXTS = 24


class Original(NamedTuple):
    code: Code
    span: Span
    commit: str | None  # the last in which the code is known to have been in its own file


def anchored_trace(pin: Pin) -> Trace | None:
    anchor = None if pin.place.is_whole_file else read_anchor(pin)
    return unpack_trace(anchor) if anchor else None


class Recall:
    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._texts: dict[tuple[str, str], Code | None] = {}

    def original(self, pin: Pin) -> Original | None:
        """From the pinned blob, or else from the newest version of the file that has the code."""
        place, anchor, trace = pin.place, read_anchor(pin), anchored_trace(pin)
        versions = self._versions.of(place.path)
        code = self.text(place.path, anchor.blob) if anchor and trace else None
        span = _span_in(pin, trace, code) if code else None
        commit = next((v.commit for v in versions if anchor and is_blob(v.blob, anchor.blob)), None)
        if code and span and commit:
            return Original(code, span, commit)
        for version, recent in self._recent(place.path, versions):
            if found := _span_in(pin, trace, recent):
                return Original(recent, found, version.commit)
        return Original(code, span, None) if code and span else None

    def text(self, path: str, blob: str) -> Code | None:
        if (path, blob) not in self._texts:
            if len(self._texts) >= _REMEMBERED_TEXTS:
                del self._texts[next(iter(self._texts))]
            source = source_text(path, self._versions.contents([blob]).get(blob))
            self._texts[path, blob] = Code(source) if source else None
        return self._texts[path, blob]

    def _recent(self, path: str, versions: list[Version]) -> Iterator[tuple[Version, Code]]:
        for version in versions[:_VERSIONS_TRIED]:
            if code := self.text(path, version.blob):
                yield version, code


def _span_in(pin: Pin, trace: Trace | None, code: Code) -> Span | None:
    anchor = read_anchor(pin)
    if trace is None or anchor is None:
        return bare_span(pin.place, code)
    if code.blob == anchor.blob and anchor.end <= len(code.source.lines):
        return trace.span
    found = at_a_glance(pin.place, trace, code)
    if found and found.state == "intact" and found.start and found.end:
        return Span(found.start - 1, found.end - 1)
    return None


def bare_span(place: Place, code: Code) -> Span | None:
    """What a place with no anchor means in this text."""
    if place.symbol:
        symbols = named(code.symbols, place.symbol)
        return span_of(symbols[0]) if len(symbols) == 1 else None
    if place.start and place.end and place.end <= len(code.source.lines):
        return Span(place.start - 1, place.end - 1)
    return None
