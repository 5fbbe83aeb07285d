"""From a record's text to its HTML: its title, contents, links, images and code."""

import re
from collections.abc import Callable, Iterator
from html import escape
from typing import NamedTuple

from markdown_it.token import Token
from mdit_py_plugins.anchors.index import slugify, unique_slug

from waypost.privacy.display import printable
from waypost.values.document import Image, Syntax, WrittenText, target_path
from waypost_server.render import asciidoc, gfm, highlight, tokens
from waypost_server.render.direction import RIGHT_TO_LEFT, is_right_to_left

_WEB = ("https://", "http://", "mailto:")
# A text of about two screens, in this many sections, gets contents.
_LONG_CHARS, _LONG_HEADINGS = 3_000, 4
_CONTENTS = r"(?i)(?:table of )?contents|toc"
_BLOCKS = r"p|h\d|[uod]l|li|d[td]|t[dh]|table|blockquote|div|details"
_NAMES_CODE = r"(?i)\.(?!(?:md|mdx|markdown|rst|adoc|asciidoc|html)$)\w+$"


class Targets(NamedTuple):
    """What a page makes of the project's files."""

    link: Callable[[str, str], str | None]  # for a path and a fragment: the tag that opens a link
    image: Callable[[Image], str]  # its `src`


class Rendered(NamedTuple):
    html: str
    words: str  # all that a reader sees
    label: str  # what the document's own heading says beside the title, such as `D-012`


NOWHERE = Targets(lambda path, fragment: None, lambda image: "")


def render(written: WrittenText, title: str, targets: Targets) -> Rendered:
    """The whole text, for a page whose only `h1` is the title."""
    found = _parse(written)
    label = _take_title(found, title) if written.is_document else ""
    found = [*_fields(written), *found]
    words = tokens.words_of(found)
    headings = _name_headings(found)
    is_long = len(words) >= _LONG_CHARS and len(headings) >= _LONG_HEADINGS
    has_contents = any(re.fullmatch(_CONTENTS, text) for _, text in headings)
    wanted = is_long and not (has_contents and "](#" in written.text)
    contents = _contents(headings) if wanted else []
    return Rendered(_html([*contents, *found], written, targets), words, label)


def fragment(markdown: str) -> str:
    """A piece of a page, whose headings stay as they are."""
    written = WrittenText(markdown)
    return _html(gfm.parse(written), written, NOWHERE)


def _parse(written: WrittenText) -> list[Token]:
    if written.syntax == Syntax.RST:
        from waypost_server.render import rst  # docutils takes 100 ms to import

        return rst.parse(written)
    return asciidoc.parse(written) if written.syntax == Syntax.ASCIIDOC else gfm.parse(written)


def _take_title(found: list[Token], title: str) -> str:
    """Leave only the anchors of a first heading that the page has already.

    The result is what it says beside the title.
    """
    at = next((at for at, token in enumerate(found) if token.type == "heading_open"), None)
    text = "" if at is None else " ".join(tokens.words_of([found[at + 1]]).split())
    if at is None or title not in text:
        return ""
    children = found[at + 1].children or []
    if any(child.type in ("link_open", "image") for child in children):
        return ""
    ids = [found[at].attrGet("id") or slugify(text), *(child.attrGet("id") for child in children)]
    found[at : at + 3] = [t for id in ids if id for t in tokens.element("span", (), id=str(id))]
    return " ".join(text.replace(title, " ", 1).split()).strip(" .:-|\u2013\u2014")


def _fields(written: WrittenText) -> list[Token]:
    rows = []
    for name, value in written.fields:
        cells = [
            *tokens.element("th", tokens.inline([tokens.text(name.replace("_", " "))])),
            *tokens.element("td", tokens.inline([tokens.text(value)])),
        ]
        rows += tokens.element("tr", cells)
    return tokens.element("table", rows, "fields") if rows else []


