"""Above pinned code, a line reads `Decision: Retry with the same key`. A click opens the record.

In an editor without lenses, the same words stand at the end of the line as an inlay hint. A card,
an ADR and a page have their record's actions as lenses.
"""

from collections.abc import Iterator

from lsprotocol import types

from waypost.present.proposals import standing
from waypost.present.records import caption, headline
from waypost.privacy.display import one_line
from waypost.values.record import Priority, View
from waypost_server.lsp import offers
from waypost_server.lsp.marks import Marks
from waypost_server.lsp.offers import has_lost_pin
from waypost_server.lsp.projects import real_path
from waypost_server.lsp.scratch import PageFile
from waypost_server.lsp.server import Server
from waypost_server.lsp.session import Session
from waypost_server.lsp.text import Lines, line_range

_TITLE_CHARS = 100


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensOptions(resolve_provider=False))
    async def lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        uri = params.text_document.uri
        if (found := await _marks(server, uri)) is None:
            file = real_path(uri)
            return (
                list(_on_page(written))
                if file and (written := server.scratch.pages.get(file))
                else []
            )
        session, marks = found
        pinned = [
            types.CodeLens(
                range, types.Command(_label(views), "waypost.open", None, [_ids(uri, views)])
            )
            for range, views in _labelled_lines(marks)
        ]
        return [*_on_held(session, marks), *pinned]


def register_hints(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def hints(params: types.InlayHintParams) -> list[types.InlayHint]:
        first, last = params.range.start.line, params.range.end.line
        found = await _marks(server, params.text_document.uri)
        return [
            types.InlayHint(range.end, _label(views), padding_left=True)
            for range, views in (_labelled_lines(found[1]) if found else ())
            if first <= range.start.line <= last
        ]


async def _marks(server: Server, uri: str) -> tuple[Session, Marks] | None:
    if (buffer := server.projects.buffer(uri)) is None:
        return None
    found = server.projects.find(buffer.uri)
    marks = await found[0].marks_of(buffer) if found else buffer.marks
    buffer.asked = buffer.text, marks
    return (found[0], marks) if found else None


def _labelled_lines(marks: Marks) -> list[tuple[types.Range, list[View]]]:
    """On each line, a record that needs review comes first."""
    return [
        (
            marks.text.range(Lines(line, line)),
            sorted(views, key=lambda v: v.priority != Priority.HIGH),
        )
        for line, views in marks.by_line().items()
    ]


def _label(views: list[View]) -> str:
    """The window's edge often cuts a label short, so the flag leads."""
    first, *others = views
    parts = [one_line(headline(first.record), _TITLE_CHARS)]
    if first.priority:
        parts.insert(
            0, first.priority.label + (": its code is gone" if has_lost_pin(first) else "")
        )
    if label := standing(first.entry):
        parts.insert(0, label.capitalize())
    if first.citations and all(citation.superseded for citation in first.citations):
        parts.append("supersedes what the comment cites")
    if others:
        flagged = sum(view.priority == Priority.HIGH for view in others)
        doubt = f" ({flagged} {'needs' if flagged == 1 else 'need'} review)" if flagged else ""
        parts.append(f"+{len(others)} more{doubt}")
    return " · ".join(parts)


def _ids(uri: str, views: list[View]) -> dict[str, object]:
    return {"uri": uri, "ids": [view.record.id for view in views], "show": True}


def _on_held(session: Session, marks: Marks) -> Iterator[types.CodeLens]:
    for line, view in marks.held_by_line():
        opening = offers.opening(view.record)._replace(label=f"Waypost: {caption(view)}")
        for offer in (
            opening,
            *offers.in_own_file(view, can_undo=view.record.id in session.undoable),
        ):
            command = offer.given(once=session.drawing).to_command(session.root, is_button=True)
            yield types.CodeLens(line_range(line), command)


def _on_page(written: PageFile) -> Iterator[types.CodeLens]:
    for offer, lines, is_link in written.page.offers() if not written.page.copy else ():
        if not is_link:
            command = offer.to_command(written.session.root, is_button=True)
            yield types.CodeLens(line_range(lines.start), command)
