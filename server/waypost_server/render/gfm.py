"""Markdown as GitHub reads it, except that HTML and code in prose stay as they were typed."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_inline import StateInline, html_inline
from markdown_it.token import Token
from mdit_py_plugins.gfm import gfm_plugin

from waypost.values.document import WrittenText, target_path
from waypost_server.render import tokens

# The parser drops what is nested deeper, so text that comes near that is shown as it is.
_DEEPEST = 40
_IMG = r"""(?i)<img(?:\s+(?:src|alt|title|width|height|align)=(?:"[^"]*"|'[^']*'|\w+%?))+\s*/?>"""


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """What has any other target, as in `handlers[kind](session)`, stays text."""
        return bool(re.match(r"(?i:https?://|mailto:|data:image/)|(?:[A-Z]|[^:]*[./#])[^:]*$", url))


@cache
def parser() -> MarkdownIt:
    markdown = _Parser("commonmark", {"maxNesting": _DEEPEST}).use(gfm_plugin)
    markdown.block.ruler.at("html_block", _comment, {"alt": ["paragraph", "reference"]})
    markdown.inline.ruler.at("html_inline", _known_tag)
    return markdown


def parse(written: WrittenText) -> list[Token]:
    found = parser().parse(written.text, {"hides_comments": written.is_document})
    if any(token.level >= _DEEPEST - 2 for token in found):
        return tokens.source(written.text)
    parsed: list[Token] = []
    for token in found:
        if token.type == "html_block":
            rest = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", token.content).strip()
            parsed += tokens.element("p", tokens.inline([tokens.text(rest)])) if rest else []
            continue
        if token.children:
            in_cell = parsed[-1].tag in ("td", "th")
            known = (_without_html(child, written, in_cell) for child in token.children)
            token.children = list(_as_typed([c for c in known if c.content or c.type != "text"]))
        if style := token.attrs.pop("style", None):  # no page's policy allows one
            token.attrSet("class", str(style).removeprefix("text-align:"))
        parsed.append(token)
    return parsed


def plain(paragraph: str, whole: str) -> str:
    """One paragraph of a text without its markup. The whole text may define its links."""
    definitions: dict[str, Any] = {}
    if "[" in paragraph:
        parser().parse(whole, definitions)
    unquoted = re.sub(r"^> \[!\w+\]|(?:^| )>(?= )", "", paragraph) if paragraph[:1] == ">" else ""
    children = parser().parseInline(unquoted or paragraph, definitions)[0].children or []
    return tokens.words_of(_as_typed([c for c in children if c.content or c.type != "text"]))


def _comment(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    start = state.bMarks[first] + state.tShift[first]
    is_one = state.env.get("hides_comments") and state.src.startswith("<!--", start)
    return bool(is_one) and html_block(state, first, last, silent)


def _known_tag(state: StateInline, silent: bool) -> bool:
    starts = ("<br", "<img", *(["<!--"] if state.env.get("hides_comments") else []))
    return state.src[state.pos : state.pos + 4].lower().startswith(starts) and html_inline(
        state, silent
    )


def _without_html(token: Token, written: WrittenText, in_cell: bool) -> Token:
    """Markdown has no other way to break a cell's line, or to size an image."""
    if token.type != "html_inline":
        return token
    if in_cell and re.fullmatch(r"(?i)<br */?>", token.content):
        return Token("hardbreak", "br", 0)
    if re.fullmatch(_IMG, token.content):
        pairs = re.findall(r"""(\w+)=(["'])(.*?)\2""", token.content)
        given = {name.lower(): unescape(value) for name, _, value in pairs}
        if target_path(given.get("src", ""), written.path) in written.images:
            return tokens.image(given["src"], given.get("alt", ""))
    return tokens.text("" if token.content.startswith("<!--") else token.content)


def _as_typed(children: list[Token]) -> Iterator[Token]:
    """`a*b*c`, `__init__` and `table[row](app.state)` are code, whatever Markdown makes of them."""
    at = 0
    while at < len(children):
        opening, *rest = children[at : at + 3]
        before = children[at - 1] if at else tokens.text("")
        is_simple = [token.nesting for token in rest] == [0, -1] and rest[0].type == "text"
        is_in_a_word = before.type == "text" and re.match(r"[\w)\]]", before.content[-1:], re.A)
        inner, href, typed = rest[0].content if is_simple else "", opening.attrGet("href"), ""
        if inner and opening.type in ("em_open", "strong_open"):
            is_a_name = opening.markup == "__" and inner.isidentifier() and inner.islower()
            typed = f"{opening.markup}{inner}{opening.markup}" if is_in_a_word or is_a_name else ""
        elif inner and is_in_a_word and re.fullmatch(r"[\w.]+(?<!\.md)", str(href or "")):
            typed = f"[{inner}]({href})"
        yield tokens.text(typed) if typed else opening
        at += 3 if typed else 1
