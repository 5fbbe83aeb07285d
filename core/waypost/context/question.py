"""A query or a task, as the history is asked it."""

import re
from collections.abc import Iterable

from waypost.context.filler import content_words
from waypost.values.history import Question
from waypost.values.pin import Place

# How people ask about the past: "has anyone ever tried", "did we attempt this before".
_ASKING = (
    r"(?i)\b(?:(?:any|some|no)(?:one|body)|ever|already|previously|in the past"
    r"|tried|attempted|considered|happened)\b"
)
# A pasted log has many more, and each costs a read of the index.
_MOST_WORDS = 40


def question_of(text: str, at: Iterable[Place], most: int) -> Question:
    words = content_words(re.sub(_ASKING, " ", text)) or content_words(text)
    return Question(text, words[:_MOST_WORDS], [place.path for place in at], most)
