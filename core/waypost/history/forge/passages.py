"""Which of a pull request's threads and comments bear on some lines. A pure function."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from math import log
from typing import NamedTuple

from waypost.history.excerpts import excerpt
from waypost.history.forge.github import Comment
from waypost.history.subject import Subject
from waypost.text.words import words
from waypost.values.history import Passage

# Of shorter threads 31% were useful, and of these 60%. The useful ones had up to 1,560 characters.
_LEAST_PROSE, _PASSAGE_CHARS = 250, 1_600
# A thread on one of the very lines beats any other. Another needs about two of their rare words.
_ON_THE_LINES, _IN_THE_FILE, _LEAST_SCORE = 100, 1.3, 1.5
_QUOTES = r"(?ms)<!--.*?-->|^>[^\n]*\n?"


class Scored(NamedTuple):
    score: float
    passage: Passage

    @property
    def is_on_the_lines(self) -> bool:
        return self.score >= _ON_THE_LINES


def passages_on(subject: Subject, comments: Iterable[Comment]) -> Iterator[Scored]:
    threads: dict[tuple[int, str], list[Comment]] = {}
    for comment in comments:
        threads.setdefault((comment.thread, comment.path), []).append(comment)
    for thread in threads.values():
        prose = "\n".join(map(_prose, thread))
        if (
            len(prose) >= _LEAST_PROSE
            and (score := _score(subject, thread[0], prose)) >= _LEAST_SCORE
        ):
            text = excerpt(_conversation(thread), subject.words, _PASSAGE_CHARS)
            yield Scored(score, Passage(thread[0].url, thread[0].author, text))


def _score(subject: Subject, first: Comment, prose: str) -> float:
    """Rare words shared with the lines, damped by length. The file may have moved since."""
    shared = sum(subject.words.get(word, 0) for word in sorted(set(words(prose))))
    score = shared / (1 + 0.25 * log(len(prose) / _LEAST_PROSE))
    if posixpath.basename(first.path) != posixpath.basename(subject.path):
        return score
    return score * _IN_THE_FILE + (
        _ON_THE_LINES if subject.has_line(first.line, first.above) else 0
    )


def _prose(comment: Comment) -> str:
    return re.sub(rf"{_QUOTES}|```.*?```", "", comment.text).strip()


def _conversation(thread: list[Comment]) -> str:
    first, *replies = (re.sub(_QUOTES, "", comment.text).strip() for comment in thread)
    said = (
        f"{comment.author}:{chr(10) if text.startswith('```') else ' '}{text}"
        for comment, text in zip(thread[1:], replies, strict=True)
        if text
    )
    return re.sub(r"\n\s*\n", "\n\n", "\n\n".join([first, *said])).strip()
