"""Where a buffer differs from its saved file, at a cost that follows the edits and not the file.

What the two share is skipped by comparing long stretches of characters, never line by line.
"""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, product

from waypost.text.line_diff import Hunk
from waypost.text.source import SourceText

# Edits that are closer together than this are left in one hunk.
_HUNK_CHARS = 2_000
_LANDMARK_CHARS, _LANDMARK_PLACES = 300, (0.5, 0.4, 0.6, 0.25, 0.75)


@lru_cache(maxsize=2)
def dirty_hunks(saved: str, buffer: SourceText) -> Sequence[Hunk]:
    """In order. Lines outside them are the same in both texts; some inside them may be too."""
    old, new = _ended(saved), _ended(buffer.text)
    starts = _line_starts(saved)
    hunks, growth = [], 0
    for was, now in _differing(old, new, range(len(old)), range(len(new))):
        lines = range(bisect_left(starts, was.start), bisect_left(starts, was.stop))
        first, size = lines.start + growth, new.count("\n", now.start, now.stop)
        hunks.append(Hunk(lines, range(first, first + size)))
        growth += size - len(lines)
    return hunks


def shifted(line: int, hunks: Sequence[Hunk]) -> int | None:
    """Where a line of the saved file is in the buffer. None if it is in a hunk."""
    before = next((hunk for hunk in reversed(hunks) if hunk.old.start <= line), None)
    if before is None:
        return line
    return None if line in before.old else line + before.new.stop - before.old.stop


@lru_cache(maxsize=4)  # as saved and at HEAD, of two files
def _line_starts(saved: str) -> Sequence[int]:
    return array("q", accumulate((len(line) + 1 for line in saved.split("\n")), initial=0))


def _ended(text: str) -> str:
    return text if text.endswith("\n") or not text else f"{text}\n"


def _differing(old: str, new: str, was: range, now: range) -> Iterator[tuple[range, range]]:
    """The characters of whole lines, on each side."""
    was, now = _trimmed(old, new, was, now)
    if min(len(was), len(now)) > _HUNK_CHARS and (shared := _landmark(old, new, was, now)):
        a, b = shared
        yield from _differing(old, new, range(was.start, a), range(now.start, b))
        yield from _differing(old, new, range(a, was.stop), range(b, now.stop))
    elif was or now:
        yield was, now


def _trimmed(old: str, new: str, was: range, now: range) -> tuple[range, range]:
    """Without the lines that both start with, and then those that both end with."""
    (a, a_end), (b, b_end) = (was.start, was.stop), (now.start, now.stop)
    head = _longest(min(len(was), len(now)), lambda x, y: old[a + x : a + y] == new[b + x : b + y])
    head = max(old.rfind("\n", a, a + head) + 1 - a, 0)
    tail = _longest(
        min(len(was), len(now)) - head,
        lambda x, y: old[a_end - y : a_end - x] == new[b_end - y : b_end - x],
    )
    ends = ((old, a_end - tail), (new, b_end - tail))
    if tail and not all(at == 0 or text[at - 1] == "\n" for text, at in ends):
        tail = a_end - old.index("\n", a_end - tail) - 1
    return range(a + head, a_end - tail), range(b + head, b_end - tail)


def _longest(most: int, is_same: Callable[[int, int], bool]) -> int:
    """How far two texts agree. Each try compares only what the last ones left in doubt."""
    known = 0
    while known < most:
        middle = (known + most + 1) // 2
        known, most = (middle, most) if is_same(known, middle) else (known, middle - 1)
    return known


def _landmark(old: str, new: str, was: range, now: range) -> tuple[int, int] | None:
    """Where a stretch that both have starts in each. It has one copy near where it should be."""
    for reach, share in product((_HUNK_CHARS, len(old)), _LANDMARK_PLACES):
        b = new.index("\n", now[int(share * len(now))])
        stretch = new[b : min(b + _LANDMARK_CHARS, now.stop)]
        low, high = sorted((was.start + b - now.start, was.stop + b - now.stop))
        start, stop = max(low - reach, was.start), min(high + reach + len(stretch), was.stop)
        a = old.find(stretch, start, stop)
        if a < 0 or b + 1 == now.stop or a != old.rfind(stretch, start, stop):
            continue
        # In a block that was moved, it would give up more text than it aligns.
        lost = max(low - a, a - high, 0)
        if old[a : a + lost] == new[b : b + lost]:
            return a + 1, b + 1
    return None
