"""The index terms through which search finds a record, each with its weight baked in."""

from collections import Counter

from waypost.text.words import characters, words
from waypost.values.record import Entry, Record, Status

WORD = "w:"
FULL_WEIGHT = 255
# Every searchable record has this term. Its weight is the record's date, in steps from 1990.
BORN = "born"
DAYS_PER_AGE = 91
# The records that this branch proposes. They are few, so a search of places looks at each.
PROPOSED = "proposed"

# BM25. The typical length is a constant, and not the store's mean, so that a record's weights
# never depend on which other records were there when it was indexed.
_SATURATION, _LENGTH_PENALTY, _TYPICAL_LENGTH = 1.6, 0.6, 60
_HEADING_COUNTS = 2
# An author chose a phrase's words, so they weigh at least this in a record of any length.
_IN_PHRASE = 102


def is_searchable(entry: Entry) -> bool:
    """A superseded record is found for its successor's sake; an absent one, to say that it is."""
    was_accepted = entry.record.status in (Status.VERIFIED, Status.SUPERSEDED)
    return was_accepted or entry.active or entry.is_proposed


def search_terms(entry: Entry) -> dict[str, int]:
    if not is_searchable(entry):
        return {}
    record = entry.record
    text = " ".join((record.body, *record.errors, *record.patterns))
    names = " ".join(f"{pin.place.path} {pin.place.symbol or ''}" for pin in record.pins)
    weights = word_weights(heading(record), text, names)
    for word in words(" ".join(record.when)):
        weights[word] = max(weights.get(word, 0), _IN_PHRASE)
    terms = {WORD + word: weight for word, weight in weights.items()}
    terms[BORN] = _age(record.created)
    return terms | {PROPOSED: 1} if entry.is_proposed else terms


def word_weights(title: str, text: str, names: str = "") -> dict[str, int]:
    """How much a text is about each of its words. The `names` of its code add no length."""
    counts = Counter(words(title) * _HEADING_COUNTS + words(text) + characters(title + text))
    damping = _SATURATION * (1 - _LENGTH_PENALTY * (1 - counts.total() / _TYPICAL_LENGTH))
    for word in words(names):
        counts.setdefault(word, _HEADING_COUNTS)
    weights = {n: round(FULL_WEIGHT * n / (n + damping)) or 1 for n in set(counts.values())}
    return {word: weights[n] for word, n in counts.items()}


def heading(record: Record) -> str:
    return " ".join((record.title, *record.aliases, *record.tags))


def _age(created: str) -> int:
    quarters = (int(created[:4]) - 1990) * 4 + (int(created[5:7]) - 1) // 3 if created else 1
    return min(max(quarters, 1), 255)
