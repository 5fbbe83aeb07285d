"""Hashes that are quick to look for in every file, and say which deserve a closer look.

Code is known by its longest words. A whole file is known by its sketch: a sample of its lines.
"""

from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from math import log
from zlib import crc32

KEYWORD_BYTES = 3
SKETCH_LINES = 32
_KEYWORD = (1 << 8 * KEYWORD_BYTES) - 1
_SHORTEST_WORD = 3
_WORDS_ONLY = bytes(b if b > 127 or chr(b).isalnum() or chr(b) == "_" else 32 for b in range(256))


def longest_words(texts: Iterable[str], count: int) -> list[int]:
    """The longest words, taken from each text in turn until there are enough."""
    words: list[bytes] = []
    for text in texts:
        fresh = sorted(_words(text).difference(words), key=lambda word: (-len(word), word))
        words += [word for word in fresh if len(word) >= _SHORTEST_WORD]
    return [crc32(word) & _KEYWORD for word in words[:count]]


def word_hashes(text: str) -> set[int]:
    return {crc32(word) & _KEYWORD for word in _words(text)}


def line_hashes(text: str) -> set[int]:
    lines = text.encode(errors="replace").translate(None, b" \t\"';,").split()
    return {crc32(line) & _KEYWORD for line in lines}


def sketch_of(text: str) -> tuple[int, ...]:
    return tuple(sorted(line_hashes(text))[:SKETCH_LINES])


def resemblance(sketch: Sequence[int], lines: set[int]) -> float:
    """About the share of their lines that the sketched file and another have in common."""
    limit = max(sketch) if len(sketch) >= SKETCH_LINES else _KEYWORD
    sample = {line for line in lines if line <= limit}
    return 2 * len(sample.intersection(sketch)) / (len(sample) + len(sketch) or 1)


def likeliest(
    keywords: Iterable[int], holders: Mapping[int, Sequence[str]], count: int
) -> list[str]:
    """The files with the most of these keywords, where one that few files have counts more."""
    scores: dict[str, float] = {}
    for keyword in keywords:
        paths = holders.get(keyword, ())
        worth = 1 / log(2 + len(paths))
        for path in paths:
            scores[path] = scores.get(path, 0) + worth
    return nlargest(count, scores, key=lambda path: (scores[path], path))


def _words(text: str) -> set[bytes]:
    return set(text.encode(errors="replace").translate(_WORDS_ONLY).split())
