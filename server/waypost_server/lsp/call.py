"""One run of a command: its arguments, its project, and how it answers a person."""

import os
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

import cattrs
from attrs import frozen
from lsprotocol import types

from waypost.errors import InputError
from waypost.operations import places
from waypost.pins.pin import Place
from waypost.project import Project
from waypost.records.json import record_json
from waypost.records.record import View
from waypost.repo.text.source import SourceText
from waypost_server.arguments import BadArgument, converter, structure
from waypost_server.lsp import pages
from waypost_server.lsp.projects import real_path
from waypost_server.lsp.scratch import Page
from waypost_server.lsp.server import Server
from waypost_server.lsp.session import Session
from waypost_server.lsp.text import Lines

P = ParamSpec("P")
T = TypeVar("T")
A = TypeVar("A")
Json = dict[str, Any]


@frozen
class Where:
    """The arguments that every command takes. An unknown one is left for a later version."""

    uri: str | None = None
    root: str | None = None
    range: Lines | None = None
    show: bool = False


@frozen
class NoArguments:
    """For a command that takes only those of `Where`."""


class Command(NamedTuple):
    name: str  # after `waypost.`
    arguments: type[Any]
    run: Callable[["Call", Any], Awaitable[object]]


def command(
    name: str, arguments: type[A]
) -> Callable[[Callable[["Call", A], Awaitable[object]]], Command]:
    """Decorates the function that answers a command. `arguments` is an attrs class."""
    return lambda run: Command(name, arguments, run)


class Call:
    def __init__(self, server: Server, arguments: Sequence[Any]) -> None:
        given = arguments[0] or {} if arguments else {}  # Lua sends an empty table as a list
        if len(arguments) > 1 or not isinstance(given, dict):
            raise InputError("usage", 'A Waypost command takes one object, such as {"uri": …}.')
        self._given: Json = given
        self._where = self.arguments(Where)
        self.server = server
        self.client = server.client
        self.show = self._where.show
        # The text as it is now: the person may go on typing while a question is open.
        buffer = server.projects.buffer(self._where.uri) if self._where.uri else None
        self._unsaved = buffer.text if buffer else None

    def arguments(self, shape: type[A]) -> A:
        """The arguments as an attrs class, whose `max_chars` is `maxChars` on the wire."""
        names = {re.sub("[A-Z]", r"_\g<0>", name).lower(): name for name in self._given}
        try:
            return structure({field: self._given[name] for field, name in names.items()}, shape)
        except BadArgument as bad:
            if bad.wanted is None:
                raise missing(bad.name) from None
            name = names[bad.name]
            message = f"`{name}` must be {bad.wanted}, not {str(self._given[name])[:60]!r}."
            raise InputError("usage", message) from None

    @cached_property
    def session(self) -> Session:
        file = _path(self._where.uri or self._where.root)
        if file in self.server.scratch.pages and file:
            return self.server.scratch.pages[file][0]
        return self.server.projects.require(file)

    @cached_property
    def selection(self) -> Place | None:
        """`uri` and `range` as a place. None for the root, and for one of the server's pages."""
        file, root = _path(self._where.uri), self.session.root
        if file is None or root not in file.parents:
            return None
        return Place(file.relative_to(root).as_posix(), None, *self._where.range or ())

    def required_selection(self) -> Place:
        if self.selection is None:
            raise InputError("usage", "This command needs `uri`: a file in the project.")
        return self.selection

    @cached_property
    def buffer(self) -> SourceText | None:
        """The unsaved text of `uri`, if it is open."""
        if self._unsaved is None or self.selection is None:
            return None
        return self._unsaved.source(self.selection.path)

    async def places(self, texts: Sequence[str]) -> tuple[Place, ...]:
        return await self.run(places.parse, texts) if texts else ()

    async def run(
        self, operation: Callable[Concatenate[Project, P], T], *args: P.args, **options: P.kwargs
    ) -> T:
        """Call an operation on the project, off the protocol's thread."""
        return await self.session.run(lambda project: operation(project, *args, **options))

    async def write(
        self, operation: Callable[Concatenate[Project, P], T], *args: P.args, **options: P.kwargs
    ) -> T:
        """Call an operation that changes a record, and show the change at once."""
        result = await self.run(operation, *args, **options)
        await self.session.catch_up()
        return result

    def say(self, *sentences: str | None) -> None:
        """Tell the person, if the command was asked to show its result."""
        if self.show:
            self.client.tell(" ".join(filter(None, sentences)))

    async def open_page(self, name: str, page: Page) -> None:
        await self.client.show(self.server.scratch.write(self.session, name, page))

    async def listed(self, title: str, views: Iterable[View], when_empty: str) -> Json:
        """The answer that lists records, shown as a page if that was asked for."""
        views = list(views)
        if self.show and views:
            await self.open_page("records", pages.list_page(title, ((view, ()) for view in views)))
        elif not views:
            self.say(when_empty)
        return {"records": [record_json(view) for view in views]}


def missing(name: str) -> InputError:
    return InputError("usage", f"This command needs `{name}`.")


def _path(given: str | None) -> Path | None:
    if not given:
        return None
    if path := real_path(given):
        return path
    if os.path.isabs(given) and "\0" not in given:
        return Path(os.path.realpath(given))
    raise InputError("not-a-file", f'"{given[:200]}" is not a file. Save it in the project first.')


def _lines(value: object, _: Any) -> Lines:
    try:
        return Lines.of(converter.structure(value, types.Range))
    except (cattrs.BaseValidationError, TypeError, ValueError):
        raise ValueError("an LSP range") from None


converter.register_structure_hook(Lines, _lines)
