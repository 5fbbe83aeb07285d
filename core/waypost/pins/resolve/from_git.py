"""Getting a pin's code back as it was when pinned: from git, or from a copy kept here."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from waypost.pins.analysis.code import Code, Span
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.anchor.header import is_blob, read_anchor
from waypost.pins.anchor.signature import Signature
from waypost.pins.match.relocate import bare_span, quick_match
from waypost.pins.resolve.uncommitted_copies import UncommittedCopies
from waypost.repo.git.versions import Version, Versions
from waypost.repo.worktree import Worktree, source_text
from waypost.store.cache import Cache
from waypost.values.pin import Pin, PinState

# A pin made before its edits were committed names a blob that git may never have had.
_VERSIONS_TRIED = 8
_REMEMBERED_TEXTS = 24


class Original(NamedTuple):
    code: Code
    span: Span
    commit: str | None  # the last in which the code is known to have been in its own file


class Originals:
    def __init__(self, tree: Worktree, cache: Cache) -> None:
        self.versions = Versions(tree.git)
        self._copies = UncommittedCopies(cache)
        self._blobs: dict[str, bytes | None] = {}
        self._texts: dict[tuple[str, str], Code | None] = {}

    def load(self, pins: Iterable[Pin]) -> None:
        """Read the blobs of many pins at once."""
        blobs = {anchor.blob for anchor in map(read_anchor, pins) if anchor}
        self._blobs = {**dict.fromkeys(blobs), **self.versions.contents(blobs)}

    def as_pinned(self, pin: Pin) -> Original | None:
        """The pin's code in the very text that was pinned. It does not walk the history."""
        anchor, signature = read_anchor(pin), anchored_signature(pin)
        code = self.text(pin.place.path, anchor.blob) if anchor and signature else None
        span = _span_in(pin, signature, code) if code else None
        return Original(code, span, None) if code and span else None

    def original(self, pin: Pin) -> Original | None:
        """The pin's code as it was pinned: from its blob, or else from the newest version that has
        it.
        """
        place, anchor, signature = pin.place, read_anchor(pin), anchored_signature(pin)
        versions, pinned = self.versions.of(place.path), self.as_pinned(pin)
        commit = next((v.commit for v in versions if anchor and is_blob(v.blob, anchor.blob)), None)
        if pinned and commit:
            return pinned._replace(commit=commit)
        for version, recent in self._recent(place.path, versions):
            if found := _span_in(pin, signature, recent):
                return Original(recent, found, version.commit)
        return pinned

    def text(self, path: str, blob: str) -> Code | None:
        if (path, blob) not in self._texts:
            if len(self._texts) >= _REMEMBERED_TEXTS:
                del self._texts[next(iter(self._texts))]
            loaded = self._blobs if blob in self._blobs else self.versions.contents([blob])
            source = source_text(path, loaded.get(blob)) or self._copies.text(path, blob)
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
