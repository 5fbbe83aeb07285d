"""Cutting a file into pieces that parse alone. Parsing all of 5,000 lines takes 30 ms."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from waypost.repo.text.languages import language_of
from waypost.repo.text.source import SourceText
from waypost.tripwires.grams import KEYWORDS

_CONTINUING = frozenset({"else", "elif", "except", "finally", "catch", "end", "where", "rescue"})
_LONG_BLOCK = 100


class Block(NamedTuple):
    code: str
    lines: list[int]  # where each of its lines is in the file, counted from 0


@lru_cache(maxsize=16)
def blocks_with(words: tuple[str, ...], text: SourceText) -> list[Block]:
    """The top-level blocks that have all the words."""
    if not all(word in text.text for word in words):
        return []
    if language_of(text.path).grammar == "php":  # without its opening tag, a block is HTML
        return [Block(text.text, [*range(len(text.lines))])]
    found = []
    for start, end in _pieces(text, 0, len(text.lines), ""):
        code = "\n".join(text.lines[start:end])
        if all(word in code for word in words):
            is_long = end - start > _LONG_BLOCK
            kept = [*(_thinned(words, text, start, end) if is_long else range(start, end))]
            found.append(Block("\n".join(text.lines[at] for at in kept), kept))
    return found


def _thinned(words: tuple[str, ...], text: SourceText, start: int, end: int) -> Iterator[int]:
    """The lines of a long class, without the members that have none of the words."""
    lines = text.lines
    code = (lines[at] for at in range(start, end) if text.tokens[at])
    inner = next((line for line in code if line[0] in " \t"), "")
    names = [word for word in words if word not in KEYWORDS] or words
    for first, last in _pieces(text, start, end, inner.removesuffix(inner.lstrip())):
        member = "\n".join(lines[first:last])
        is_needed = first == start or last == end or not _is_closed(member)
        if is_needed or any(name in member for name in names):
            yield from range(first, last)


def _is_closed(member: str) -> bool:
    return member.count("{") == member.count("}")


def _pieces(text: SourceText, start: int, end: int, indent: str) -> Iterator[tuple[int, int]]:
    """Cut wherever a statement with that indent follows a blank line."""
    lines, tokens = text.lines, text.tokens
    cuts = [
        at
        for at in range(start + 1, end)
        if not lines[at - 1] and tokens[at] and lines[at].startswith(indent + tokens[at][0])
        if (tokens[at][0].isidentifier() or tokens[at][0] == "@")
        and tokens[at][0] not in _CONTINUING
    ]
    return pairwise([start, *cuts, end])
