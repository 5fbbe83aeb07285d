"""Stepping back through one change: what it did to the followed lines, and where they were."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from waypost.history.comparison import Comparison, Fate, TracedText
from waypost.history.followed import Act, FollowedLines, Touch, followed_before
from waypost.history.moves import fates_after_move, is_reordering

# Lines that were deleted belong to a line that is at most this far from the gap.
_GAP_LINES = 3
# Fewer new lines than this, none of them asked about, are not worth reading other files for.
_NEARBY_RUN = 3


class File(NamedTuple):
    """One version of a file, as git holds it."""

    path: str
    blob: str
    version: TracedText


class Trail(NamedTuple):
    """FollowedLines in one version of a file."""

    file: File
    followed: FollowedLines
    passage: str = ""  # the text from the first traced to the last, once it is known


class Transition(NamedTuple):
    """A commit, or what is not committed yet, as one file saw it."""

    new: TracedText
    old: File | None
    others: Iterable[tuple[File, Callable[[], TracedText]]]  # each other file, before it and after
    is_skipped: bool = False  # as `.git-blame-ignore-revs` asks


NOTHING = TracedText("")


def undo(change: Transition, followed: FollowedLines) -> tuple[list[Touch], list[Trail]]:
    comparison = Comparison(change.new, change.old.version if change.old else NOTHING)
    fates = {line: comparison.fate(line) for line in followed}
    changed = [line for line, fate in fates.items() if fate.changed]
    within = fates_after_move(change.new, changed, comparison, same_file=True)
    within = {line: fate for line, fate in within.items() if fate.changed < fates[line].changed}
    if is_reordering(comparison, within):
        within = {line: fate._replace(changed=fate.changed + 1) for line, fate in within.items()}
    fates |= within
    sources = list(_sources(change, followed, {line for line in fates if fates[line].is_new}))
    arrived = {line: fate for _, found in sources for line, fate in found.items()}
    if change.old:
        sources.append((change.old, {n: fate for n, fate in fates.items() if n not in arrived}))
    if change.is_skipped:
        sources = [(file, {n: Fate(found[n].old) for n in found}) for file, found in sources]
    trails = [Trail(file, followed_before(followed, found)) for file, found in sources]
    touches = [
        *(
            Touch(followed[line], Act.WROTE if fate.is_new else Act.EDITED, fate.changed)
            for line, fate in (fates | arrived).items()
            if fate.changed
        ),
        *(Touch(followed[line], Act.MOVED, 0) for line in within | arrived),
        *_deletions(comparison, followed),
    ]
    return [] if change.is_skipped else touches, [trail for trail in trails if trail.followed]


def carried(trail: Trail, old: File) -> Trail | None:
    """The trail in an older version that has all of its lines as they are. Most versions do."""
    first, last = min(trail.followed), max(trail.followed)
    passage = trail.passage or "\n".join(["", *trail.file.version.lines[first : last + 1], ""])
    text = f"\n{old.version.text}"
    at = text.find(passage)
    if at < 0 or text.find(passage, at + 1) >= 0:
        return None
    shift = text.count("\n", 0, at) - first
    return Trail(old, {line + shift: traced for line, traced in trail.followed.items()}, passage)


def _sources(
    change: Transition, followed: FollowedLines, written: set[int]
) -> Iterator[tuple[File, dict[int, Fate]]]:
    """The other files from which lines came that seem to be new."""

    def is_worth_a_look() -> bool:
        return len(written) >= _NEARBY_RUN or any(followed[line].is_asked for line in written)

    for old, after in change.others if is_worth_a_look() else ():
        if any(change.new.keys[line] in old.version.squeezed for line in written):
            source = Comparison(after(), old.version)
            found = fates_after_move(change.new, written, source, same_file=False)
            written -= found.keys()
            yield old, found
            if not is_worth_a_look():
                return


def _deletions(comparison: Comparison, followed: FollowedLines) -> Iterator[Touch]:
    reach = range(min(followed) - _GAP_LINES, max(followed) + _GAP_LINES + 1)
    for hunk in comparison.hunks:
        if hunk.new.stop >= reach.start and hunk.new.start < reach.stop:
            lines = range(hunk.new.start - _GAP_LINES, hunk.new.stop + _GAP_LINES)
            beside = [followed[line] for line in lines if line in followed]
            if beside and (tokens := comparison.deleted_tokens(hunk)):
                yield Touch(min(beside, key=lambda traced: traced.distance), Act.DELETED, tokens)
