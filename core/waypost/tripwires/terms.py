"""The index terms through which a dead end's tripwires are found."""

import re

from waypost.records.record import Entry
from waypost.tripwires.fingerprint import decode
from waypost.tripwires.grams import KEYWORDS

GRAM, PATTERN, ERROR = "tg:", "tp:", "te:"
# Followed by a part's home. With these, a kind of lookup that can find nothing is never made.
HOME, ANY_PATTERN = "th:", "tp"

# With half of a part back, fewer than 2 of 16 sampled grams are among them once in 4,000 times.
KEYS_PER_PART = 16
KEYS_NEEDED = 2
_KEY_WORDS = 4


def tripwire_terms(entry: Entry) -> dict[str, int]:
    record = entry.record
    if record.kind != "deadend" or not entry.active:
        return {}
    terms = []
    for part in decode(record.fingerprint):
        terms += [HOME + part.home, *map(gram_term, part.hashes[:KEYS_PER_PART])]
    for pattern in record.patterns:
        words = pattern_words(pattern)
        words = [word for word in words if word not in KEYWORDS] or words
        terms += [ANY_PATTERN, *(PATTERN + word for word in words[:_KEY_WORDS])]
    if record.errors:
        from waypost.tripwires.failures import signature

        terms += [ERROR + max(words, key=len) for words in map(signature, record.errors) if words]
    return dict.fromkeys(terms, 1)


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
