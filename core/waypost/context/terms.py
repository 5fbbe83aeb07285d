"""The index terms through which search finds a record, each with its weight baked in."""

from collections import Counter

from waypost.context.words import characters, words
from waypost.records import stored
from waypost.records.record import Entry

WORD = "w:"
SEARCHABLE = "searchable"
FULL_WEIGHT = 255

# BM25. The typical length is a constant, and not the store's mean, so that a record's weights
# never depend on which other records were there when it was indexed.
_SATURATION, _LENGTH_PENALTY, _TYPICAL_LENGTH = 1.2, 0.5, 60
_TITLE_COUNTS = 2


def search_terms(entry: Entry) -> dict[str, int]:
    """A superseded record is found for its successor's sake; an absent one, to say that it is."""
    record = entry.record
    if record.status not in ("verified", "superseded"):
        return {}
    heading = " ".join((record.title, *record.aliases, *record.tags))
    text = " ".join((record.body, *record.errors, *record.patterns))
    counts = Counter(words(heading) * _TITLE_COUNTS + words(text) + characters(heading + text))
    damping = _SATURATION * (1 - _LENGTH_PENALTY * (1 - counts.total() / _TYPICAL_LENGTH))
    for pin in record.pins:
        counts.update(
            w for w in words(f"{pin.place.path} {pin.place.symbol or ''}") if w not in counts
        )
    terms = {WORD + word: round(FULL_WEIGHT * n / (n + damping)) or 1 for word, n in counts.items()}
    paths = {pin.place.path for pin in record.pins}
    terms |= {stored.PATH + path: round(FULL_WEIGHT / len(paths) ** 0.2) for path in paths}
    return terms | {SEARCHABLE: 1}
