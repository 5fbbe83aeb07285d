"""Ranking, as pure functions of posting lists. Three signals: words, paths and recency."""

import heapq
from collections.abc import Iterable, Mapping
from math import log
from operator import itemgetter
from typing import NamedTuple

from waypost.context.terms import DAYS_PER_AGE, FULL_WEIGHT
from waypost.store.index import Postings

Scores = dict[int, float]

# Beside text's 1. Recall is flat for paths from 0.5 to 0.85, and for recency up to 0.2.
_PATHS, _RECENCY = 0.6, 0.1
_HALF_LIFE_DAYS = 365

# Past this many postings, the commonest words only add to the scores of the best so far.
_SCANNED_POSTINGS = 6_000
_FINALISTS = 150


class Clue(NamedTuple):
    """The records that share one word or path with the query, and what sharing it is worth."""

    postings: Postings
    worth: float


def rarity(having: int, total: int) -> float:
    """BM25's inverse document frequency, which is positive even in a store of one record."""
    return log(1 + (max(total - having, 0) + 0.5) / (having + 0.5))


def rank(words: Iterable[Clue], paths: Iterable[Clue], dates: Postings, limit: int) -> Scores:
    """The best records, each with its score. The best possible text match scores 1."""
    words, paths = _rarest_first(words), _rarest_first(paths)
    by_path, _ = _summed(paths, None)
    if len(words) == 1 and not paths:
        words = [_heaviest(words[0], 2 * limit)]
    by_text, unscanned = _summed(words, _SCANNED_POSTINGS)
    scores = _blended(by_text, by_path, max(limit, _FINALISTS) if unscanned else 2 * limit)
    if unscanned:
        by_text = {key: by_text.get(key, 0) + _worth(key, unscanned) for key in scores}
        scores = _blended(by_text, {key: by_path.get(key, 0) for key in scores}, 2 * limit)
    born = {key: dates.weight(key) for key in scores}
    newest = max(born.values(), default=0)
    return {
        key: score + _RECENCY * 0.5 ** ((newest - born[key]) * DAYS_PER_AGE / _HALF_LIFE_DAYS)
        for key, score in scores.items()
        if born[key]
    }


def best(scores: Mapping[int, float], limit: int) -> list[tuple[int, float]]:
    return heapq.nlargest(limit, scores.items(), key=itemgetter(1))


def _rarest_first(clues: Iterable[Clue]) -> list[Clue]:
    return sorted(clues, key=lambda clue: len(clue.postings.keys))


def _heaviest(clue: Clue, limit: int) -> Clue:
    """Alone, a word needs no sums: its best records are found at the speed of `bytes.find`."""
    (keys, weights), found = clue.postings, list[int]()
    for weight in range(FULL_WEIGHT, 0, -1):
        at = weights.find(weight)
        while at >= 0 and len(found) < limit:
            found.append(at)
            at = weights.find(weight, at + 1)
        if len(found) == limit:
            break
    kept = Postings([keys[at] for at in found], bytes(weights[at] for at in found))
    return Clue(kept, clue.worth)


def _summed(clues: list[Clue], budget: int | None) -> tuple[Scores, list[Clue]]:
    scores: Scores = {}
    scanned = 0
    for number, ((keys, weights), worth) in enumerate(clues):
        scanned += len(keys)
        if budget is not None and number and scanned > budget:
            return scores, clues[number:]
        known, unit = scores.get, worth / FULL_WEIGHT
        for key, weight in zip(keys, weights, strict=True):
            scores[key] = known(key, 0) + weight * unit
    return scores, []


def _worth(key: int, clues: list[Clue]) -> float:
    return sum(postings.weight(key) * worth for postings, worth in clues) / FULL_WEIGHT


def _blended(by_text: Scores, by_path: Scores, limit: int) -> Scores:
    text_unit = 1 / (max(by_text.values(), default=0) or 1)
    if not by_path:
        return {key: score * text_unit for key, score in best(by_text, limit)}
    path_unit = _PATHS / (max(by_path.values()) or 1)
    scores = {key: score * text_unit for key, score in best(by_text, limit)}
    for key, score in by_path.items():
        scores[key] = by_text.get(key, 0) * text_unit + score * path_unit
    return dict(best(scores, limit))
