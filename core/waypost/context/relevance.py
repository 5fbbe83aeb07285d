"""How much a text's words show that it bears on a query. Saying nothing is often right.

Each shared word gives evidence: more if it is rare, frequent in the text, or at its head. The sum
is damped by all that the query says, since a long prompt shares a few words with anything.
The constants were chosen together, on the cases of benchmarks/prompts.py.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from math import log, sqrt
from typing import NamedTuple

from waypost.context.filler import content_words
from waypost.context.terms import FULL_WEIGHT, word_weights
from waypost.text.words import is_fragment, words

# What may be said unasked. At 0.41 five more direct prompts in a hundred get nothing.
_CLEAR = 0.38
# Someone who asks also gets what has this much evidence from two words or from its title, and what
# has most of the query's words.
_LIKELY, _MOST_WORDS = 0.18, 0.6

# Beside a word's weight in the index, which is below 1. A title is part of the opening.
_IN_OPENING, _IN_TITLE = 0.25, 0.2
_OPENING_WORDS, _OPENING_CHARS = 60, 1_000
# Only the best words count, or a pasted log would match every long record.
_BEST_WORDS = 10
# A query counts as this much longer, so that one of two words is not half of the matter.
_UNSAID_WORDS = 4
# Three records that all say "cache" do not make it a common word.
_UNSEEN_RECORDS = 20
# The more records, the better the best match by chance. The bar rises from a store of this size.
_USUAL_RECORDS = 30
# An overlapping piece of a Thai or Japanese word, or a pair that straddles two Chinese words.
_FRAGMENT = 0.5

# Words of any day's work on any project. They are weak evidence, and a sign of a routine task.
_EVERYDAY = """action allow argument avoid branch bug build bump call case changelog check ci clean
cleanup comment commit config correct create default delete dependency disable doc docstring
document duplicate empty enable error example explain fail failure feature field flag flaky folder
format function git github handle helper ignore implement import improve instead issue key link
lint linter log merge message method missing module move name note only open option page pass
path pr pull push readme rebase refactor release remove rename replace repo request return revert
review run script set simplify skip spelling squash start string support test text type typo unit
unused user value variable version warning without wrong"""
_EVERYDAY_EVIDENCE, _EVERYDAY_LENGTH = 0.5, 3


class Match(NamedTuple):
    """How one text answers a query."""

    evidence: float = 0.0
    is_clear: bool = False  # enough to speak unasked
    is_likely: bool = False  # enough for someone who asks
    shared: int = 0  # how many content words


class Topic:
    """A query's content words, weighed against the texts that might answer it."""

    def __init__(self, having: Mapping[str, int], total: int) -> None:
        """`having` has, for each content word, how many of the `total` texts hold it."""
        spread = log(total + _UNSEEN_RECORDS)
        self._bar = _CLEAR * sqrt(spread / log(_USUAL_RECORDS + _UNSEEN_RECORDS))
        self._worth: dict[str, float] = {}
        length = float(_UNSAID_WORDS)
        for word, texts in having.items():
            worth = sqrt(1 - log(texts or 1) / spread)
            if is_fragment(word) or not (texts or word.isascii() or len(word) > 2):
                worth *= _FRAGMENT
            is_everyday = word in _everyday()
            self._worth[word] = worth * _EVERYDAY_EVIDENCE if is_everyday else worth
            length += worth * _EVERYDAY_LENGTH if is_everyday else worth
        self._damping = sqrt(length)

    def shared(self, weights: Mapping[str, int]) -> list[str]:
        return [word for word in self._worth if word in weights]

    def match(self, weights: Mapping[str, int], title: str, body: str) -> Match:
        """`weights` are those of the text's words, as the index has them."""
        if not (shared := self.shared(weights)):
            return Match()
        bonus = dict.fromkeys(words(body[:_OPENING_CHARS])[:_OPENING_WORDS], _IN_OPENING)
        bonus |= dict.fromkeys(headed := words(title), _IN_OPENING + _IN_TITLE)
        each = (self._worth[w] * (weights[w] / FULL_WEIGHT + bonus.get(w, 0)) for w in shared)
        evidence = sum(sorted(each)[-_BEST_WORDS:]) / self._damping
        share = sum(self._worth[word] for word in shared) / sum(self._worth.values())
        is_clear = evidence >= self._bar
        has_support = evidence >= _LIKELY and (len(shared) > 1 or shared[0] in headed)
        is_likely = is_clear or has_support or share >= _MOST_WORDS
        return Match(evidence, is_clear, is_likely, len(shared))


def matches(query: str, texts: Sequence[tuple[str, str]]) -> list[Match]:
    """How each of a few texts that are not in the index, as title and body, answers a query."""
    weights = [word_weights(title, body) for title, body in texts]
    having = (
        {word: sum(word in held for held in weights) for word in content_words(query)}
        if texts
        else {}
    )
    topic = Topic(having, len(texts))
    return [topic.match(held, *text) for held, text in zip(weights, texts, strict=True)]


@cache
def _everyday() -> frozenset[str]:
    return frozenset(words(_EVERYDAY))
