"""One run of a command: its checked arguments, its project, and how it answers a person."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types

from waypost.errors import InputError
from waypost.pins.pin import Place, place_in
from waypost.project import Project
from waypost.records.json import record_json
from waypost.records.record import Entry, View
from waypost.repo.text.source import SourceText
from waypost_server.lsp import pages
from waypost_server.lsp.scratch import Page
from waypost_server.lsp.server import Server
from waypost_server.lsp.session import Session
from waypost_server.lsp.text import Lines
from waypost_server.lsp.workspace import real_path

T = TypeVar("T")
Json = dict[str, Any]


class Call:
    """A field that is null counts as absent. An unknown one is left for a later version."""

    def __init__(self, server: Server, arguments: Sequence[Any]) -> None:
        given = arguments[0] or {} if arguments else {}  # Lua sends an empty table as a list
        if len(arguments) > 1 or not isinstance(given, dict):
            raise InputError("usage", 'A Waypost command takes one object, such as {"uri": …}.')
        self._given: Json = given
        self.server = server
        self.editor = server.editor
        self.show = self.flag("show")
        self.uri = self.text("uri")
        # The text as it is now: the person may go on typing while a question is open.
        buffer = server.sessions.buffer(self.uri) if self.uri else None
        self._unsaved = buffer.text if buffer else None

    def text(self, name: str) -> str | None:
        found: str | None = self._field(name, "text", lambda value: isinstance(value, str))
        return found

    def required(self, name: str) -> str:
        if not (found := self.text(name)):
            raise InputError("usage", f"This command needs `{name}`.")
        return found

    def texts(self, name: str) -> list[str] | None:
        def fits(value: Any) -> bool:
            return isinstance(value, list) and all(isinstance(item, str) for item in value)

        found: list[str] | None = self._field(name, "a list of texts", fits)
        return found

    def flag(self, name: str) -> bool:
        return bool(self._field(name, "true or false", lambda value: isinstance(value, bool)))

    def number(self, name: str) -> int | None:
        found = self._field(name, "a whole number above 0", lambda v: _is_count(v) and v > 0)
        return None if found is None else int(found)

    @cached_property
    def lines(self) -> Lines | None:
        range = self._field("range", "an LSP range", _is_range)
        if range is None:
            return None
        ends = (range["start"], range["end"])
        start, end = (types.Position(int(at["line"]), int(at["character"])) for at in ends)
        return Lines.of(types.Range(start, end))

    @cached_property
    def session(self) -> Session:
        file = _path(self.uri or self.text("root"))
        if file in self.server.scratch.pages and file:
            return self.server.scratch.pages[file][0]
        return self.server.sessions.require(file)

    @cached_property
    def path(self) -> str | None:
        """Of `uri`, from the root. None for the root itself, and for one of the server's pages."""
        file, root = _path(self.uri), self.session.root
        return file.relative_to(root).as_posix() if file and root in file.parents else None

    def file(self) -> str:
        if self.path is None:
            raise InputError("usage", "This command needs `uri`: a file in the project.")
        return self.path

    def source(self, project: Project) -> SourceText | None:
        """The text of `uri`: unsaved, if it is open."""
        path = self.file()
        if self._unsaved is None or project.tree.ignore.ignores(path):
            return project.tree.read(path)
        return self._unsaved.source(path)

    def here(self) -> list[Place]:
        """`uri` and `range`, as plain lines."""
        return [Place(self.path, None, *self.lines or ())] if self.path else []

    def at(self, project: Project) -> list[Place]:
        return [place_in(project.tree, text) for text in self.texts("at") or ()]

    async def run(self, errand: Callable[[Project], T]) -> T:
        _ = self.path, self.lines  # finding these may open a project, which a lane must not do
        return await self.session.run(errand)

    async def look_up(self, query: Callable[[Project], T]) -> T:
        """Read records by their places, once pins that have left their files are found."""

        def settled(project: Project) -> T:
            project.views.settle(place.path for place in (*self.here(), *self.at(project)))
            return query(project)

        return await self.run(settled)

    async def write(self, change: Callable[[Project], tuple[Entry, T]]) -> tuple[View, T]:
        """Change a record, and show the change without waiting for the observer."""

        def changed(project: Project) -> tuple[View, T]:
            entry, more = change(project)
            return project.views.one(entry), more

        result = await self.run(changed)
        await self.session.catch_up()
        return result

    def say(self, *sentences: str | None) -> None:
        if self.show:
            self.editor.tell(" ".join(filter(None, sentences)))

    async def open_page(self, name: str, page: Page) -> None:
        await self.editor.show(self.server.scratch.write(self.session, name, page))

    async def listed(self, title: str, views: Iterable[View], when_empty: str) -> Json:
        views = list(views)
        if self.show and views:
            await self.open_page("records", pages.list_page(title, ((view, ()) for view in views)))
        elif not views:
            self.say(when_empty)
        return {"records": [record_json(view) for view in views]}

    def _field(self, name: str, wanted: str, fits: Callable[[Any], bool]) -> Any:
        value = self._given.get(name)
        if value is not None and not fits(value):
            raise InputError("usage", f"`{name}` must be {wanted}, not {str(value)[:60]!r}.")
        return value


def _path(given: str | None) -> Path | None:
    if not given:
        return None
    if path := real_path(given):
        return path
    if os.path.isabs(given) and "\0" not in given:
        return Path(os.path.realpath(given))
    raise InputError("not-a-file", f'"{given[:200]}" is not a file. Save it in the project first.')


def _is_count(value: Any) -> bool:
    """Java's JSON library writes whole numbers as 4000.0."""
    return type(value) in (int, float) and 0 <= value < 2**31 and value == int(value)


def _is_range(value: Any) -> bool:
    ends = [value.get("start"), value.get("end")] if isinstance(value, dict) else [None]
    return all(
        isinstance(end, dict) and _is_count(end.get("line")) and _is_count(end.get("character"))
        for end in ends
    )
