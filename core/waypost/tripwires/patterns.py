"""Structural patterns such as `pickle.loads($X)`: checking them, and finding their new uses."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from waypost.errors import InputError
from waypost.text import ast_grep
from waypost.text.languages import language_of
from waypost.text.source import SourceText
from waypost.tripwires.grams import KEYWORDS
from waypost.tripwires.terms import pattern_words
from waypost.values.record import Kind, Record

# Tried when neither scope nor pins name a language. A shell would accept any words at all.
_USUAL_SUFFIXES = ("py", "tsx", "go", "rs", "java", "cpp", "cs", "kt", "swift", "php", "rb")
_EXAMPLE = "Write one expression or statement, with $X for any part and $$$ for any list."

_CONTINUING = frozenset({"else", "elif", "except", "finally", "catch", "end", "where", "rescue"})
_LONG_BLOCK = 100


class Occurrence(NamedTuple):
    start: int
    end: int
    code: str  # without white space
    line: str  # the whole of its first line


def check_patterns(record: Record) -> None:
    """Refuse a pattern that could never match, or would match everything."""
    if record.kind != Kind.DEADEND:
        message = "Only a dead end warns about a pattern."
        raise InputError("bad-pattern", message, "Use the kind `deadend`, or drop it.")
    scoped = [f"x.{suffix}" for glob in record.scope for suffix in re.findall(r"\.(\w+)$", glob)]
    names = scoped if scoped and len(scoped) == len(record.scope) else None
    paths = [path for path in names or () if language_of(path).grammar]
    for pattern in record.patterns:
        if names and not paths:
            raise _bad(pattern, "no file in its scope has a grammar", "Change the scope.")
        if not pattern_words(pattern):
            raise _bad(pattern, "it names nothing, so it would match almost any code", _EXAMPLE)
        tried = paths or [
            *(pin.place.path for pin in record.pins),
            *(f"x.{suffix}" for suffix in _USUAL_SUFFIXES),
        ]
        if not any(ast_grep.is_pattern(pattern, path) for path in tried):
            language = " or ".join(sorted({language_of(path).grammar or "" for path in paths}))
            raise _bad(pattern, f"it is not code in {language or 'any usual language'}", _EXAMPLE)


def differing(
    pattern: str, before: SourceText, after: SourceText
) -> tuple[list[Occurrence], list[Occurrence]]:
    """The uses on each side, in those top-level blocks that the other side lacks."""
    if not language_of(after.path).grammar:
        return [], []
    return list(_uses(pattern, before, after)), list(_uses(pattern, after, before))


def _uses(pattern: str, text: SourceText, other: SourceText) -> Iterator[Occurrence]:
    words = tuple(pattern_words(pattern))
    shared = Counter(block.code for block in blocks_with(words, other))
    for code, lines in blocks_with(words, text):
        shared[code] -= 1
        if shared[code] < 0:
            for first, last, use in ast_grep.matches(pattern, text.path, code):
                start, end = lines[first - 1], lines[min(last, len(lines)) - 1]
                yield Occurrence(
                    start + 1, end + 1, "".join(use.split()), text.lines[start].strip()
                )


def _bad(pattern: str, cause: str, advice: str) -> InputError:
    return InputError("bad-pattern", f'Cannot use the pattern "{pattern[:200]}": {cause}.', advice)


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
