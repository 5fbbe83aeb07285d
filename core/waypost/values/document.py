"""A record's text as its author wrote it, for a person to read."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple


class Syntax(StrEnum):
    MARKDOWN = "md"
    RST = "rst"
    ASCIIDOC = "adoc"


class Image(NamedTuple):
    format: str  # png, jpeg, gif, webp or svg
    data: bytes


class WrittenText(NamedTuple):
    """A card's body, an ADR's whole file, or one entry of a log. It has no secrets."""

    text: str
    path: str = ""  # the file that its links start from
    syntax: Syntax = Syntax.MARKDOWN
    is_document: bool = False  # an ADR, which has a title of its own and may hide comments
    fields: tuple[tuple[str, str], ...] = ()  # an ADR's frontmatter
    images: Mapping[str, Image] = {}  # those that it may show, by their paths
    labels: Mapping[str, str] = {}  # ADRs' files, by what Sphinx calls them: a label, or `/path`


def syntax_of(path: str) -> Syntax:
    others = {"rst": Syntax.RST, "adoc": Syntax.ASCIIDOC, "asciidoc": Syntax.ASCIIDOC}
    return others.get(path.rpartition(".")[2].lower(), Syntax.MARKDOWN)


def target_path(href: str, source: str) -> str:
    """Where a relative link in the file `source` leads, from the root. Empty if it leaves that."""
    import posixpath
    from urllib.parse import unquote

    written = unquote(href.partition("#")[0].partition("?")[0])
    if not written or ":" in written or written.startswith("//") or not written.isprintable():
        return ""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(source), written)).lstrip("/")
    return "" if path.split("/")[0] in (".", "..") else path
