"""Getting a pin's code back from git, as it was when pinned."""

from collections.abc import Iterator
from typing import NamedTuple

from waypost.pins.analysis.code import Code, Span
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.anchor.header import is_blob, read_anchor
from waypost.pins.anchor.signature import Signature
from waypost.pins.match.relocate import bare_span, quick_match
from waypost.pins.pin import Pin, PinState
from waypost.repo.git.versions import Version, Versions
from waypost.repo.worktree import source_text

# A pin made before its edits were committed names a blob that git may never have had.
_VERSIONS_TRIED = 8
_REMEMBERED_TEXTS = 24


class Original(NamedTuple):
    code: Code
    span: Span
    commit: str | None  # the last in which the code is known to have been in its own file


class Originals:
    def __init__(self, versions: Versions) -> None:
        self._versions = versions
        self._texts: dict[tuple[str, str], Code | None] = {}

    def original(self, pin: Pin) -> Original | None:
        """The pin's code as it was pinned: from its blob, or else from the newest version that has
        it.
        """
        place, anchor, signature = pin.place, read_anchor(pin), anchored_signature(pin)
        versions = self._versions.of(place.path)
        code = self.text(place.path, anchor.blob) if anchor and signature else None
        span = _span_in(pin, signature, code) if code else None
        commit = next((v.commit for v in versions if anchor and is_blob(v.blob, anchor.blob)), None)
        if code and span and commit:
            return Original(code, span, commit)
        for version, recent in self._recent(place.path, versions):
            if found := _span_in(pin, signature, recent):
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


def _span_in(pin: Pin, signature: Signature | None, code: Code) -> Span | None:
    anchor = read_anchor(pin)
    if signature is None or anchor is None:
        return bare_span(pin.place, code)
    if code.blob == anchor.blob and anchor.end <= len(code.source.lines):
        return signature.span
    found = quick_match(pin.place, signature, code)
    if found and found.state == PinState.INTACT and found.start and found.end:
        return Span(found.start - 1, found.end - 1)
    return None
