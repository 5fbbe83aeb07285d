"""The index terms through which a dead end's tripwires, and any record's errors, are found."""

import re

from waypost.tripwires.fingerprint import Part, decode
from waypost.tripwires.grams import KEYWORDS, SHAPE
from waypost.values.record import Entry, Kind, Record

GRAM, PATTERN, ERROR = "tg:", "tp:", "te:"
# With these, a kind of lookup that can find nothing is never made.
ANY_SHAPE, ANY_EXACT, ANY_PATTERN = "ts", "tx", "tp"

KEYS_PER_PART = 16
# With 60% of a part back, fewer than 4 of its 16 keys are among them once in 1,000 times.
_FEWEST_VOTES = 4
_KEY_WORDS = 4


def tripwire_terms(entry: Entry) -> dict[str, int]:
    if not entry.active:
        return {}
    record = entry.record
    return _error_terms(record) | (_code_terms(record) if record.kind == Kind.DEADEND else {})


def _error_terms(record: Record) -> dict[str, int]:
    if not record.errors:
        return {}
    from waypost.tripwires.failures import signature

    return {ERROR + max(words, key=len): 1 for words in map(signature, record.errors) if words}


def _code_terms(record: Record) -> dict[str, int]:
    """A gram's weight is how many of the dead end's keys an edit must have to be looked at."""
    terms: dict[str, int] = {}
    parts = decode(record.fingerprint)
    votes = min(map(_votes_needed, parts), default=0)
    for part in parts:
        terms[ANY_SHAPE if part.grams is SHAPE else ANY_EXACT] = 1
        terms |= dict.fromkeys(map(gram_term, part.hashes[:KEYS_PER_PART]), votes)
    for pattern in record.patterns:
        words = pattern_words(pattern)
        words = [word for word in words if word not in KEYWORDS] or words
        terms |= dict.fromkeys((ANY_PATTERN, *(PATTERN + w for w in words[:_KEY_WORDS])), 1)
    return terms


def _votes_needed(part: Part) -> int:
    unindexed = max(len(part.hashes) - KEYS_PER_PART, 0)
    return min(max(int(part.needed) - unindexed - 1, _FEWEST_VOTES), len(part.hashes))


def gram_term(gram: int) -> str:
    return f"{GRAM}{gram:x}"


def pattern_words(pattern: str) -> list[str]:
    """What any code that matches must hold, the longest first."""
    words = dict.fromkeys(re.findall(r"(?<![\w$])\w+", pattern))
    return sorted(words, key=len, reverse=True)


def token_words(token: str) -> list[str]:
    return re.findall(r"\w+", token) if token[0] == '"' else [token]


def could_match(pattern: str, text: str) -> bool:
    return all(word in text for word in pattern_words(pattern))
