"""Making markdown-it's tokens, for what its parser does not make."""

from collections.abc import Iterable

from markdown_it.token import Token


def text(content: str) -> Token:
    return Token("text", "", 0, content=content)


def element(tag: str, inside: Iterable[Token], classes: str = "", **attrs: str) -> list[Token]:
    opening = Token(f"{tag}_open", tag, 1, attrs={**attrs})
    if classes:
        opening.attrSet("class", classes)
    return [opening, *inside, Token(f"{tag}_close", tag, -1)]


def inline(children: Iterable[Token]) -> list[Token]:
    return [Token("inline", "", 0, children=list(children))]


def link(href: str, inside: Iterable[Token]) -> list[Token]:
    return [Token("link_open", "a", 1, attrs={"href": href}), *inside, Token("link_close", "a", -1)]


def image(src: str, alt: str) -> Token:
    return Token("image", "img", 0, attrs={"src": src}, content=alt)


def heading(level: int, children: Iterable[Token], id: str = "") -> list[Token]:
    tag = f"h{min(level, 6)}"
    opening = Token("heading_open", tag, 1, attrs={"id": id} if id else {})
    return [opening, *inline(children), Token("heading_close", tag, -1)]


def code(content: str, language: str = "") -> Token:
    return Token("fence", "code", 0, info=language, content=content + "\n")


def source(content: str) -> list[Token]:
    """Text that is shown as it is, in lines that wrap."""
    return element("pre", inline([text(content)]), "source")


def words_of(tokens: Iterable[Token], *, with_code: bool = True) -> str:
    """What a reader sees of them."""
    parts = []
    for token in tokens:
        if token.type == "inline":
            parts += [words_of(token.children or (), with_code=with_code), "\n"]
        elif token.type in ("softbreak", "hardbreak"):
            parts.append(" ")
        elif token.type == "text" or with_code:
            parts.append(token.content)
    return "".join(parts)
