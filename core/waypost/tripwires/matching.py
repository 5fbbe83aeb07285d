"""Whether a file brings back one part of a fingerprint, and on which lines."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from waypost.text.allow import is_allowed
from waypost.text.source import SourceText
from waypost.tripwires.fingerprint import Part
from waypost.tripwires.grams import Grams, LineGrams
from waypost.tripwires.screen import all_grams, changed_spans

# Lines of code without a gram of the attempt that still belong to one passage.
_GAP = 6
# The sample of a long attempt is thin. One gap in 20 is over this many times the usual one.
_THIN_GAPS = 3
# A large file has any short idiom somewhere, so grams that stand alone count for nothing.
_PASSAGE_GRAMS = 3


class Passage(NamedTuple):
    """Lines `start` to `end`, counted from 1, and the attempt's grams in them."""

    start: int
    end: int
    grams: frozenset[int]


def passages(part: Part, after: SourceText, before: SourceText | None = None) -> list[Passage]:
    """Where the part is back, the fullest passage first. None unless enough of it is new."""
    if not part.applies_to(after.path):
        return []
    wanted = set(part.hashes) - (all_grams(part.grams, before) if before else frozenset())
    by_line = _changed_grams(part.grams, after, before) if len(wanted) >= part.needed else {}
    hits = [at for at, grams in by_line.items() if not wanted.isdisjoint(grams)]
    found = []
    for run in _runs(hits, after, max(_GAP, _THIN_GAPS * part.lines // len(part.hashes))):
        grams = frozenset(gram for at in run for gram in by_line[at] if gram in wanted)
        if part.only_in or len(grams) >= _PASSAGE_GRAMS:
            start = _first_line(part.grams, after, run[0], by_line[run[0]], grams)
            found.append(Passage(start + 1, run[-1] + 1, grams))
    if len(_grams_in(found)) < part.needed:
        return []
    return sorted(found, key=lambda passage: (-len(passage.grams), passage.start))


def holds(part: Part, text: SourceText) -> bool:
    """For a file that is read once: counting its grams is quicker than placing them."""
    has_enough = len(part.grams.of(text.tokens).intersection(part.hashes)) >= part.needed
    return has_enough and bool(passages(part, text))


def unallowed(found: list[Passage], text: SourceText, id: str) -> list[Passage]:
    """One allow comment covers all the passages of one copy of the attempt, but no second copy."""
    if id not in text.text:
        return found
    allowed = [p for p in found if is_allowed(text, id, p.start, p.end, exact=False)]
    covered = _grams_in(allowed)
    return [p for p in found if p not in allowed and 2 * len(p.grams & covered) >= len(covered)]


def _grams_in(found: Iterable[Passage]) -> set[int]:
    return set().union(*(passage.grams for passage in found))


@lru_cache(maxsize=2)
def _changed_grams(
    kind: Grams, after: SourceText, before: SourceText | None
) -> dict[int, LineGrams]:
    found: dict[int, LineGrams] = {}
    for start, end in changed_spans(after, before):
        found.update(enumerate(kind.by_line(after.tokens[start:end]), start))
    return found


def _runs(hits: Sequence[int], text: SourceText, gap: int) -> list[list[int]]:
    runs: list[list[int]] = []
    for at in hits:
        if runs and sum(map(bool, text.tokens[runs[-1][-1] + 1 : at])) <= gap:
            runs[-1].append(at)
        else:
            runs.append([at])
    return runs


def _first_line(
    kind: Grams, text: SourceText, at: int, ending: LineGrams, wanted: frozenset[int]
) -> int:
    """Where the first wanted gram of those `ending` on a line begins."""
    later = len(ending) - next(number for number, gram in enumerate(ending) if gram in wanted)
    words = later + kind.size - 1 - len(kind.words(text.tokens[at]))
    while words > 0 and at:
        at -= 1
        words -= len(kind.words(text.tokens[at]))
    return at
