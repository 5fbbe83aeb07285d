"""People's Markdown, made fit to render: no HTML, no images, and no links but to the web.

It is parsed and written anew, so every renderer gets the same plain constructs. A word that would
be taken for markup is written as code, since many editors show an escape's backslash.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from waypost.privacy.display import printable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode as Node

_GLANCE_CHARS = 1500
# The parser drops what is nested 20 deep, so text that comes near that is shown as it is.
_DEEPEST = 18
_WEB = re.compile(r"https?://[^\s<>`|\\]+", re.IGNORECASE)
_DOCUMENT = re.compile(r"[\w./%-]*(?:\.[A-Za-z]\w*|/)(?:#[\w-]*)?|#[\w-]+")
_MARKUP = re.compile(
    r"`|~~|\*[^\s*]|[^\s*]\*|(?<![^\W_])_(?=\S)|(?<=\S)_(?![^\W_])"
    r"|<[^\s=\d]|\][(:]|&#?\w+;|\\(?:\W|_|$)"
)
# Chinese, Japanese and Thai put no spaces around the code in a sentence.
_WORD = re.compile(r"[^\s\u0e00-\u0e7f\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]+")
_STARTS_A_BLOCK = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[>|]|[#*+]+(?: |$)|[-=:]+(?:[ |]|$)))")


@lru_cache(maxsize=256)
def safe(markdown: str, below: int = 0) -> str:
    """Its headings move down by `below` levels, to stand under a page's own."""
    from markdown_it.tree import SyntaxTreeNode

    tokens = _parser().parse(markdown)
    if any(part.level >= _DEEPEST for token in tokens for part in (token, *(token.children or ()))):
        return fenced(markdown)
    for token in tokens:
        if token.type == "heading_open":
            token.tag = f"h{min(int(token.tag[1]) + below, 6)}"
    return printable(_blocks(SyntaxTreeNode(tokens).children))  # an entity can spell any character


def html(safe_markdown: str) -> str:
    """For a page's own headings and rows. People's text goes through `render`."""
    rendered: str = _parser().render(safe_markdown)
    return rendered


def inline_html(safe_markdown: str) -> str:
    rendered: str = _parser().renderInline(safe_markdown)
    return rendered


def shortened(markdown: str) -> str:
    """As much as suits a glance, cut between paragraphs. An ADR's many pages are a click away."""
    if len(markdown) <= _GLANCE_CHARS:
        return markdown
    head = markdown[:_GLANCE_CHARS]
    return head.rpartition("\n\n")[0] or head.rpartition(" ")[0] or head


def literal(text: str) -> str:
    """One line that reads as it was typed."""
    return _line(_words(" ".join(text.split())))


def code(text: str) -> str:
    text = " ".join(text.split("\n"))
    ticks = "`" * (_longest_ticks(text) + 1)
    padding = " " if "`" in text or text != text.strip() else ""
    return f"{ticks}{padding}{text}{padding}{ticks}" if text.strip() else text


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_ticks(text) + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def without_links(text: str) -> str:
    return text.replace("](", "] (")


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            """What has any other target, as in `handlers[kind](session)`, stays text."""
            return bool(_WEB.fullmatch(url) or _DOCUMENT.fullmatch(url))

    return Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])


def _blocks(nodes: Sequence[Node]) -> str:
    return "\n\n".join(filter(None, map(_block, nodes)))


def _block(node: Node) -> str:
    match node.type:
        case "fence" | "code_block":
            language = re.match(r"[\w+#.-]*", node.info.strip())
            return fenced(node.content.rstrip("\n"), language[0] if language else "")
        case "heading":
            return f"{'#' * int(node.tag[1])} {' '.join(_inline(node.children[0]).split())}"
        case "blockquote":
            return _prefixed(_blocks(node.children), "> ", "> ")
        case "bullet_list" | "ordered_list":
            return _list(node)
        case "table":
            return _table(node)
        case "hr":
            return "***"
    lines = _inline(node.children[0]).split("\n")
    return "\n".join(_line(line.lstrip()) for line in lines if line.strip())


