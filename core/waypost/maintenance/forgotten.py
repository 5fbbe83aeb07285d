"""What has been forgotten in this clone, as digests, so that no older backup brings it back.

It is a file of its own, because a restore is most needed when the journal is lost.
"""

from collections.abc import Iterable

from waypost import limits
from waypost.files import read_regular, write_atomically
from waypost.layout import Layout
from waypost.maintenance.merging import identity, record_of
from waypost.store.chain import Event
from waypost.text.digests import digest


class Forgotten:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._file = layout.local / "forgotten"
        self._digests = set(
            (read_regular(self._file, limits.IMPORT_BYTES) or b"").decode(errors="replace").split()
        )

    def has_record(self, id: str) -> bool:
        return _digest(id) in self._digests

    def has_event(self, event: Event) -> bool:
        id = record_of(event)
        return identity(event) in self._digests or (id is not None and self.has_record(id))

    def add(self, ids: Iterable[str], events: Iterable[Event]) -> None:
        self._save(self._digests | {*map(_digest, ids), *map(identity, events)})

    def remove(self, ids: Iterable[str], events: Iterable[Event]) -> None:
        self._save(self._digests - {*map(_digest, ids), *map(identity, events)})

    def _save(self, digests: set[str]) -> None:
        if digests != self._digests:
            self._layout.claim_local()
            write_atomically(self._file, "\n".join(sorted(digests)).encode(), mode=0o600)
            self._digests = digests


def _digest(id: str) -> str:
    return digest(id, 12).hex()
