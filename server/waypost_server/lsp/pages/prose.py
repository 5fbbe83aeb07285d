"""A record's whole text on its page, with its images, and links that open records and files."""

from base64 import b64encode

from waypost.operations.document import Document
from waypost.values.document import Image, Syntax
from waypost_server.lsp import offers
from waypost_server.lsp.page import PROSE_LINK, Prose
from waypost_server.markdown import fenced, safe
from waypost_server.render.document import Targets, render


def prose_of(document: Document, title: str) -> tuple[Prose, str]:
    """With what the document's own heading says beside the title."""
    written, links = document.written, []

    def link(path: str, _fragment: str) -> str:
        adr = document.adrs.get(path)
        links.append(offers.opening(adr) if adr else offers.going_to(path, None))
        return PROSE_LINK

    rendered = render(written, title, Targets(link, _inlined))
    is_markdown = written.syntax == Syntax.MARKDOWN
    text = safe(written.text, 1) if is_markdown else fenced(written.text.strip(), written.syntax)
    return Prose(text, rendered.html, links), rendered.label


def _inlined(image: Image) -> str:
    media = "svg+xml" if image.format == "svg" else image.format
    return f"data:image/{media};base64,{b64encode(image.data).decode()}"