def _name_headings(found: list[Token]) -> list[tuple[Token, str]]:
    """Give each an id as GitHub would, and a level from 2."""
    marks = [token for token in found if token.type.startswith("heading_")]
    top = min((int(token.tag[1]) for token in marks), default=0)
    for token in marks:
        token.tag = f"h{min(int(token.tag[1]) - top + 2, 6)}"
    headings = [
        (token, tokens.words_of([found[at + 1]]).strip())
        for at, token in enumerate(found)
        if token.type == "heading_open"
    ]
    taken, suffixes = set[str](), dict[str, int]()
    for token, text in headings:
        slug = str(token.attrGet("id") or slugify(text) or "section")
        token.attrSet("id", unique_slug(slug, taken, suffixes))
    return headings


def _contents(headings: list[tuple[Token, str]]) -> list[Token]:
    items = []
    for token, text in headings:
        if token.tag in ("h2", "h3"):
            link = tokens.link(f"#{token.attrs['id']}", [tokens.text(text)])
            items += tokens.element("li", tokens.inline(link), f"in-{token.tag}")
    summary = tokens.element("summary", tokens.inline([tokens.text("Contents")]))
    return tokens.element("details", [*summary, *tokens.element("ul", items)], "contents", open="")


def _html(found: list[Token], written: WrittenText, targets: Targets) -> str:
    if RIGHT_TO_LEFT.search(written.text):
        _mark_directions(found)
    found, parser = list(_resolved(found, written, targets)), gfm.parser()
    return printable(parser.renderer.render(found, parser.options, {}))  # entities spell anything


def _mark_directions(found: list[Token]) -> None:
    opened = []
    for at, token in enumerate(found):
        if token.nesting == 1:
            opened.append(at)
        elif token.nesting == -1 and re.fullmatch(_BLOCKS, found[start := opened.pop()].tag):
            words = tokens.words_of(found[start:at], with_code=False)
            found[start].attrSet("dir", "rtl" if is_right_to_left(words) else "ltr")


def _resolved(found: list[Token], written: WrittenText, targets: Targets) -> Iterator[Token]:
    """With its code coloured, and each link and image either made safe or made text."""
    closings = []
    for token in found:
        if token.type == "inline":
            yield token.copy(children=list(_resolved(token.children or [], written, targets)))
        elif token.type in ("fence", "code_block"):
            language = "".join(re.findall(r"^[\w+#.-]+", token.info.strip()))
            code = highlight.sample(token.content, language)
            yield _ready(f'<pre tabindex="0"><code>{code}</code></pre>\n')
        elif token.type == "table_open":  # a wide one can be scrolled by keyboard
            yield token.copy(attrs=token.attrs | {"tabindex": "0"})
        elif token.type == "link_open":
            opening, closing = _link(str(token.attrs["href"]), written.path, targets)
            closings.append(closing)
            yield _ready(opening)
        elif token.type == "link_close":
            yield _ready(closings.pop())
        elif token.type == "image":
            src = str(token.attrs["src"])
            if image := written.images.get(target_path(src, written.path)):
                yield _ready(f'<img src="{targets.image(image)}" alt="{escape(token.content)}">')
            else:
                yield tokens.text(f"[Image: {token.content or src[:200]}]")
        else:
            yield token


def _link(href: str, source: str, targets: Targets) -> tuple[str, str]:
    """What opens a link and what closes it."""
    if href.lower().startswith(_WEB):
        return f'<a href="{escape(href)}" rel="noreferrer">', "</a>"
    if href.startswith("#"):
        return f'<a href="{escape(href)}">', "</a>"
    path = target_path(href, source)
    if path and (opening := targets.link(path, href.partition("#")[2])):
        return opening, "</a>"
    # A document without a page may be a proposal, whose file's name says what it proposes.
    return (
        (f'<abbr title="{escape(path)}">', "</abbr>") if re.search(_NAMES_CODE, path) else ("", "")
    )


def _ready(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)
