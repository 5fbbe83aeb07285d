"""What has been worked out about pins, cached by the content that it was worked out from."""

from _blake2 import blake2b  # hashlib's own, without loading OpenSSL
from _thread import allocate_lock
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from waypost import __version__
from waypost.pins.pin import Pin, Placement
from waypost.store.cache import Cache

# Another release may judge the same text differently.
PREFIX = f"pins {__version__} "
_MOVES = PREFIX + "moves"
_writing = allocate_lock()


class Finding(NamedTuple):
    placement: Placement
    home: str  # the blob of the pin's own file
    is_final: bool = True  # or made without git and without a search
    there: str = ""  # the blob of the file that it has moved to
    new_name: str = ""
    # After a search, so that the next looks only at what has changed since:
    survey: int = 0
    near: Sequence[str] = ()
    clues: Sequence[int] = ()


Tables = Mapping[str, Mapping[str, Finding]]  # by the path that a card names, then by pin


class Moves(NamedTuple):
    """What has become of the pins that name one path."""

    paths: list[str]
    names: list[str]
    has_lost: bool


def key_of(pin: Pin) -> str:
    named = f"{pin.place} {pin.anchor}".encode(errors="replace")
    return blake2b(named, digest_size=8).hexdigest()


class Findings:
    """One cached value for each path that cards name, and one that sums up their moves."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def read(self, homes: Iterable[str]) -> dict[str, dict[str, Finding]]:
        homes = list(homes)
        values = self._cache.get_many(f"{PREFIX}at {home}" for home in homes) if homes else []
        return {
            home: {key: Finding(Placement(*row[0]), *row[1:]) for key, row in (rows or {}).items()}
            for home, rows in zip(homes, values, strict=True)
        }

    def moves(self) -> dict[str, Moves]:
        return {home: Moves(*row) for home, row in (self._cache.get(_MOVES) or {}).items()}

    def add(self, fresh: Tables, known: Tables, blobs: Mapping[str, str]) -> None:
        """Of what an earlier text gave, only the moves are kept: they say where to look first."""
        with _writing:
            tables = self.read(fresh)
            for home, table in tables.items():
                kept = {k: f for k, f in table.items() if f.home == blobs[home] or _left(home, f)}
                for key, finding in fresh[home].items():
                    # A search in another thread or process may have finished meanwhile.
                    if finding.is_final or table.get(key) == known[home].get(key):
                        kept[key] = finding
                tables[home] = kept
            self._write(tables, {})

    def replace(self, tables: Tables, also: dict[str, Any]) -> None:
        """These are all that is known of their paths. `also` is cached in the same write."""
        with _writing:
            self._write(tables, also)

    def _write(self, tables: Tables, also: dict[str, Any]) -> None:
        values = {f"{PREFIX}at {home}": table or None for home, table in tables.items()}
        before = self.moves()
        moves = before | {home: _moves(home, table.values()) for home, table in tables.items()}
        moves = {home: summary for home, summary in moves.items() if any(summary)}
        self._cache.update(values | also | ({} if moves == before else {_MOVES: moves}))


def _left(home: str, finding: Finding) -> bool:
    return finding.placement.path != home or bool(finding.new_name)


def _moves(home: str, findings: Iterable[Finding]) -> Moves:
    found = list(findings)
    return Moves(
        sorted({path for f in found if (path := f.placement.path) and path != home}),
        sorted({f.new_name for f in found if f.new_name}),
        any(f.placement.path is None for f in found),
    )
