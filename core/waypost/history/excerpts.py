"""The stretch of a text that bears most on some words. A pure function."""

import re
from collections.abc import Mapping

from waypost.history.messages import BECAUSE, BULLET, SENTENCE_END, shortened
from waypost.text.words import words

PASSAGE_CHARS = 320
# Of two stretches with the same words, the one that gives a cause is better.
_CAUSE_WEIGHT = 0.01
_CAUSE = "\0"


def excerpt(text: str, wanted: Mapping[str, float], most_chars: int = PASSAGE_CHARS) -> str:
    """Whole sentences or bullets, as they follow each other. `wanted` weighs each word."""
    if len(text) <= most_chars:
        return text
    starts = _starts(text)
    ends = [*starts[1:], len(text)]
    weights = {**wanted, _CAUSE: _CAUSE_WEIGHT}
    found = [_found(text[start:end], weights) for start, end in zip(starts, ends, strict=True)]

    def worth(first: int) -> float:
        held, last = set(found[first]), first + 1
        while last < len(starts) and ends[last] - starts[first] <= most_chars:
            held, last = held | found[last], last + 1
        return sum(weights[word] for word in sorted(held))

    first = max((at for at in range(len(starts)) if at == 0 or found[at]), key=worth)
    rest = text[starts[first] :]
    fitting = [end - starts[first] for end in ends[first:] if end - starts[first] <= most_chars]
    return shortened(rest[: fitting[-1]] if fitting else rest, most_chars)


def _starts(text: str) -> list[int]:
    """Where a sentence, a bullet or a paragraph begins, outside blocks of code."""
    breaks = re.finditer(
        rf"(?s:```.*?```)|({SENTENCE_END}\s*+(?![a-z])|\n\n+|\n(?= *{BULLET}))", text
    )
    return [0, *(found.end() for found in breaks if found[1] and found.end() < len(text))]


def _found(sentence: str, weights: Mapping[str, float]) -> set[str]:
    cause = [_CAUSE] if re.search(BECAUSE, sentence) else []
    return {word for word in (*words(sentence), *cause) if word in weights}
