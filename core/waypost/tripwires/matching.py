"""Whether a file brings back one part of a fingerprint, and on which lines."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from waypost.repo.text import SourceText
from waypost.tripwires.allow import is_allowed
from waypost.tripwires.fingerprint import Part, home_of
from waypost.tripwires.grams import Grams

ANYWHERE_SHARE = 0.5
SMALL_SLACK = 3
HOME_SHARE = 0.8
# Lines of code without a gram of the attempt that still belong to one passage.
_GAP = 6
PASSAGE_GRAMS = 3


class Passage(NamedTuple):
    """Lines `start` to `end`, counted from 1, and the attempt's grams in them."""

    start: int
    end: int
    grams: frozenset[int]


def needed(part: Part) -> float:
    """How many of its grams must be back."""
    size = len(part.hashes)
    return HOME_SHARE * size if part.home else min(size, ANYWHERE_SHARE * size + SMALL_SLACK)


def applies(part: Part, path: str) -> bool:
    return part.home in ("", home_of(path))


def passages(part: Part, after: SourceText, before: SourceText | None = None) -> list[Passage]:
    """Where the part is back, the fullest passage first. None unless enough of it is new."""
    wanted = set(part.hashes) - (_all_grams(part.grams, before) if before else frozenset())
    if len(wanted) < needed(part) or not applies(part, after.path):
        return []
    by_line = part.grams.by_line(after.tokens)
    hits = [at for at, grams in enumerate(by_line) if not wanted.isdisjoint(grams)]
    found = []
    for run in _runs(hits, after):
        grams = frozenset(gram for at in run for gram in by_line[at] if gram in wanted)
        first = by_line[run[0]]
        later = len(first) - next(at for at, gram in enumerate(first) if gram in wanted)
        found.append(Passage(_first_line(part.grams, after, run[0], later) + 1, run[-1] + 1, grams))
    # A large file has any short idiom somewhere.
    found = [p for p in found if part.home or len(p.grams) >= PASSAGE_GRAMS]
    if len(grams_in(found)) < needed(part):
        return []
    return sorted(found, key=lambda passage: (-len(passage.grams), passage.start))


def unallowed(found: list[Passage], text: SourceText, id: str) -> list[Passage]:
    """One allow comment covers all the passages of one copy of the attempt, but no second copy."""
    allowed = [p for p in found if is_allowed(text, id, p.start, p.end, exact=False)]
    covered = grams_in(allowed)
    return [p for p in found if p not in allowed and 2 * len(p.grams & covered) >= len(covered)]


def grams_in(found: Iterable[Passage]) -> set[int]:
    return set().union(*(passage.grams for passage in found))


@lru_cache(maxsize=8)
def _all_grams(kind: Grams, text: SourceText) -> frozenset[int]:
    """An editor compares each keystroke with the same baseline."""
    return frozenset(kind.of(text.tokens))


def _runs(hits: Sequence[int], text: SourceText) -> list[list[int]]:
    runs: list[list[int]] = []
    for at in hits:
        if runs and sum(map(bool, text.tokens[runs[-1][-1] + 1 : at])) <= _GAP:
            runs[-1].append(at)
        else:
            runs.append([at])
    return runs


def _first_line(kind: Grams, text: SourceText, at: int, grams: int) -> int:
    """The line on which the last so many grams of a line begin."""
    words = grams + kind.size - 1 - len(kind.words(text.tokens[at]))
    while words > 0 and at:
        at -= 1
        words -= len(kind.words(text.tokens[at]))
    return at
