"""Above pinned code, a line reads `Decision: Retry with the same key`. A click opens the record.

In an editor without lenses, the same words stand at the end of the line as an inlay hint.
"""

from lsprotocol import types

from waypost.privacy.display import one_line
from waypost.records.record import FlagCode, View
from waypost.records.text import headline
from waypost_server.lsp.server import Server
from waypost_server.lsp.text import Lines

_TITLE_CHARS = 100


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensOptions(resolve_provider=False))
    async def lenses(params: types.CodeLensParams) -> list[types.CodeLens]:
        uri = params.text_document.uri
        return [
            types.CodeLens(
                range, types.Command(_label(views), "waypost.open", None, [_ids(uri, views)])
            )
            for range, views in await _labelled_lines(server, uri)
        ]


def register_hints(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def hints(params: types.InlayHintParams) -> list[types.InlayHint]:
        first, last = params.range.start.line, params.range.end.line
        return [
            types.InlayHint(range.end, _hint(views), padding_left=True)
            for range, views in await _labelled_lines(server, params.text_document.uri)
            if first <= range.start.line <= last
        ]


async def _labelled_lines(server: Server, uri: str) -> list[tuple[types.Range, list[View]]]:
    buffer = server.projects.buffer(uri)
    if buffer is None:
        return []
    found = server.projects.find(buffer.uri)
    marks = await found[0].marks_of(buffer) if found else buffer.marks
    buffer.asked = buffer.text, marks
    return [(marks.text.range(Lines(line, line)), views) for line, views in marks.by_line().items()]


def _label(views: list[View]) -> str:
    first, *others = views
    parts = [one_line(headline(first.record), _TITLE_CHARS)]
    if first.flags:
        is_gone = any(flag.code == FlagCode.PIN_LOST for flag in first.flags)
        parts.append("needs review: its code is gone" if is_gone else "needs review")
    if first.citations and all(citation.superseded for citation in first.citations):
        parts.append("supersedes what the comment cites")
    if others:
        flagged = sum(bool(view.flags) for view in others)
        doubt = f" ({flagged} {'needs' if flagged == 1 else 'need'} review)" if flagged else ""
        parts.append(f"+{len(others)} more{doubt}")
    return " · ".join(parts)


def _hint(views: list[View]) -> str:
    """The window's edge often cuts a hint short, so the flag comes first."""
    first, *others = views
    label = _label([first._replace(flags=()), *others])
    return f"Needs review · {label}" if first.flags else label


def _ids(uri: str, views: list[View]) -> dict[str, object]:
    return {"uri": uri, "ids": [view.record.id for view in views], "show": True}
