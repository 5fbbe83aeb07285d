"""AsciiDoc as readable source, under its headings, with its links and images.

Python has no well-kept library that renders it without running the document's own commands.
"""

import re
from collections.abc import Iterator

from markdown_it.token import Token

from waypost.values.document import WrittenText
from waypost_server.render import tokens

_DELIMITER = r"-{4,}|\.{4,}|\+{4,}|/{4,}|```"
_LINK = (
    r"(?P<web>https?://[^\s\[\]<>]*[^\s\[\]<>.,;:!?)`*])"
    r"|(?:(?<=link:)|(?<=xref:)|(?<=<<))(?!https?:)[\w./-]+\.(?:adoc|md|rst)(?:#[\w-]+)?"
)


def parse(written: WrittenText) -> list[Token]:
    found: list[Token] = []
    lines: list[str] = []
    folder = "".join(f"{f}/" for f in re.findall(r"(?m)^:imagesdir: *(\S+)", written.text)[:1])
    for line, is_verbatim in _lines(written.text):
        heading = None if is_verbatim else re.fullmatch(r"(={1,6}) +(\S.*)", line)
        image = None if is_verbatim else re.fullmatch(r"image::([^\[]+)\[([^,\]]*).*\]", line)
        if heading:
            block = tokens.heading(len(heading[1]), [tokens.text(heading[2])])
        elif image:
            block = tokens.element("p", tokens.inline([tokens.image(folder + image[1], image[2])]))
        else:
            lines.append(line)
            continue
        found += [*_source(lines), *block]
        lines = []
    return found + _source(lines)


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each but the comments, and whether it is inside a block of code."""
    opened = ""
    for line in map(str.rstrip, text.split("\n")):
        is_comment = opened.startswith("/") or (not opened and line.startswith("//"))
        if not is_comment:
            yield line, bool(opened)
        if line == opened:
            opened = ""
        elif not opened and (delimiter := re.fullmatch(rf"({_DELIMITER})(?:(?<=`)\w+)?", line)):
            opened = delimiter[1]


def _source(lines: list[str]) -> list[Token]:
    text, parts, at = "\n".join(lines).strip("\n"), list[Token](), 0
    for link in re.finditer(_LINK, text):
        parts += [tokens.text(text[at : link.start()])]
        parts += tokens.link(link[0], [tokens.text(link[0])])
        at = link.end()
    parts.append(tokens.text(text[at:]))
    return tokens.element("pre", tokens.inline(parts), "source") if text else []
