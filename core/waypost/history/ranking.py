"""Which commits best explain some lines: a weighted sum of evidence, and a pure function.

The weights are a conditional logit's, fitted on the cases of `benchmarks/origins.py`, and rounded.
Those cases cannot tell how well a message reads, so `latest` and `stated` were then raised as far
as the score allowed. They would also mark down fixes, which are often the best answer of all.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from math import log, log1p, sqrt
from typing import NamedTuple

from waypost.history.comparison import Version
from waypost.history.marks import Act, Cause, Mark, Touch
from waypost.history.messages import explanation_of

_CHORE = re.compile(
    r"(?i)\b(?:renam\w+|refactor\w*|clean\s?-?ups?|cleaned|tidy\w*|(?:re)?format\w*|style|lint\w*"
    r"|typos?|spelling|whitespace|indent\w*|cosmetic\w*|move[sd]?|comments?|warnings?|chore|unused"
    r"|simplif\w+|typing|annotations|mypy|pyright|pre-commit|bump|dependencies)\b"
)
# Where one function ends or the next begins, in most languages.
_BORDER = re.compile(r"\}|\s{0,4}(?:def|class) ")
# A commit is marked down past the first number of files. Past the second, it is a mass change.
_MANY_FILES, MASS_FILES = 12, 25
_CLOSE_LINES = 5
# In a place with more lines, such as a file, what set it up matters as much as what came last.
_LONG_PLACE_LINES, _LONG_PLACE_AGEING = 60, 0.3
_YEAR_SECONDS = 365 * 86_400


class Evidence(NamedTuple):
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


_WEIGHTS = Evidence(2.0, 0.7, 0.5, 1.0, 0.6, 0.7, 0.7, age=-1.0, files=-0.5, chore=-0.7)


def ranked(
    causes: Iterable[Cause], sizes: Mapping[str, int], text: Version
) -> list[tuple[float, Cause]]:
    """Each cause with its score, the best first. `sizes` counts the files of each commit."""
    causes = [cause for cause in causes if any(touch.tokens for touch in cause.touches)]
    earnest = [cause for cause in causes if not _is_mass_edit(cause, sizes)]
    if any(map(changes_to_asked, earnest)):
        causes = [cause for cause in earnest if _is_worth_showing(cause, text)]
    latest: dict[int, int] = {}
    for cause in earnest:
        for mark, _, _ in () if is_chore(cause.subject) else changes_to_asked(cause):
            latest[mark.line] = min(mark.changes, latest.get(mark.line, mark.changes))
    newest = max((cause.logged.commit.time for cause in causes), default=0)
    asked = {touch.mark.line for cause in causes for touch in changes_to_asked(cause)}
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
    return [touch for touch in _changes(cause.touches) if touch.mark.is_asked]


def _changes(touches: Sequence[Touch]) -> list[Touch]:
    return [touch for touch in touches if touch.act in (Act.WROTE, Act.EDITED)]


def _is_mass_edit(cause: Cause, sizes: Mapping[str, int]) -> bool:
    """Such as a rename across the project: it wrote no line here."""
    wrote = any(touch.act == Act.WROTE for touch in cause.touches)
    return sizes.get(cause.id, 0) > MASS_FILES and not wrote


def _is_worth_showing(cause: Cause, text: Version) -> bool:
    """A commit that only changed other lines must be no chore, and close or in their function."""
    marks = [touch.mark for touch in cause.touches if touch.tokens]
    if any(mark.is_asked for mark in marks):
        return True
    is_near = any(mark.distance <= _CLOSE_LINES or _shares_a_function(mark, text) for mark in marks)
    return is_near and not is_chore(cause.subject)


def _evidence(cause: Cause, text: Version, latest: Mapping[int, int], lines: int) -> Evidence:
    changed = [touch.mark for touch in _changes(cause.touches)]
    asked = [mark for mark in changed if mark.is_asked]
    around = (mark for mark in changed if not mark.is_asked and _shares_a_function(mark, text))
    deleted = (touch.mark for touch in cause.touches if touch.act == Act.DELETED)
    last_changed = {mark.line for mark in asked if latest.get(mark.line) == mark.changes}
    return Evidence(
        latest=sqrt(len(last_changed) / max(lines, 1)),
        alive=any(mark.rewrites == 0 for mark in asked),
        tokens=log1p(sum(touch.tokens for touch in changes_to_asked(cause))),
        nearest=max((0.5**mark.changes * 0.85**mark.distance for mark in changed), default=0),
        around=log1p(sum(0.5**mark.changes * 0.9**mark.distance for mark in around)),
        deleted=max((0.7 ** (mark.changes + mark.distance) for mark in deleted), default=0),
        stated=explanation_of(cause.logged.commit.body).is_stated,
        age=0,
        files=0,
        chore=is_chore(cause.subject),
    )


def _shares_a_function(mark: Mark, text: Version) -> bool:
    first, last = sorted((mark.line, mark.line - mark.offset))
    return not any(map(_BORDER.match, text.lines[first + 1 : last + 1]))
