"""One run of a command: its arguments, its project, and how it answers a person."""

import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import cached_property
from keyword import iskeyword
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from attrs import frozen
from lsprotocol import types

from waypost.errors import InputError, Notice
from waypost.operations import places, targets
from waypost.operations.targets import Target
from waypost.privacy.secrets import redact
from waypost.project import Project
from waypost.text.source import SourceText
from waypost.values.pin import Pin, Place
from waypost.values.record import View
from waypost_server.arguments import BadArgument, structure
from waypost_server.lsp import offers
from waypost_server.lsp.offers import Offer
from waypost_server.lsp.server import Server
from waypost_server.lsp.session import Session
from waypost_server.lsp.where import Where

P = ParamSpec("P")
T = TypeVar("T")
A = TypeVar("A")
Json = dict[str, Any]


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


class Unanswered(Exception):
    """The person left a question unanswered, and so the command ends."""

    def __init__(self, typed: str) -> None:
        super().__init__()
        self.typed = typed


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
        self._asked: list[str] = []
        self._notices: list[Notice] = []
        self._has_written = False
        self.had_effect = False

    def with_arguments(self, **arguments: object) -> "Call":
        return Call(self.server, [self._given | arguments])

    @property
    def address(self) -> Json:
        """The arguments with which the same is asked again, of the same project."""
        lasting = {k: v for k, v in self._given.items() if k not in ("branch", "task", "once")}
        return lasting | {"root": self.session.root.as_uri(), "show": False}

    @property
    def click(self) -> str | None:
        """What a second click on the same button would have too. None if no button was clicked."""
        return self._where.once and repr(sorted(self._given.items()))

    @cached_property
    def target(self) -> Target:
        """Where a write must land: where its button was drawn, or else where the command began."""
        where = self._where
        branch = where.branch or targets.current_branch(self.session.layout)
        return Target(branch) if where.task is None else Target(branch, where.context, where.task)

    def bound(self, offer: Offer) -> Offer:
        """The offer as a button that works once, and only on this branch."""
        return offer.given(branch=self.target.branch, once=self.session.drawing)

    async def anchored(self) -> "Call":
        """The same call with the code of its `range` remembered, to be made again later."""
        if self._where.anchor or not (self.selection and self.selection.start):
            return self
        pin = await self.run(targets.anchored, self.selection, self.buffer)
        if not (pin and pin.place.start):
            return self
        start, end = ({"line": n, "character": 0} for n in (pin.place.start - 1, pin.place.end))
        return self.with_arguments(anchor=pin.anchor, range={"start": start, "end": end})

    async def follow_anchor(self) -> None:
        """Put the selection where its code is now."""
        if self._where.anchor and self.selection and self._where.range:
            pin = Pin(Place(self.selection.path, None, *self._where.range), self._where.anchor)
            self.selection = await self.run(targets.place_today, pin, self.buffer)

    def arguments(self, shape: type[A]) -> A:
        """The arguments as an attrs class, whose `max_chars` is `maxChars` on the wire."""
        names = {re.sub("[A-Z]", r"_\g<0>", name).lower(): name for name in self._given}
        names = {f"{field}_" if iskeyword(field) else field: name for field, name in names.items()}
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
        file = self._where.path
        if file in self.server.scratch.pages and file:
            return self.server.scratch.pages[file].session
        draft = self.server.drafts.at(file, self.server.projects)
        return draft.session if draft else self.server.projects.require(file)

    @property
    def project_name(self) -> str | None:
        """None unless there are several projects to tell apart."""
        return self.session.root.name if len(list(self.server.projects)) > 1 else None

    @cached_property
    def selection(self) -> Place | None:
        """`uri` and `range` as a place. None for the root, and for one of the server's pages."""
        file, root = self._where.path if self._where.uri else None, self.session.root
        if file is None or root not in file.parents or self.server.drafts.at(file, [self.session]):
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
        _ = self.target  # before the answer, on which a question may rest
        return await self.session.run(
            lambda project: operation(project, *args, **options), self._notices
        )

    async def write(
        self, operation: Callable[Concatenate[Project, P], T], *args: P.args, **options: P.kwargs
    ) -> T:
        """Call an operation that writes, if its target is still there. Show the change at once."""

        def checked(project: Project) -> T:
            targets.require(project, self.target)
            return operation(project, *args, **options)

        result = await self.run(checked)
        self._has_written = True
        self.note_effect()
        await self.session.catch_up()
        return result

    def note_effect(self) -> None:
        """The button that ran this command is spent, and every button is drawn anew."""
        self.had_effect = True
        self.session.draw_anew()

    def take_notices(self) -> list[str]:
        """For a command that says them itself."""
        taken = [str(notice.without_flags) for notice in self._notices]
        self._notices.clear()
        return taken

    def finish(self, result: object) -> object:
        """The result with its `warnings`. The person hears those of a write in any case."""
        self.forget_answers()
        notices = list(dict.fromkeys(self._notices))
        for notice in notices if self.show or self._has_written else ():
            self.client.report(self.session.root, notice, types.MessageType.Info)
        if notices and isinstance(result, dict):
            return result | {"warnings": [redact(str(notice)) for notice in notices]}
        return result

    def refuse(self, notice: Notice) -> None:
        """Tell the person why the command failed."""
        self.client.report(self.folder, notice, types.MessageType.Error)

    @property
    def folder(self) -> Path | None:
        """The project's root, or the folder that would be it."""
        if "session" in vars(self):
            return self.session.root
        with suppress(InputError):
            return self.server.projects.root_around(self._where.path)
        return None

    def say(self, *sentences: str | None, then: Sequence[Offer] = ()) -> None:
        """Tell the person, if the command was asked to show its result."""
        message = self._naming_the_project(" ".join(filter(None, sentences)))
        if self.show and then:
            self.client.offer(self.session.root, message, list(map(self.bound, then)))
        elif self.show:
            self.client.tell(message)

    async def ask(self, question: str, value: str = "") -> str:
        """A line of text. Until the command succeeds, the question keeps what was typed."""
        question, typed = self._naming_the_project(question), self.session.typed
        answer = await self.client.ask(question, typed.get(question, value))
        self._asked.append(question)
        if answer.text and answer.text != value:
            typed[question] = answer.text
        if not answer.is_given:
            raise Unanswered(answer.text)
        return answer.text

    def forget_answers(self) -> None:
        for question in self._asked:
            self.session.typed.pop(question, None)

    async def choose(self, question: str, choices: Sequence[str]) -> int:
        choice = await self.client.choose(self._naming_the_project(question), choices)
        if choice is None:
            raise Unanswered("")
        return choice

    def offer_undo(self, message: str, what: str, undo: Offer) -> None:
        """Say what was done, with the button that takes it back. `what` names its subject."""
        self.session.undoable.pop(what, None)
        self.session.undoable[what] = undo.given(branch=self.target.branch)
        self.say(message, then=[Offer("Undo", "internal.undo", {"id": what})])

    def offers_for(self, view: View) -> dict[str, Offer]:
        can_undo = view.record.id in self.session.undoable
        return offers.all_for(view, can_select=self.client.has_pages, can_undo=can_undo)

    def _naming_the_project(self, message: str) -> str:
        return f"{self.project_name}: {message}" if self.project_name else message


def missing(name: str) -> InputError:
    return InputError("usage", f"This command needs `{name}`.")