def _list(node: Node) -> str:
    first, items = int(node.attrs.get("start", 1)), []
    blocks = (block for item in node.children for block in item.children)
    is_tight = all(block.hidden for block in blocks if block.type == "paragraph")
    for number, item in enumerate(node.children, first):
        mark = f"{number}{node.markup} " if node.type == "ordered_list" else f"{node.markup} "
        text = _blocks(item.children)
        if is_tight and [child.type for child in item.children][1:] == ["bullet_list"]:
            text = "\n".join(map(_block, item.children))
        items.append(_prefixed(text, mark, " " * len(mark)))
    return ("\n" if is_tight else "\n\n").join(items)


def _table(node: Node) -> str:
    rows = [
        [_inline(cell.children[0]).replace("|", "\\|") for cell in row.children]
        for part in node.children
        for row in part.children
    ]
    rows.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _inline(parent: Node) -> str:
    written, text = "", ""
    for node in parent.children:
        if (as_typed := _as_text(node, text)) is not None:
            text += as_typed
        else:
            written, text = _joined(_joined(written, _words(text)), _markup(node)), ""
    return _joined(written, _words(text))


def _as_text(node: Node, before: str) -> str | None:
    """What the person meant as plain text, though Markdown may read more into it."""
    if node.type in ("text", "text_special"):
        return node.content
    if any(child.type != "text" for child in node.children):
        return None
    inner = "".join(child.content for child in node.children)
    is_in_a_word = bool(re.match(r"[\w)\]]", before[-1:], re.ASCII))
    if node.type in ("em", "strong"):
        is_a_name = node.markup == "__" and inner.isidentifier()
        return f"{node.markup}{inner}{node.markup}" if is_in_a_word or is_a_name else None
    if node.type == "link" and is_in_a_word and not _WEB.fullmatch(str(node.attrs["href"])):
        return f"[{inner}]({node.attrs['href']})"
    return None


def _markup(node: Node) -> str:
    match node.type:
        case "code_inline":
            return code(node.content)
        case "softbreak":
            return "\n"
        case "hardbreak":
            return "  \n"
        case "link" | "image":  # an image becomes a link to it
            return _link(node, str(node.attrs.get("href") or node.attrs.get("src", "")))
    return f"{node.markup}{_inline(node)}{node.markup}"


def _link(node: Node, target: str) -> str:
    parts = (n for n in node.walk(include_self=False) if not n.children)
    label = " ".join("".join(part.content or " " for part in parts).split())
    if _WEB.fullmatch(target):
        label = re.sub(r"[\\`*\[\]<&~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", label or target)
        return f"[{label}]({target.replace('(', '%28').replace(')', '%29')})"
    names_a_file = target[:1] not in ("", "#") and label != target
    return _words(label) + (f" ({code(target)})" if names_a_file else "")


def _joined(before: str, after: str) -> str:
    """Two pieces, kept apart where together they would spell new markup."""
    seam = before[-1:] + after[:1]
    is_risky = seam in ("``", "![", "](", "]:") or (seam[:1] == "<" and seam[1:].strip())
    return f"{before} {after}" if is_risky else before + after


def _words(text: str) -> str:
    def word(found: re.Match[str]) -> str:
        bare = found[0].rstrip(".,;:!?")
        if _MARKUP.search(bare):
            return code(bare) + found[0][len(bare) :]
        with_neighbours = text[max(found.start() - 1, 0) : found.end() + 1].strip()
        return code(found[0]) if _MARKUP.search(with_neighbours) else found[0]

    return _WORD.sub(word, text)


def _line(line: str) -> str:
    return _STARTS_A_BLOCK.sub(r"\1\\", line)


def _prefixed(text: str, first: str, rest: str) -> str:
    lines = text.split("\n")
    marked = [first + lines[0], *(rest + line for line in lines[1:])]
    return "\n".join(line if line.strip(" >") else line.rstrip() for line in marked)


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
