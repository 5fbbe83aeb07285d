"""Code actions: whatever a lens can do, quick fixes for a dead end, and ways to record.

An editor that asks by itself, to draw a light bulb, is offered only what needs doing.
"""

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from waypost.operations.buffers import allow_above
from waypost.operations.review import Action, allowed_actions
from waypost.operations.show import peek
from waypost.privacy.display import one_line
from waypost.records.record import FlagCode, Record, Status, View
from waypost.repo.layout import card_id
from waypost_server.lsp import diagnostics
from waypost_server.lsp.buffer import Buffer
from waypost_server.lsp.marks import Marks, Returned
from waypost_server.lsp.pages import called
from waypost_server.lsp.projects import real_path
from waypost_server.lsp.server import Server
from waypost_server.lsp.session import Session
from waypost_server.lsp.text import Lines, line_range

_TITLE_CHARS = 50
_RECORDS_OFFERED = 5
_QUICK_FIX = types.CodeActionKind.QuickFix
_VERDICTS = {
    Action.VERIFY: ("Verify {}", "verify"),
    Action.REJECT: ("Reject {}", "reject"),
    Action.CONFIRM: ("Confirm that {} is still true", "verify"),
    Action.RETIRE: ("Retire {}", "retire"),
}

Actions = Iterator[types.CodeAction]


class Asked(NamedTuple):
    """Where an editor asks for actions, and how."""

    session: Session
    params: types.CodeActionParams

    @property
    def lines(self) -> Lines:
        return Lines.of(self.params.range)

    @property
    def by_a_person(self) -> bool:
        return self.params.context.trigger_kind != types.CodeActionTriggerKind.Automatic

    @property
    def has_selection(self) -> bool:
        """Whether code is selected. Helix's cursor is a selection of one character."""
        start, end = self.params.range.start, self.params.range.end
        if start.line == end.line:
            return end.character - start.character > 1
        return self.lines.end > self.lines.start or start.character == 0

    def action(self, title: str, name: str, **arguments: object) -> types.CodeAction:
        given = {"root": self.session.root.as_uri(), **arguments, "show": True}
        return types.CodeAction(
            title, command=types.Command(title, f"waypost.{name}", None, [given])
        )

    def here(self, title: str, name: str, **arguments: object) -> types.CodeAction:
        uri, range = self.params.text_document.uri, self.params.range
        return self.action(title, name, **{"uri": uri, "range": range} | arguments)


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION)
    async def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        only = params.context.only
        return [a for a in await _offered(server, params) if not only or a.kind in only]


async def _offered(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    if (file := real_path(uri)) in server.scratch.pages and file:
        session, page = server.scratch.pages[file]
        return await _on_record(Asked(session, params), page.id_at(params.range.start.line + 1))
    if (found := server.projects.find(uri)) is None:
        return []
    session, buffer = found
    asked = Asked(session, params)
    if id := card_id(buffer.path):
        return await _on_record(asked, id)
    marks = await session.marks_of(buffer)
    return [
        *(fix for mark in marks.returned for fix in _fixes(asked, buffer, marks, mark)),
        *_on_pins(asked, marks),
        *_moves(asked, marks),
        *(_recording(asked, buffer, server.client.prompts) if buffer.saved else ()),
    ]


def _fixes(asked: Asked, buffer: Buffer, marks: Marks, mark: Returned) -> Actions:
    if not mark.lines.touches(asked.lines):
        return
    record, source = mark.entry.record, marks.text.source(buffer.path)
    fixes = [_opening(asked, record)]
    allowing = source and allow_above(source, record.id, "TODO: say why", mark.lines.start)
    if allowing and marks.text is buffer.text:
        line, comment = allowing
        edit = types.TextEdit(line_range(line), comment + marks.text.newline)
        changes = types.WorkspaceEdit({buffer.uri: [edit]})
        fixes.append(types.CodeAction(f"Allow {_named(record)} here", edit=changes))
    fixes += _verdicts(asked, View(mark.entry))
    about = [
        found
        for found in asked.params.context.diagnostics
        if (found.source, found.code) == (diagnostics.SOURCE, record.id)
    ]
    for fix in fixes:
        fix.kind, fix.diagnostics = _QUICK_FIX, about or None
        yield fix


def _on_pins(asked: Asked, marks: Marks) -> Actions:
    warned = {mark.entry.record.id for mark in marks.returned if mark.lines.touches(asked.lines)}
    on_lens = marks.by_line().get(asked.lines.start, [])
    for view in marks.pinned_at(asked.lines)[:_RECORDS_OFFERED]:
        record = view.record
        if record.id in warned or not (asked.by_a_person or view in on_lens):
            continue
        yield _opening(asked, record)
        if view.flags:
            yield asked.action(f"See why {_named(record)} needs review", "show", id=record.id)
            yield from _verdicts(asked, view)


def _moves(asked: Asked, marks: Marks) -> Actions:
    """The actions that move a pin here.

    A pin may move anywhere in its file; a lost one, to any open file too.
    """
    if not (asked.by_a_person or asked.has_selection):
        return
    views = [mark.view for mark in marks.pinned if Action.MOVE_PIN in allowed_actions(mark.view)]
    for other in asked.session.buffers.values():
        views += [
            mark.view for mark in other.marks.pinned if _has_flag(mark.view, FlagCode.PIN_LOST)
        ]
    for record in list({view.record.id: view.record for view in views}.values())[:_RECORDS_OFFERED]:
        yield asked.here(f"Move the pin of {_named(record)} here", "movePin", id=record.id)


def _recording(asked: Asked, buffer: Buffer, has_own_commands: bool) -> Actions:
    """The actions that make a record.

    An editor with commands of its own keeps these out of the menu until code is selected.
    """
    if not (asked.has_selection or (asked.by_a_person and not has_own_commands)):
        return
    yield asked.here("Record a decision about this code", "add", kind="decision")
    yield asked.here("Record knowledge about this code", "add", kind="knowledge")
    if asked.has_selection:
        yield asked.here("Record this code as a dead end", "abandon")
    else:
        yield asked.action("Record this file's changes as a dead end", "abandon", uri=buffer.uri)
    if not has_own_commands:
        yield asked.here("Compile context for this code", "compileContext")
        yield asked.action("Review Waypost's inbox", "review")


async def _on_record(asked: Asked, id: str | None) -> list[types.CodeAction]:
    """The actions offered in a record's card or page."""
    ids = [id] if id else []
    views = await asked.session.display.answer(lambda project: peek(project, ids)) or []
    wanted = (
        v for v in views if asked.by_a_person or v.flags or v.record.status == Status.CANDIDATE
    )
    return [action for view in wanted for action in _verdicts(asked, view)]


def _verdicts(asked: Asked, view: View) -> Actions:
    for action in allowed_actions(view):
        if action in _VERDICTS:
            title, command = _VERDICTS[action]
            yield asked.action(title.format(_named(view.record)), command, id=view.record.id)


def _opening(asked: Asked, record: Record) -> types.CodeAction:
    return asked.action(f"Open {called(record, _TITLE_CHARS)}", "open", ids=[record.id])


def _has_flag(view: View, *codes: FlagCode) -> bool:
    return any(flag.code in codes for flag in view.flags)


def _named(record: Record) -> str:
    return f'"{one_line(record.title, _TITLE_CHARS)}"'
