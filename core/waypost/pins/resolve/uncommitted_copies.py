"""Copies of pinned files that git does not have, because they were pinned before a commit."""

from collections.abc import Iterable

from waypost.privacy.secrets import redact_file
from waypost.repo.git.versions import Versions
from waypost.store.cache import Cache
from waypost.text.digests import blob_id
from waypost.text.source import SourceText

_VERSIONS_KEPT = 8  # of each file


class UncommittedCopies:
    """They stay on this machine, without their secrets. Losing them costs only a diff."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def keep(self, texts: Iterable[SourceText], versions: Versions) -> None:
        by_blob = {(text.path, blob_id(text.text)): text for text in texts}
        in_git = versions.ids(blob for _, blob in by_blob)
        values: dict[str, dict[str, str]] = {}
        for (path, blob), text in by_blob.items():
            if blob not in in_git:
                safe = redact_file(path, text.text)
                kept = (values.get(_name(path)) or self._of(path)) | {blob: safe}
                values[_name(path)] = dict(list(kept.items())[-_VERSIONS_KEPT:])
        self._cache.update(values)

    def text(self, path: str, blob: str) -> SourceText | None:
        text = self._of(path).get(blob)
        return None if text is None else SourceText(path, text)

    def _of(self, path: str) -> dict[str, str]:
        return self._cache.get(_name(path)) or {}


def _name(path: str) -> str:
    return f"kept {path}"
