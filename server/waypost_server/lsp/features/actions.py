"""Code actions: whatever a lens or a page can do, quick fixes for a dead end, and ways to record.

An editor that asks by itself, to draw a light bulb, is offered only what needs doing.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsprotocol import types

from waypost.present.records import named
from waypost.text.allow import allow_above
from waypost.values.record import Priority, Status, View
from waypost.values.review import Action, allowed_actions
from waypost_server.arguments import converter
from waypost_server.lsp import diagnostics, offers
from waypost_server.lsp.buffer import Buffer
from waypost_server.lsp.marks import Marks, Returned
from waypost_server.lsp.offers import Offer
from waypost_server.lsp.projects import real_path
from waypost_server.lsp.server import Server
from waypost_server.lsp.session import Session
from waypost_server.lsp.text import Lines, line_range

_RECORDS_OFFERED = 5
_LOST_PINS_OFFERED = 10
_LSP4IJ_SHOWS = 20
_QUICK_FIX = types.CodeActionKind.QuickFix
_ANYWHERE = (
    Offer("Review Waypost's inbox", "review"),
    offers.page("Browse Waypost's records", "browse"),
    offers.page("Resume this branch's task", "task"),
)

Offers = Iterator[Offer]


class Asked(NamedTuple):
    """Where an editor asks for actions, and how."""

    session: Session
    params: types.CodeActionParams
    is_unmarked: bool = False  # the editor calls every request automatic

    @property
    def lines(self) -> Lines:
        return Lines.of(self.params.range)

    @property
    def by_a_person(self) -> bool:
        is_automatic = self.params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
        return not is_automatic or (self.is_unmarked and self.has_selection)

    @property
    def has_selection(self) -> bool:
        """Whether code is selected. Helix's cursor is a selection of one character."""
        start, end = self.params.range.start, self.params.range.end
        if start.line == end.line:
            return end.character - start.character > 1
        return self.lines.end > self.lines.start or start.character == 0

    @property
    def here(self) -> dict[str, object]:
        """The arguments that name the place, as a client would send them."""
        range = converter.unstructure(self.params.range)
        return {"uri": self.params.text_document.uri, "range": range}

    def actions(self, offered: Iterable[Offer]) -> list[types.CodeAction]:
        commands = (offer.to_command(self.session.root) for offer in offered)
        return [types.CodeAction(command.title, command=command) for command in commands]


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION)
    async def actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        only = params.context.only
        return [a for a in await _offered(server, params) if not only or a.kind in only]


async def _offered(server: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    if (file := real_path(uri)) and (written := server.scratch.pages.get(file)):
        on_page = [] if written.page.copy else written.page.offers_at(params.range.start.line + 1)
        return Asked(written.session, params).actions(on_page)
    if draft := server.drafts.at(file, server.projects):
        return Asked(draft.session, params).actions([draft.way_out] if draft.way_out else [])
    if (found := server.projects.find(uri)) is None:
        return []
    (session, buffer), client = found, server.client
    asked, marks = Asked(session, params, client.asks_unmarked), await session.marks_of(buffer)
    offered = [*_on_held(asked, marks), *_on_pins(asked, marks)]
    always: list[Offer] = []
    if buffer.saved and buffer.saved.takes_pins:
        offered += await _moves(asked, marks)
        always += _recording(asked, buffer, client.prompts)
    if asked.by_a_person and not client.prompts:
        always += _ANYWHERE
    fixes = [fix for mark in marks.returned for fix in _fixes(asked, buffer, marks, mark)]
    room = _LSP4IJ_SHOWS - len(always) if asked.is_unmarked else None
    return (fixes + asked.actions(offered))[:room] + asked.actions(always)


def _fixes(asked: Asked, buffer: Buffer, marks: Marks, mark: Returned) -> list[types.CodeAction]:
    if not mark.lines.touches(asked.lines):
        return []
    record, source = mark.entry.record, marks.text.source(buffer.path)
    fixes = asked.actions([offers.opening(record)])
    allowing = source and allow_above(source, record.id, "TODO: say why", mark.lines.start)
    if allowing and marks.text is buffer.text:
        line, comment = allowing
        edit = types.TextEdit(line_range(line), comment + marks.text.newline)
        changes = types.WorkspaceEdit({buffer.uri: [edit]})
        fixes.append(types.CodeAction(f"Allow {named(record)} here", edit=changes))
    fixes += asked.actions(offers.verdicts(View(mark.entry)).values())
    about = [
        found
        for found in asked.params.context.diagnostics
        if (found.source, found.code) == (diagnostics.SOURCE, record.id)
    ]
    for fix in fixes:
        fix.kind, fix.diagnostics = _QUICK_FIX, about or None
    return fixes


def _on_pins(asked: Asked, marks: Marks) -> Offers:
    warned = {mark.entry.record.id for mark in marks.returned if mark.lines.touches(asked.lines)}
    on_lens = marks.by_line().get(asked.lines.start, [])
    for view in marks.pinned_at(asked.lines)[:_RECORDS_OFFERED]:
        if view.record.id in warned or not (asked.by_a_person or view in on_lens):
            continue
        yield offers.opening(view.record)
        if view.flags or view.record.status == Status.CANDIDATE:
            yield from offers.seeing_changes(view).values()
            yield from offers.verdicts(view).values()


def _on_held(asked: Asked, marks: Marks) -> Offers:
    """In a card or an ADR, the actions of its own record."""
    above = [view for line, view in marks.held_by_line() if line <= asked.lines.start]
    for view in above[-1:]:
        wants_judging = view.priority == Priority.HIGH or view.record.status == Status.CANDIDATE
        if asked.by_a_person or (wants_judging and offers.verdicts(view)):
            yield offers.opening(view.record)
            yield from offers.in_own_file(view, can_undo=view.record.id in asked.session.undoable)


async def _moves(asked: Asked, marks: Marks) -> list[Offer]:
    """A changed pin may move anywhere in its file, and a lost one anywhere in the project."""
    if not (asked.by_a_person or asked.has_selection):
        return []
    views = [mark.view for mark in marks.pinned if Action.MOVE_PIN in allowed_actions(mark.view)]
    views += await asked.session.with_lost_pins() if asked.by_a_person else []
    records = list({view.record.id: view.record for view in views}.values())
    return [
        Offer(f"Move the pin of {named(record)} here", "movePin", asked.here | {"id": record.id})
        for record in records[:_LOST_PINS_OFFERED]
    ]


def _recording(asked: Asked, buffer: Buffer, has_own_commands: bool) -> Offers:
    """The actions that make a record, or ask about the code.

    An editor with commands of its own keeps these out of the menu until code is selected.
    """
    if not (asked.has_selection or (asked.by_a_person and not has_own_commands)):
        return
    yield Offer("Record a decision about this code", "add", asked.here | {"kind": "decision"})
    yield Offer("Record knowledge about this code", "add", asked.here | {"kind": "knowledge"})
    if asked.has_selection:
        yield Offer("Record this code as a dead end", "abandon", asked.here)
    elif _has_changes(buffer):
        yield Offer("Record this file's changes as a dead end", "abandon", {"uri": buffer.uri})
    if not has_own_commands:
        yield Offer("Why is this here?", "internal.page", asked.here | {"page": "why"})
        yield Offer(
            "Compile context for this code", "internal.page", asked.here | {"page": "context"}
        )


def _has_changes(buffer: Buffer) -> bool:
    committed, now = buffer.saved and buffer.saved.baseline, buffer.text.source(buffer.path)
    return not (committed and now and committed.text == now.text)
