"""Which of the commits that HEAD reaches best match some words."""

from collections.abc import Mapping
from heapq import nlargest
from itertools import compress, pairwise
from math import log
from typing import NamedTuple

from waypost.history.index.tables import CommitIndex, term
from waypost.history.index.terms import path_name, phrase_name
from waypost.text.words import words
from waypost.values.history import Question

# Chosen on the cases of `benchmarks/precedents.py`. More recency buries old decisions.
_RECENCY, _HALF_LIFE_SECONDS = 0.45, 365 * 86_400
_PHRASE = 0.2
_AT_A_PLACE = 1.3
# A commit this far behind the best is noise.
_LEAST_SHARE = 0.3
# A clear match has this share of the question's words, by rarity, and those are too rare for more
# than this many commits to have them all by chance. Of another project's tasks, 7% get one.
_CLEAR_SHARE, _CHANCE_MATCHES = 0.55, 10


class Match(NamedTuple):
    commit: str
    words: dict[str, float]  # those that it has, and how rare each is


def best_matches(index: CommitIndex, marks: bytes, question: Question) -> list[Match]:
    """BM25, with a lift for phrases, for recent commits, and for those at the question's paths."""

    def having(name: str) -> dict[int, int]:
        return dict(index.postings(term(name), marks))

    commits, postings = marks.count(1), {word: having(word) for word in question.words}
    rarity = {word: _rarity(found, commits) for word, found in postings.items()}
    scores: dict[int, float] = {}
    for word, found in postings.items():
        unit = rarity[word] / 255
        for number, weight in found.items():
            scores[number] = scores.get(number, 0) + unit * weight
    if not scores:
        return []
    for pair in sorted(set(pairwise(words(question.text)))):
        if lift := _PHRASE * min(rarity.get(word, 0) for word in pair):
            for number in having(phrase_name(pair)).keys() & scores.keys():
                scores[number] += lift
    times, least = index.times(), _LEAST_SHARE * max(scores.values())
    newest = max(compress(times, marks))
    there = {number for path in question.paths for number in having(path_name(path))}
    lifted = {
        number: score
        * (1 + _RECENCY * 0.5 ** ((newest - times[number]) / _HALF_LIFE_SECONDS))
        * (_AT_A_PLACE if number in there else 1)
        for number, score in scores.items()
        if score >= least
    }
    clear = max(_CLEAR_SHARE * sum(rarity.values()), log(commits / _CHANCE_MATCHES))
    matches = []
    for number in nlargest(question.most, lifted, key=lifted.__getitem__):
        weights = {word: found[number] for word, found in postings.items() if number in found}
        held = sum(rarity[word] * (1 if weight % 2 else 0.5) for word, weight in weights.items())
        if held >= clear or not question.only_clear:
            matches.append(Match(index.id(number), {word: rarity[word] for word in weights}))
    return matches


def _rarity(postings: Mapping[int, int], commits: int) -> float:
    """Messages and paths decide it. Nearly every word is on some changed line."""
    having = max(sum(weight % 2 for weight in postings.values()), 1)
    return log(1 + (commits - having + 0.5) / (having + 0.5))
