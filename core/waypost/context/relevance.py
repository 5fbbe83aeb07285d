"""How much a text's words show that it bears on a query. Saying nothing is often right.

Each shared word gives evidence: more if it is rare, frequent in the text, at its head, or in one of
its `when` phrases. Words that stand together in the title or in one phrase give more again. The sum
is damped by all that the query says, since a long prompt shares a few words with anything.
The constants were chosen together, on the cases of benchmarks/prompts.py.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import log, sqrt
from typing import NamedTuple

from waypost.context.filler import content_words
from waypost.context.terms import FULL_WEIGHT, word_weights
from waypost.text.words import is_fragment, words

# What may be said unasked. At 0.40 five more direct prompts in a hundred get nothing.
_CLEAR = 0.368
# Someone who asks is answered at this share of that, or by a text with most of the query's words.
_ANSWERS, _MOST_WORDS = 0.95, 0.6
# Beside an answer goes what has this much evidence, from two words or from its head.
_LIKELY = 0.16

# Beside a word's weight in the index, which is below 1. A title is part of the opening, and a
# phrase counts as the opening does.
_IN_OPENING, _IN_TITLE = 0.25, 0.2
_OPENING_WORDS, _OPENING_CHARS = 60, 1_000
# For each further word that the title, or one phrase, shares with the query.
_TOGETHER = 0.4
# The index favours short texts, but a card of one line is not about each of its words. Its weights
# count for this much, and in full once it has a whole opening.
_SHORTEST_TEXT = 0.8
# A long text's words weigh little, so its best paragraph is also weighed as a text by itself, if it
# has this many of the query's.
_PARAGRAPH_WORDS = 3
# One shared word is often chance.
_LONE_WORD = 0.7
# Evidence grows slowly with the share of the query that a text has, and is unchanged at this one.
_USUAL_SHARE, _SHARE_POWER = 0.4, 0.2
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
    is_answer: bool = False  # enough for someone who asks
    is_likely: bool = False  # enough to go with an answer, or to be named for want of one
    shared: int = 0  # how many content words
    is_named: bool = False  # whether its title or a phrase has one of them


class Topic:
    """A query's content words, weighed against the texts that might answer it."""

    def __init__(self, having: Mapping[str, int], total: int) -> None:
        """`having` has, for each content word, how many of the `total` texts hold it."""
        spread = log(total + _UNSEEN_RECORDS)
        self._bar = _CLEAR * sqrt(spread / log(_USUAL_RECORDS + _UNSEEN_RECORDS))
        self._rarity: dict[str, float] = {}
        self._worth: dict[str, float] = {}
        length = float(_UNSAID_WORDS)
        for word, texts in having.items():
            worth = sqrt(1 - log(texts or 1) / spread)
            if is_fragment(word) or not (texts or word.isascii() or len(word) > 2):
                worth *= _FRAGMENT
            self._rarity[word] = worth
            is_everyday = word in _everyday()
            self._worth[word] = worth * _EVERYDAY_EVIDENCE if is_everyday else worth
            length += worth * _EVERYDAY_LENGTH if is_everyday else worth
        self._damping = sqrt(length)

    @property
    def is_routine(self) -> bool:
        """Whether it has only words of any day's work."""
        return _everyday().issuperset(self._worth)

    def shared(self, weights: Mapping[str, int]) -> list[str]:
        return [word for word in self._worth if word in weights]

    def may_fill_a_paragraph(self, weights: Mapping[str, int]) -> bool:
        return len(self.shared(weights)) >= _PARAGRAPH_WORDS

    def match(
        self, weights: Mapping[str, int], title: str, body: str, phrases: Sequence[str] = ()
    ) -> Match:
        """`weights` are those of the text's words, as the index has them."""
        if not (shared := self.shared(weights)):
            return Match()
        heads = [set(words(head)) for head in (title, *phrases)]
        headed = set().union(*heads)
        opening = words(body[:_OPENING_CHARS])[:_OPENING_WORDS]
        bonus = dict.fromkeys((*opening, *headed), _IN_OPENING)
        bonus |= dict.fromkeys(heads[0], _IN_OPENING + _IN_TITLE)
        unit = _unit(len(opening))
        values = {word: weights[word] * unit + bonus.get(word, 0) for word in shared}
        evidence = self._evidence(values, max(map(self._further_words, heads)))
        has_most = self._share(shared) >= _MOST_WORDS
        close = shared
        if len(body) > _OPENING_CHARS and (has_most or len(shared) >= _PARAGRAPH_WORDS):
            paragraph = self._best_paragraph(shared, body)
            close = [word for word in shared if word in paragraph or word in bonus]
            if len(paragraph) >= _PARAGRAPH_WORDS:
                evidence = max(evidence, self._evidence(paragraph))
        is_named = not headed.isdisjoint(shared)
        is_answer = evidence >= _ANSWERS * self._bar or self._is_looked_up(close, headed)
        has_support = evidence >= _LIKELY and (len(shared) > 1 or is_named)
        is_likely = is_answer or has_support or has_most
        return Match(evidence, evidence >= self._bar, is_answer, is_likely, len(shared), is_named)

    def _evidence(self, values: Mapping[str, float], further_words: float = 0) -> float:
        best = sorted(self._worth[word] * value for word, value in values.items())[-_BEST_WORDS:]
        total = sum(best) * (_LONE_WORD if len(best) == 1 else 1) + _TOGETHER * further_words
        return float(total * (self._share(values) / _USUAL_SHARE) ** _SHARE_POWER / self._damping)

    def _share(self, shared: Iterable[str]) -> float:
        return sum(self._worth[word] for word in shared) / sum(self._worth.values())

    def _is_looked_up(self, close: Sequence[str], headed: set[str]) -> bool:
        """Whether the query is little but terms that the text has close together, or in a head."""
        terms = [word for word in close if word not in _everyday()]
        if len(terms) > 1:
            return self._share(terms) >= _MOST_WORDS
        return len(self._worth) <= 2 and not headed.isdisjoint(terms)

    def _best_paragraph(self, shared: Sequence[str], body: str) -> dict[str, float]:
        """The value there of each shared word that it has.

        Stemming a long text takes milliseconds, so the starts of the stems choose it.
        """
        starts = [(word[: max(len(word) - 1, 3)], self._worth[word]) for word in shared]

        def promise(paragraph: str) -> float:
            text = paragraph[:_OPENING_CHARS].lower()
            return sum(worth for start, worth in starts if start in text)

        paragraph = max(body.split("\n\n"), key=promise)[:_OPENING_CHARS]
        weights = word_weights("", paragraph)
        unit = _unit(len(weights))
        return {word: weights[word] * unit for word in shared if word in weights}

    def _further_words(self, head: set[str]) -> float:
        """Everyday words together are a term, such as "feature flag", so they count in full."""
        return sum(sorted(rarity for word, rarity in self._rarity.items() if word in head)[:-1])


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


def _unit(length: int) -> float:
    """What each point of a word's weight is worth, in a text of this many words."""
    return (_SHORTEST_TEXT + (1 - _SHORTEST_TEXT) * min(length / _OPENING_WORDS, 1)) / FULL_WEIGHT


@cache
def _everyday() -> frozenset[str]:
    return frozenset(words(_EVERYDAY))
