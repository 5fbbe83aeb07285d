"""Where fluffy-context keeps its items: in plain files, which its journal mirrors at best."""

import json
import zlib
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import attrs

from waypost import limits
from waypost.sources.imports.batch import Batch, unreadable
from waypost.sources.imports.folder import Folder
from waypost.sources.parsing.loose import not_json, parse_json, structure


@attrs.frozen
class _File:
    items: tuple[object, ...]
    schema_version: int = 1


@attrs.frozen
class _Event:
    type: str
    payload: dict[str, object] = attrs.Factory(dict)


class Items:
    def __init__(self, folder: Folder, batch: Batch) -> None:
        self._folder = folder
        self._batch = batch

    def of(self, name: str, subject: str) -> list[tuple[str, Any]]:
        """The file's items, each with where it is. Without the file, the journal's last of each."""
        if not self._folder.has(name):
            return list(self._last_in_journal(subject).values())
        with self._batch.item(where := self._folder.where(name)):
            file = structure(self._folder.json(name), _File)
            if file.schema_version != 1:
                raise unreadable(f"It has schemaVersion {file.schema_version}; Waypost reads 1.")
            return [(f"{where}, item {n}", item) for n, item in enumerate(file.items, 1)]
        return []

    def _last_in_journal(self, subject: str) -> dict[str, tuple[str, Any]]:
        last = {}
        for where, event in self._events:
            record = event.payload.get("record")
            if event.type.startswith(f"{subject}.") and isinstance(record, dict):
                last[str(record.get(f"{subject}Id"))] = (where, record)
        return last

    @cached_property
    def _events(self) -> list[tuple[str, _Event]]:
        names = self._folder.files(".ndjson", ".ndjson.gz", under="v2/journal")
        events = []
        for name in {name.removesuffix(".gz"): name for name in names}.values():
            with self._batch.item(self._folder.where(name)):
                events += list(self._segment(name))
        return events

    def _segment(self, name: str) -> Iterator[tuple[str, _Event]]:
        data = self._folder.data(name)
        if name.endswith(".gz"):
            try:
                data = zlib.decompressobj(wbits=31).decompress(data, limits.IMPORT_BYTES + 1)
            except zlib.error:
                raise unreadable("It is not a gzip file.") from None
            self._folder.spend(len(data))
        for number, line in enumerate(data.decode("utf-8-sig", "replace").split("\n"), 1):
            with self._batch.item(where := f"{self._folder.where(name)}, line {number}"):
                try:
                    if line.strip():
                        yield where, structure(parse_json(line), _Event)
                except json.JSONDecodeError as error:
                    raise not_json(error, line=False) from None
