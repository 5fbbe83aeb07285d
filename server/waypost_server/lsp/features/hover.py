"""Hovering over pinned code shows its records, and over a dead end that is back, the reason."""

from pathlib import Path

from lsprotocol import types

from waypost.present.proposals import standing, what_merging_does
from waypost.present.records import flag_sentence, headline, outdated_citations, reason
from waypost.privacy.display import one_line
from waypost.values.record import View
from waypost_server.lsp.buffer import Buffer
from waypost_server.lsp.marks import Marks
from waypost_server.lsp.pages.record import flags
from waypost_server.lsp.server import Server
from waypost_server.markdown import code, literal, safe, shortened

# A longer pin answers only on its first lines. Otherwise a record about a class would join every
# hover that the main language server gives inside it.
_SHORT_PIN_LINES = 40
_HEAD_LINES = 5
_RECORDS_SHOWN = 5
# An ADR's headings would dwarf the hover's own title.
_HEADING_DEPTH = 2


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        found = server.projects.find(params.text_document.uri)
        if found is None:
            return None
        session, buffer = found
        views = _views_at(await session.marks_of(buffer), params.position.line + 1)
        if server.client.hovers_diagnostics:
            views = [view for view in views if not _is_said(view, buffer, params.position)]
        if not views:
            return None
        markdown = server.client.has_markdown
        parts = [
            _markdown(view, session.root) if markdown else _plain(view)
            for view in views[:_RECORDS_SHOWN]
        ]
        if len(views) > len(parts):
            parts.append(f"And {len(views) - len(parts)} more.")
        kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
        return types.Hover(types.MarkupContent(kind, "\n\n---\n\n".join(parts)))


def _views_at(marks: Marks, line: int) -> list[View]:
    """The narrowest first."""
    views = [View(entry) for entry, (start, end), _ in marks.returned if start <= line <= end]
    for view, (start, end) in sorted(marks.pinned, key=lambda m: m.lines.end - m.lines.start):
        last = end if end - start < _SHORT_PIN_LINES else start + _HEAD_LINES - 1
        if start <= line <= last or any(cited.line == line for cited in view.citations):
            views.append(view)
    return list({view.record.id: view for view in views}.values())


def _is_said(view: View, buffer: Buffer, position: types.Position) -> bool:
    """Whether a diagnostic there already has all of the record's text."""
    return reason(view.record) == one_line(view.record.body) and any(
        found.code == view.record.id and found.range.start <= position <= found.range.end
        for found in buffer.diagnostics or ()
    )


def _markdown(view: View, root: Path) -> str:
    record, body, path = view.record, shortened(view.record.body), view.entry.path
    parts = [
        f"**{literal(headline(record))}**",
        _proposal(view),
        *flags(view),
        *map(literal, outdated_citations(view)),
        safe(body, _HEADING_DEPTH),
        "…" if body != record.body else "",
        f"[{literal(record.id)}]({(root / path).as_uri()})" if path else code(record.id),
    ]
    return "\n\n".join(filter(None, parts))


def _proposal(view: View) -> str:
    label = standing(view.entry)
    return label and f"{label.capitalize()}. {what_merging_does(view.entry)}"


def _plain(view: View) -> str:
    notes = [_proposal(view), *map(flag_sentence, view.flags), *outdated_citations(view)]
    return "\n\n".join(filter(None, [headline(view.record), *notes, shortened(view.record.body)]))
