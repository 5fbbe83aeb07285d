"""A text that is being typed in reads as it would from nothing."""

import random

from waypost.text.source import SourceText
from waypost.text.typed import TypedText

LINES = [
    "x = 1",
    "",
    '"""',
    "y = (",
    ")",
    "# note",
    '"doc"',
    "z ='''",
]


def test_reused_tokens_are_those_of_a_fresh_reading(rounds):
    rng, lines, last = random.Random(7), ["x = 1"], None
    for _ in range(rounds(2000)):
        at = rng.randint(0, len(lines))
        lines[at : at + rng.randint(0, 2 + len(lines) // 30)] = rng.choices(
            LINES, k=rng.randint(0, 3)
        )
        lines = lines or [""]
        last, fresh = TypedText("a.py", lines, last), SourceText("a.py", "\n".join(lines))
        assert last.lines == fresh.lines
        if rng.random() < 0.7:  # most keystrokes need no tokens
            assert last.tokens == fresh.tokens
