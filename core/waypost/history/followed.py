"""The lines that are being followed through a history, and what commits did to them."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import NamedTuple

from waypost.history.comparison import Fate, TracedText
from waypost.repo.git.file_log import Logged

# Of the commits that fixes blame, 83% are found within this many lines, and 85% within 25.
NEARBY_LINES = 20
# Of a long place, such as a whole file, an even sample is followed.
_MOST_LINES = 150
# A line is followed through this many changes, and one that is only nearby through fewer.
_MOST_CHANGES, _MOST_CHANGES_NEARBY = 8, 3


class FollowedLine(NamedTuple):
    """A line that is being followed."""

    line: int  # where it is in the text that was asked about
    offset: int = 0  # how far below the lines that were asked about; 0 for one of them
    changes: int = 0  # how many later commits changed it
    rewrites: int = 0  # how many of those replaced it with another line
    most_changes: int = _MOST_CHANGES

    @property
    def distance(self) -> int:
        return abs(self.offset)

    @property
    def is_asked(self) -> bool:
        return self.offset == 0


FollowedLines = dict[int, FollowedLine]  # by the lines on which they are in one version


class Act(StrEnum):
    WROTE = "wrote"
    EDITED = "edited"
    DELETED = "deleted"  # lines beside it
    MOVED = "moved"


class Touch(NamedTuple):
    traced: FollowedLine
    act: Act
    tokens: int


class Cause(NamedTuple):
    """A commit that touched the lines, or those around them."""

    logged: Logged
    touches: list[Touch]
    later_merge: str | None  # the one that brought it in, if any did, or else one after that

    @property
    def id(self) -> str:
        return self.logged.commit.id

    @property
    def subject(self) -> str:
        return self.logged.commit.subject


def followed_around(text: TracedText, lines: range) -> FollowedLines:
    """Some lines and their neighbours. A blank line or a bracket stands for the next."""
    reach = range(len(text.keys))[max(0, lines.start - NEARBY_LINES) : lines.stop + NEARBY_LINES]
    offsets = {n: n - min(max(n, lines.start), lines[-1]) for n in reach if text.has_words(n)}
    nearest = min(map(abs, offsets.values()), default=0)
    asked = [line for line, offset in offsets.items() if abs(offset) == nearest]
    return {
        line: FollowedLine(line, offset, most_changes=_MOST_CHANGES_NEARBY)
        for line, offset in offsets.items()
        if abs(offset) != nearest
    } | {line: FollowedLine(line) for line in asked[:: len(asked) // _MOST_LINES + 1]}


def followed_before(followed: FollowedLines, fates: Mapping[int, Fate]) -> FollowedLines:
    """The followed that have a fate, on their lines in the older version."""
    return nearest_marks(
        (fate.old, _after(followed[line], fate))
        for line, fate in fates.items()
        if fate.old is not None
    )


def nearest_marks(placed: Iterable[tuple[int, FollowedLine]]) -> FollowedLines:
    """One traced for each line, without those that have been followed far enough."""
    kept: FollowedLines = {}
    for line, traced in sorted(placed, key=lambda pair: (pair[1].distance, pair[1].changes)):
        if traced.changes < traced.most_changes:
            kept.setdefault(line, traced)
    return kept


def _after(traced: FollowedLine, fate: Fate) -> FollowedLine:
    if not fate.changed:
        return traced
    return traced._replace(changes=traced.changes + 1, rewrites=traced.rewrites + fate.is_new)
