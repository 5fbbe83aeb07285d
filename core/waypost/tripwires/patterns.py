"""Structural patterns such as `pickle.loads($X)`: checking them, and finding their new uses."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from waypost.errors import InputError
from waypost.records.record import Kind, Record
from waypost.repo.text import ast_grep
from waypost.repo.text.languages import language_of
from waypost.repo.text.source import SourceText
from waypost.tripwires.blocks import blocks_with
from waypost.tripwires.terms import pattern_words

# Tried when neither scope nor pins name a language. A shell would accept any words at all.
_USUAL_SUFFIXES = ("py", "tsx", "go", "rs", "java", "cpp", "cs", "kt", "swift", "php", "rb")
_EXAMPLE = "Write one expression or statement, with $X for any part and $$$ for any list."


class Occurrence(NamedTuple):
    start: int
    end: int
    code: str  # without white space
    line: str  # the whole of its first line


def check_patterns(record: Record) -> None:
    """Refuse a pattern that could never match, or would match everything."""
    if record.kind != Kind.DEADEND:
        message = "Only a dead end warns about a pattern. Use the kind `deadend`, or drop it."
        raise InputError("bad-pattern", message)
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
    return InputError("bad-pattern", f'Cannot use the pattern "{pattern[:200]}": {cause}. {advice}')
