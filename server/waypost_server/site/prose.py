"""A record's Markdown as HTML in which its text stays text.

HTML in it is escaped, no image is loaded, and a link leads to the web or to another record.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from waypost_server.site import highlight

_WEB = ("https://", "http://", "mailto:")
_MARKDOWN = MarkdownIt(
    "commonmark",
    {"html": False, "highlight": lambda code, language, _: highlight.sample(code, language)},
).enable(["table", "strikethrough"])


def render(text: str, path: str, pages: Mapping[str, str]) -> Markup:
    """The HTML for the text of the file at `path`. `pages` has the page of each record's file."""
    tokens = _MARKDOWN.parse(text)
    levels = [int(token.tag[1]) for token in tokens if token.type == "heading_open"]
    for token in tokens:
        token.attrs.pop("style", None)  # the site's policy allows no inline style
        if token.type.startswith("heading_"):  # the page's title is its only h1
            token.tag = f"h{min(int(token.tag[1]) - min(levels) + 2, 6)}"
        elif token.type == "table_open":
            token.attrSet("tabindex", "0")  # so that a wide one can be scrolled by keyboard
        elif token.children:
            token.children = list(_relinked(token.children, posixpath.dirname(path), pages))
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def plain(paragraph: str, whole: str) -> str:
    """One paragraph of a text without its markup. The whole text may define its links."""
    definitions: dict[str, Any] = {}
    if "[" in paragraph:
        _MARKDOWN.parse(whole, definitions)
    children = _MARKDOWN.parseInline(paragraph, definitions)[0].children
    return "".join(token.content for token in children or ())


def _relinked(tokens: list[Token], folder: str, pages: Mapping[str, str]) -> Iterator[Token]:
    closing = _text("")
    for previous, token in pairwise([closing, *tokens]):
        if token.type == "link_open":
            href = str(token.attrs["href"])
            opening, closing = _link(href, _target(href, folder, pages), previous.content)
            yield opening
        elif token.type == "link_close":
            yield closing
        elif token.type == "image":
            yield _text(f"[Image: {token.content or token.attrs['src']}]")
        else:
            yield token


def _link(href: str, target: str | None, before: str) -> tuple[Token, Token]:
    """What opens a link and what closes it. One that cannot be followed names its target."""
    if target:
        opening = Token("link_open", "a", 1, attrs={"href": target, "rel": "noreferrer"})
        return opening, Token("link_close", "a", -1)
    if re.search(r"[\w)\]]$", before):  # `handlers[kind](session)` is code
        return _text("["), _text(f"]({unquote(href)})")
    opening = Token("link_open", "abbr", 1, attrs={"title": unquote(href)})
    return opening, Token("link_close", "abbr", -1)


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)


def _target(href: str, folder: str, pages: Mapping[str, str]) -> str | None:
    if href.lower().startswith(_WEB):
        return href
    path = posixpath.join(folder, unquote(href.partition("#")[0]))
    return pages.get(posixpath.normpath(path).lstrip("/"))
