"""reStructuredText and AsciiDoc as the Markdown that a record's body is, for hovers and agents.

Only what would be misread is rewritten. A person's page is made from the file itself.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from textwrap import dedent

from waypost.sources.adr.markup import LINE_CHARS, Line
from waypost.values.document import Syntax

_REWRITES = {
    Syntax.RST: (
        (r"^\s*\.\. +(?:image|figure|include|raw|highlight)::.*|^\s+:[\w-]+:(?: .*|$)", ""),
        (r"^(\s*)\.\. +([\w-]+):: *", lambda found: f"{found[1]}{found[2].capitalize()}: "),
        (r"`([^`<]+?) *<(https?://[^`<>]+)>`__?", r"[\1](\2)"),
        (r"(?::[\w:]+:)?`([^`<]+?) +<[^`<>]+>`(?!`)_{0,2}", r"\1"),
        (r":(?:doc|ref|term):`([^`]+)`|(?<!`)`([^`]+)`__?(?!\w)", r"\1\2"),
        (r":[\w:]+:(?=`)|(?<=\S:):$| ::$", ""),
        (r"``([^`]+)``", r"`\1`"),
    ),
    Syntax.ASCIIDOC: (
        (r"^(?:\[.*\]|:[\w!-]+:.*|(?:image|include|ifn?def|endif|toc)::.*|\+|--|[*_=]{4,})$", ""),
        (r"(?:link:)?(https?://[^\s\[]+)\[([^\[\]]+?)\^?\]", r"[\2](\1)"),
        (r"\b(?:link|xref):[^\s\[]+\[([^\[\]]+)\]|<<[^<>,]+, *([^<>]+)>>", r"\1\2"),
        (r"^(\*{2,5}) ", lambda found: "  " * (len(found[1]) - 1) + "* "),
        (r"^(\.{1,5}) ", lambda found: "   " * (len(found[1]) - 1) + "1. "),
        (r"^\.(?=[^\W\d])|(?<=\S:):(?= |$)| \+$", ""),
    ),
}


def as_markdown(lines: list[Line], syntax: Syntax) -> str:
    if syntax == Syntax.MARKDOWN:
        return "\n".join(line.text for line in lines).strip("\n")
    return "\n".join(_converted(lines, syntax)).strip("\n")


def _converted(lines: list[Line], syntax: Syntax) -> Iterator[str]:
    for is_code, run in groupby(lines, lambda line: line.code):
        texts = [line.text for line in run]
        if not is_code:
            yield from _prose(texts, syntax)
        elif syntax == Syntax.ASCIIDOC:
            yield from texts
        elif code := dedent("\n".join(t for t in texts if not re.match(r"\s*:\w+:", t))).strip():
            yield f"\n```\n{code}\n```\n"


def _prose(texts: list[str], syntax: Syntax) -> Iterator[str]:
    """A table stays as it is, in a fence."""
    edge = r"\|===+" if syntax == Syntax.ASCIIDOC else r"\s*(?:\+[-=+]{3,}\+|=+(?: +=+)+)"
    in_table = in_directive = False
    for text in texts:
        is_edge = bool(re.fullmatch(edge, text))
        if not in_table and is_edge:
            in_table = True
            yield f"```\n{text}"
        elif in_table:
            in_table = not is_edge if syntax == Syntax.ASCIIDOC else bool(text)
            yield text if in_table else f"{text}\n```\n".lstrip()
        else:
            in_directive = text.startswith(".. ") or (in_directive and not text[:1].strip())
            rewritten = _rewritten(text, syntax)
            yield rewritten.lstrip() if in_directive else rewritten
    yield from ["```"] if in_table else []


def _rewritten(text: str, syntax: Syntax) -> str:
    for pattern, replacement in _REWRITES[syntax] if len(text) <= LINE_CHARS else ():
        text = re.sub(pattern, replacement, text)
    return text.rstrip()
