"""Which of a search's hits are worth saying: to someone who asked, and to someone who did not."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from waypost.context.relevance import Match, Topic
from waypost.context.search import Hit
from waypost.context.terms import heading
from waypost.repo.text.words import words

# Unasked, this many records at most, each with this share of the best one's evidence.
_UNASKED_RECORDS, _NEAR_THE_BEST = 3, 0.75
# Weighing a record takes 0.4 ms, and none of the clear ones has ranked lower than this.
_WEIGHED = 20
# Words alone must earn this share of the best hit's score.
_WORTH_SAYING = 0.3
# Records that share one word are given only for want of better, and only this many.
_ONE_WORD_RECORDS = 3


class Chosen(NamedTuple):
    hits: list[Hit]
    matches_task: bool  # false if only their places, or nothing, brought them


def unasked(hits: Sequence[Hit], topic: Topic) -> Chosen:
    """What the prompt names, then the few records that clearly bear on it."""
    matches = ((_match(hit, topic), hit) for hit in hits[:_WEIGHED] if not hit.named)
    clear = [(match.evidence, hit) for match, hit in matches if match.is_clear]
    clear.sort(key=lambda pair: -pair[0])
    best = [hit for evidence, hit in clear if evidence >= _NEAR_THE_BEST * clear[0][0]]
    chosen = [*(hit for hit in hits if hit.named), *best[:_UNASKED_RECORDS]]
    return Chosen(chosen, bool(chosen))


def asked(hits: Sequence[Hit], topic: Topic, query: str) -> Chosen:
    """What the request names or points at, and what probably bears on its words, in order."""
    floor = _WORTH_SAYING * min(max((hit.score for hit in hits), default=0), 1)
    worthy = {number: hit for number, hit in enumerate(hits) if hit.score >= floor}
    if len(words(query)) == 1:
        by_words = {number for number, hit in worthy.items() if topic.shared(hit.weights)}
    else:
        weighed = ((number, _match(hit, topic)) for number, hit in worthy.items())
        likely = {number: match for number, match in weighed if match.is_likely}
        by_words = _without_padding(likely)
    chosen = [hit for n, hit in enumerate(hits) if hit.named or hit.placed or n in by_words]
    return Chosen(chosen, bool(by_words) or any(hit.named for hit in hits))


def _without_padding(likely: Mapping[int, Match]) -> set[int]:
    one_word = [number for number, match in likely.items() if match.shared == 1]
    better = likely.keys() - one_word
    kept = [number for number in one_word if likely[number].is_clear or not better]
    return better.union(kept[:_ONE_WORD_RECORDS])


def _match(hit: Hit, topic: Topic) -> Match:
    record = hit.view.record
    symbols = (placed.symbol or "" for placed in hit.view.placements)
    return topic.match(hit.weights, " ".join((heading(record), *symbols)), record.body)
