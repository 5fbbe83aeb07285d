"""Records' texts as they were written. The index has an ADR only as it is cut for an agent."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from waypost.records.card import validate
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog
from waypost.repo.worktree import Worktree
from waypost.sources.adr.document import Document, values_of
from waypost.sources.adr.fields import body_of, title_of
from waypost.sources.adr.identity import id_of
from waypost.sources.adr.logs import LogEntry, entries_in
from waypost.sources.images import images_in
from waypost.sources.parsing.headers import read_header
from waypost.values.document import Syntax, WrittenText, syntax_of
from waypost.values.record import Authority, Entry, Record

_DEFINITION = r"(?m)^(?:\[(.{1,100}?)\]|\.\. _(.{1,100}?)): +\S.*(?:\n {2,}\S.*)*"


class WrittenTexts:
    """It keeps what it has read, so make one for each piece of work.

    `cleared` takes out of a text what its readers may not see.
    """

    def __init__(
        self, tree: Worktree, catalog: Catalog, cleared: Callable[[str], str] = lambda text: text
    ) -> None:
        self._tree = tree
        self._catalog = catalog
        self._cleared = cleared
        self._entries = lru_cache(maxsize=8)(_entries_by_title)

    def of(self, entry: Entry) -> WrittenText:
        path = entry.path or ""
        found = self._in_file(entry.record, path) if entry.authority == Authority.SOURCE else None
        written = found or WrittenText(entry.record.body, path)
        return written._replace(
            images=images_in(written.text, path, self._tree),
            labels=self._labels if written.syntax == Syntax.RST else {},
        )

    @cached_property
    def adrs(self) -> dict[str, Record]:
        """By path, the records that have a file to themselves."""
        by_path: dict[str, list[Record]] = {}
        for entry in self._catalog.having(schema.AUTHORITY + Authority.SOURCE):
            by_path.setdefault(entry.path or "", []).append(entry.record)
        return {path: records[0] for path, records in by_path.items() if len(records) == 1}

    def _in_file(self, record: Record, path: str) -> WrittenText | None:
        """None if the file cannot be read, or no longer has the record."""
        if not (source := self._tree.read(path)):
            return None
        if id_of(Document(path, [])) in (record.id, *record.aliases):
            header = read_header(validate.text(source.text))
            pairs = ((field.label, ", ".join(field.values)) for field in values_of(header))
            fields = tuple((self._safe(key), self._safe(value)) for key, value in pairs)
            return WrittenText(self._cleared(header.body), path, syntax_of(path), True, fields)
        entries = self._entries(path, source.text).get(record.title, [])
        if len(entries) > 1:
            entries = [entry for entry in entries if self._cleared(body_of(entry)) == record.body]
        text = _section(entries[0], source.text) if entries else ""
        return WrittenText(self._safe(text), path, syntax_of(path), True) if text else None

    def _safe(self, text: str) -> str:
        return self._cleared(validate.text(text))

    @cached_property
    def _labels(self) -> dict[str, str]:
        files = (self._tree.read(path) for path in self.adrs if syntax_of(path) == Syntax.RST)
        return {f"/{path.rpartition('.')[0]}": path for path in self.adrs} | {
            label.lower(): file.path
            for file in filter(None, files)
            for label in re.findall(r"(?m)^\.\. _`?(.+?)`?: *$", file.text)
        }


def _entries_by_title(path: str, text: str) -> dict[str, list[LogEntry]]:
    found: dict[str, list[LogEntry]] = {}
    for entry in entries_in(Document.parse(path, text)):
        found.setdefault(title_of(entry), []).append(entry)
    return found


def _section(entry: LogEntry, log: str) -> str:
    """An entry's lines, and the links and footnotes that it takes from elsewhere in its log.

    Nothing for an item of a list or a row of a table, whose body is all of it.
    """
    if not entry.is_section:
        return ""
    lines = log.split("\n")
    first, last = entry.lines[0].number, max(line.number for line in entry.lines)
    text = "\n".join(lines[first - 1 : last + (last == first and entry.syntax == Syntax.RST)])
    used = (
        found[0]
        for found in re.finditer(_DEFINITION, log)
        if found[0] not in text
        and re.search(rf"(?i)[\[`\s]{re.escape(found[1] or found[2])}(?:\]|`?_)", text)
    )
    return "\n\n".join([text, *used])
