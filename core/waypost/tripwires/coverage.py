"""Which files of a change were examined, and which of the rest a person must be told about."""

from collections.abc import Iterator
from functools import cached_property

from waypost.layout import FOLDER
from waypost.records.index import schema
from waypost.records.index.catalog import Catalog, in_scope
from waypost.repo.blobs import FileEdit
from waypost.repo.changeset import Change
from waypost.text.languages import language_of
from waypost.tripwires.noise import is_asset_path
from waypost.tripwires.screen import adds_a_long_line, is_watched
from waypost.values.finding import Unexamined, Unread
from waypost.values.record import Entry, Kind


class Coverage:
    """Reads a change's code. Once `edits` is used up, it knows what could not be read."""

    def __init__(self, change: Change, catalog: Catalog) -> None:
        self._change = change
        self._catalog = catalog
        self.unexamined: list[Unexamined] = []  # the unread files that a record could bear on
        self.examined = len(change.paths)

    def edits(self) -> Iterator[FileEdit]:
        change = self._change
        for file in change.files(p for p in change.paths if not p.startswith(f"{FOLDER}/")):
            edit, cause = file.edit, file.unread
            if cause is None:
                yield edit
                if not (adds_a_long_line(edit.after, edit.before) and self._is_guarded(file.path)):
                    continue
            self.examined -= 1
            if cause is None or self._matters(file.path, cause):
                self.unexamined.append(Unexamined(file.path, cause or Unread.LONG_LINE))

    def _matters(self, path: str, cause: Unread) -> bool:
        if cause == Unread.SUBMODULE:
            with self._catalog.reading() as index:
                places = [*index.terms(schema.PATH), *index.terms(schema.SCOPE)]
            return any(f"{place}/".startswith(f"{path}/") for place in places)
        pins = (p for e in self._catalog.pinned_to([path]) if e.active for p in e.record.pins)
        if any(pin.place.path == path and not pin.place.is_whole_file for pin in pins):
            return True
        language = language_of(path)
        is_code = language.grammar or (language.line_comments and not is_asset_path(path))
        return bool(is_code) or (cause != Unread.BINARY and self._is_guarded(path))

    def _is_guarded(self, path: str) -> bool:
        """Whether some dead end could be found in the file."""
        has_grammar, is_written = bool(language_of(path).grammar), not is_asset_path(path)
        return is_watched(path) and any(
            (entry.record.patterns and has_grammar) or (entry.record.fingerprint and is_written)
            for entry in self._dead_ends
            if not entry.record.scope or in_scope(entry, path)
        )

    @cached_property
    def _dead_ends(self) -> list[Entry]:
        return [entry for entry in self._catalog.having(schema.KIND + Kind.DEADEND) if entry.active]
