"""Proposals that someone rejected, so that nobody on the team is offered them again."""

from collections.abc import Iterable
from pathlib import Path

from waypost.files import read_text, writable_path, write_atomically
from waypost.layout import DISMISSED
from waypost.repo.git.sparse import left_out_file
from waypost.text.source import decode
from waypost.values.record import Record

# Their ids derive from the repository, so every teammate would be offered the same ones.
_SHARED_ORIGINS = ("revert", "manifest")


class Dismissed:
    """One id on each line, which git merges by union."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def ids(self) -> set[str]:
        return {line.split()[0].lower() for line in self._text().split("\n") if line.strip()}

    def add(self, records: Iterable[Record]) -> None:
        new = {r.id for r in records if r.origin.type in _SHARED_ORIGINS} - self.ids()
        if new:
            gap = "\n" if self._text()[-1:] not in ("", "\n") else ""
            with writable_path(self._root, DISMISSED).open("ab") as file:
                file.write((gap + "".join(f"{id}\n" for id in sorted(new))).encode())

    def remove(self, id: str) -> None:
        if id not in self.ids():
            return
        lines = self._text().splitlines(keepends=True)
        kept = "".join(line for line in lines if line.lower().split()[:1] != [id])
        file = writable_path(self._root, DISMISSED)
        if kept:
            write_atomically(file, kept.encode())
        else:
            file.unlink()

    def _text(self) -> str:
        left_out = left_out_file(self._root, DISMISSED)
        return decode(left_out) or "" if left_out else read_text(self._root, DISMISSED)
