"""Which commits best explain some lines: a weighted sum of evidence, and a pure function.

The weights are a conditional logit's, fitted on the cases of `benchmarks/origins.py`, and rounded.
Those cases cannot tell how well a message reads, so `latest` and `stated` were then raised as far
as the score allowed. They would also traced down fixes, which are often the best answer of all.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import log, log1p, sqrt
from typing import NamedTuple

from waypost.history.comparison import TracedText
from waypost.history.followed import Act, Cause, FollowedLine, Touch
from waypost.history.messages import BECAUSE, explanation_of
from waypost.text.words import words

_CHORE = re.compile(
    r"(?i)\b(?:renam\w+|refactor\w*|clean\s?-?ups?|cleaned|tidy\w*|(?:re)?format\w*|style|lint\w*"
    r"|typos?|spelling|whitespace|indent\w*|cosmetic\w*|move[sd]?|comments?|warnings?|chore|unused"
    r"|simplif\w+|typing|annotations|mypy|pyright|pre-commit|bump|dependencies)\b"
)
# In a large commit, these too mean the same edit everywhere.
_SWEEP = r"(?i)\b(?:replac\w+|convert\w*|in favou?r of|tree-?wide|codemod|everywhere)\b"
# Where one function ends or the next begins, in most languages.
_BORDER = re.compile(r"\}|\s{0,4}(?:def|class) ")
# A commit is marked down past the first number of files. Past the second, it is a mass change.
_MANY_FILES, MASS_FILES = 12, 25
_CLOSE_LINES = 5
# In a place with more lines, such as a file, what set it up matters as much as what came last.
_LONG_PLACE_LINES, _LONG_PLACE_AGEING = 60, 0.3
_YEAR_SECONDS = 365 * 86_400


class Signals(NamedTuple):
    latest: float  # the share of the lines that it was the last to change in earnest
    alive: float  # whether a line that it changed is still there, edited or not
    tokens: float  # how much of the lines it changed
    nearest: float  # how near and how recent its best line is
    around: float  # how much it did to the rest of their function
    deleted: float  # whether it deleted lines there
    stated: float  # whether its message gives a reason
    age: float
    files: float
    chore: float  # whether its subject calls it one


_WEIGHTS = Signals(2.0, 0.7, 0.5, 1.0, 0.6, 0.7, 0.7, age=-1.0, files=-0.5, chore=-0.7)


def ranked(
    causes: Iterable[Cause], sizes: Mapping[str, int], text: TracedText
) -> list[tuple[float, Cause]]:
    """Each cause with its score, the best first. `sizes` counts the files of each commit."""
    causes = [cause for cause in causes if any(touch.tokens for touch in cause.touches)]
    earnest = [cause for cause in causes if not _is_mass_edit(cause, sizes, text)]
    if any(map(changes_to_asked, earnest)):
        ids = {cause.id for cause in earnest if _is_worth_showing(cause, text)}
        causes = [cause for cause in causes if cause.id in ids or _may_have_meant_it(cause)]
    latest: dict[int, int] = {}
    for cause in earnest:
        for traced, _, _ in () if _is_mere_chore(cause, text) else changes_to_asked(cause):
            latest[traced.line] = min(traced.changes, latest.get(traced.line, traced.changes))
    newest = max((cause.logged.commit.time for cause in causes), default=0)
    asked = {touch.traced.line for cause in causes for touch in changes_to_asked(cause)}
    ageing = _LONG_PLACE_AGEING if len(asked) > _LONG_PLACE_LINES else 1
    scored = []
    for cause in causes:
        evidence = _evidence(cause, text, latest, len(asked))._replace(
            age=ageing * log1p((newest - cause.logged.commit.time) / _YEAR_SECONDS),
            files=log(max(1, sizes.get(cause.id, 0) / _MANY_FILES)),
        )
        scored.append((sum(w * e for w, e in zip(_WEIGHTS, evidence, strict=True)), cause))
    return sorted(scored, key=lambda pair: -pair[0])


def is_chore(subject: str) -> bool:
    return bool(_CHORE.search(subject))


def changes_to_asked(cause: Cause) -> list[Touch]:
    return [touch for touch in _changes(cause.touches) if touch.traced.is_asked]


def _changes(touches: Sequence[Touch]) -> list[Touch]:
    return [touch for touch in touches if touch.act in (Act.WROTE, Act.EDITED)]


def _is_mass_edit(cause: Cause, sizes: Mapping[str, int], text: TracedText) -> bool:
    """Such as a rename across the project: it wrote no line here, and explains none."""
    if sizes.get(cause.id, 0) <= MASS_FILES or any(t.act == Act.WROTE for t in cause.touches):
        return False
    is_sweep = is_chore(cause.subject) or bool(re.search(_SWEEP, cause.subject))
    return not _explains_the_lines(cause, text, with_a_cause=is_sweep)


def _is_mere_chore(cause: Cause, text: TracedText) -> bool:
    return is_chore(cause.subject) and not _explains_the_lines(cause, text, with_a_cause=True)


def _explains_the_lines(cause: Cause, text: TracedText, *, with_a_cause: bool) -> bool:
    """Whether a paragraph of its message has a word of the lines that it changed."""
    lines = (text.lines[touch.traced.line] for touch in changes_to_asked(cause))
    changed = set(words(" ".join(lines)))
    reason = explanation_of(cause.logged.commit.body, most_chars=None).text if changed else ""
    said = (part for part in reason.split("\n\n") if not with_a_cause or re.search(BECAUSE, part))
    return not changed.isdisjoint(words(" ".join(said)))


def _may_have_meant_it(cause: Cause) -> bool:
    """However large it is, it was the last to change the lines, and does not call that a chore."""
    is_last = any(touch.traced.changes == 0 for touch in changes_to_asked(cause))
    return is_last and not is_chore(cause.subject)


def _is_worth_showing(cause: Cause, text: TracedText) -> bool:
    """A commit that only changed other lines must be no chore, and close or in their function."""
    followed = [touch.traced for touch in cause.touches if touch.tokens]
    if any(traced.is_asked for traced in followed):
        return True
    is_near = any(
        traced.distance <= _CLOSE_LINES or _shares_a_function(traced, text) for traced in followed
    )
    return is_near and not is_chore(cause.subject)


def _evidence(cause: Cause, text: TracedText, latest: Mapping[int, int], lines: int) -> Signals:
    changed = [touch.traced for touch in _changes(cause.touches)]
    asked = [traced for traced in changed if traced.is_asked]
    around = (
        traced for traced in changed if not traced.is_asked and _shares_a_function(traced, text)
    )
    deleted = (touch.traced for touch in cause.touches if touch.act == Act.DELETED)
    last_changed = {traced.line for traced in asked if latest.get(traced.line) == traced.changes}
    return Signals(
        latest=sqrt(len(last_changed) / max(lines, 1)),
        alive=any(traced.rewrites == 0 for traced in asked),
        tokens=log1p(sum(touch.tokens for touch in changes_to_asked(cause))),
        nearest=max((0.5**traced.changes * 0.85**traced.distance for traced in changed), default=0),
        around=log1p(sum(0.5**traced.changes * 0.9**traced.distance for traced in around)),
        deleted=max((0.7 ** (traced.changes + traced.distance) for traced in deleted), default=0),
        stated=explanation_of(cause.logged.commit.body).is_stated,
        age=0,
        files=0,
        chore=_is_mere_chore(cause, text),
    )


def _shares_a_function(traced: FollowedLine, text: TracedText) -> bool:
    first, last = sorted((traced.line, traced.line - traced.offset))
    return not any(map(_BORDER.match, text.lines[first + 1 : last + 1]))
