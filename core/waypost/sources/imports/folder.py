"""Another tool's folder. It may come from a clone, so no link in it is followed."""

import json
import os
import posixpath
from pathlib import Path
from typing import Any

from waypost import limits
from waypost.files import inside, read_regular
from waypost.notices import warn_of_secrets
from waypost.repo.worktree import Worktree
from waypost.sources.imports.batch import Batch, unreadable
from waypost.sources.parsing.loose import not_json, parse_json
from waypost.text.source import decode, decode_exactly
from waypost.values.pin import Place, parse_place


class Folder:
    """Another tool's folder. Names are from the folder, with forward slashes."""

    def __init__(
        self, path: Path, name: str, batch: Batch, tree: Worktree, owner: str = ""
    ) -> None:
        self.path = path
        self.name = name
        self._batch = batch
        self._tree = tree
        self._owner = owner  # the folder of this project that the store's paths count from
        self._bytes_read = 0

    def where(self, name: str) -> str:
        """How a report, and a record's origin, name the file: the same on every machine."""
        return f"{self.name}/{name}" if self.name else name

    def from_root(self, path: str) -> str:
        """A path that the store names. One that exists only from the root is taken from there."""
        own = posixpath.normpath(posixpath.join(self._owner, path))
        is_moved = own != path and not self._tree.exists(own) and self._tree.exists(path)
        return path if is_moved else own

    def place(self, text: str) -> Place:
        place = parse_place(text)
        return place._replace(path=self.from_root(place.path))

    def has(self, name: str) -> bool:
        return os.path.lexists(self.path / name)

    def files(self, *suffixes: str, under: str = "") -> list[str]:
        if not self._is_own(under):
            return []
        found = (
            (Path(folder) / name).relative_to(self.path).as_posix()
            for folder, _, names in os.walk(self.path / under)
            for name in names
            if name.lower().endswith(suffixes) and not name.startswith(".")
        )
        return sorted(found)

    def data(self, name: str) -> bytes:
        left = max(0, limits.IMPORT_BYTES - self._bytes_read)
        data = read_regular(self.path / name, left) if self._is_own(name) else None
        if data is None:
            raise unreadable("It is missing, unreadable or a link.")
        self.spend(len(data))
        return data

    def spend(self, size: int) -> None:
        self._bytes_read += size
        advice = "Import it in parts."
        limits.require_within("The source", self._bytes_read, limits.IMPORT_BYTES, "bytes", advice)

    def text(self, name: str) -> str:
        if decode(data := self.data(name)) is None:
            raise unreadable("It is not text.")
        text = decode_exactly(data, self.where(name))
        if "\n<<<<<<< " in text and "\n>>>>>>> " in text:
            raise unreadable("It has an unresolved merge conflict. Keep one side of it.")
        warn_of_secrets(text)
        return text

    def json(self, name: str) -> Any:
        try:
            return parse_json(self.text(name))
        except json.JSONDecodeError as error:
            raise not_json(error) from None

    def _is_own(self, name: str) -> bool:
        return inside(self.path, name) == self.path / name
