"""Which way a text runs."""

import re

RIGHT_TO_LEFT = re.compile(r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def is_right_to_left(text: str) -> bool:
    """By its first word, or most of them: an Arabic sentence may well start with `Kafka`."""
    if not RIGHT_TO_LEFT.search(text):
        return False
    words = [bool(RIGHT_TO_LEFT.match(word)) for word in re.findall(r"[^\W\d_]+", text)]
    return any(words[:1]) or 2 * sum(words) >= len(words) > 0
