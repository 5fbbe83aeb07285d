"""Which of the commits that HEAD reaches best match some words."""

from collections.abc import Sequence
from heapq import nlargest
from itertools import compress
from math import log
from typing import NamedTuple

from waypost.history.index.tables import CommitIndex, term

# Chosen on the cases of `benchmarks/precedents.py`. More recency buries old decisions.
_RECENCY, _HALF_LIFE_SECONDS = 0.3, 365 * 86_400
_AT_A_PLACE = 1.3
# A commit this far behind the best is noise.
_LEAST_SHARE = 0.3


class Match(NamedTuple):
    commit: str
    words: dict[str, float]  # those that it has, and how rare each is
    strength: float  # from 0 to 1: how much of the question it is about


def best_matches(
    index: CommitIndex, marks: bytes, words: Sequence[str], places: Sequence[str], most: int
) -> list[Match]:
    """BM25, with a lift for recent commits and for those with one of the terms in `places`."""
    commits = marks.count(1)
    postings = {word: dict(index.postings(term(word), marks)) for word in words}
    rarity = {word: _rarity(len(found), commits) for word, found in postings.items()}
    scores: dict[int, float] = {}
    for word, found in postings.items():
        unit = rarity[word] / 255
        for number, weight in found.items():
            scores[number] = scores.get(number, 0) + unit * weight
    if not scores:
        return []
    times = index.times()
    newest = max(compress(times, marks))
    there = {number for place in places for number, _ in index.postings(term(place), marks)}
    least = _LEAST_SHARE * max(scores.values())
    lifted = {
        number: score
        * (1 + _RECENCY * 0.5 ** ((newest - times[number]) / _HALF_LIFE_SECONDS))
        * (_AT_A_PLACE if number in there else 1)
        for number, score in scores.items()
        if score >= least
    }
    return [
        Match(
            index.id(number),
            {word: rarity[word] for word, found in postings.items() if number in found},
            scores[number] / sum(rarity.values()),
        )
        for number in nlargest(most, lifted, key=lifted.__getitem__)
    ]


def _rarity(having: int, commits: int) -> float:
    having = max(having, 1)
    return log(1 + (commits - having + 0.5) / (having + 0.5))
