"""A record's whole text on its page, with its images, and links that open records and files."""

import re
from base64 import b64encode

from waypost.operations.document import Document
from waypost.values.document import Image, Syntax, WrittenText
from waypost_server.lsp import offers
from waypost_server.lsp.page import PROSE_LINK, Prose
from waypost_server.markdown import fenced, literal, safe
from waypost_server.render.document import Targets, render


def prose_of(document: Document, title: str) -> tuple[Prose, str]:
    """With what the document's own heading says beside the title."""
    written, links = document.written, []

    def link(path: str, _fragment: str) -> str:
        adr = document.adrs.get(path)
        links.append(offers.opening(adr) if adr else offers.going_to(path, None))
        return PROSE_LINK

    rendered = render(written, title, Targets(link, _inlined))
    return Prose(_markdown(written, title), rendered.html, links), rendered.label


def _markdown(written: WrittenText, title: str) -> str:
    """For an editor that shows no HTML."""
    text = written.text.strip("\n")
    if written.syntax != Syntax.MARKDOWN:
        text = fenced(text, written.syntax)
    elif written.is_document:
        text = re.sub(r"(?s)(```.*?```|`[^`\n]*`)|<!--.*?-->", r"\1", text).lstrip("\n")
        heading, _, rest = text.partition("\n")
        text = safe(rest if heading.startswith("#") and title in heading else text, 1)
    else:
        text = safe(text, 1)
    fields = "\n".join(f"- {literal(f'{name}: {value}')}" for name, value in written.fields)
    return f"{fields}\n\n{text}".strip("\n")


def _inlined(image: Image) -> str:
    media = "svg+xml" if image.format == "svg" else image.format
    return f"data:image/{media};base64,{b64encode(image.data).decode()}"
