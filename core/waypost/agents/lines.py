"""Short statements for an agent, one to a line, delimited as data."""

from collections.abc import Iterable

from waypost.context import blocks
from waypost.privacy.display import one_line

LINE_CHARS = 300


def lines_block(lines: Iterable[str]) -> str:
    body = "".join(f"- {one_line(blocks.line(line), LINE_CHARS)}\n" for line in lines)
    return blocks.OPENING + body + blocks.CLOSING
