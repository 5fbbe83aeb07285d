"""Finding where lines were before they moved, in their own file or another."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from rapidfuzz.distance import Indel

from waypost.history.comparison import Comparison, Fate, Replacement, TracedText
from waypost.repo.git.log import FileChange

# A shorter run of equal lines recurs by chance.
MOVED_CHARS = 60
# Between files, or at a file's top level, one line is enough if it was the only one of its kind.
UNIQUE_CHARS = 10
_SLACK_LINES = 5
_MOST_TWINS = 20
_MOST_FILES = 40
_HOLDS_DEFINITIONS = re.compile(
    r"\b(?:class|struct|impl|interface|trait|namespace|module|mod|object|enum|extension)\b"
)


def fates_after_move(
    new: TracedText, lines: Collection[int], source: Comparison, *, same_file: bool
) -> dict[int, Fate]:
    """The fates of those lines that came from what the change to `source` took out of it."""
    old, removed = source.old, source.removed()
    places: dict[str, list[int]] = defaultdict(list)
    wanted = {new.keys[line] for line in lines}
    for line in sorted(removed):
        if old.keys[line] in wanted:
            places[old.keys[line]].append(line)
    anchors: dict[int, int] = {}
    for line in lines:
        key = new.keys[line]
        runs = [(_run(new, line, old, was, removed), was) for was in places[key][:_MOST_TWINS]]
        chars, was = max(runs, default=(0, 0))
        has_left = new.indentation(line) == 0 if same_file else key not in source.new.squeezed
        is_unique = len(runs) == 1 and has_left
        if chars >= (UNIQUE_CHARS if is_unique else MOVED_CHARS):
            anchors[line] = was
    if not anchors:
        return {}
    above = min(anchors) - min(lines) + _SLACK_LINES
    below = max(lines) - max(anchors) + _SLACK_LINES
    was_at = range(max(0, min(anchors.values()) - above), max(anchors.values()) + below + 1)
    within = Replacement(
        range(min(lines), max(lines) + 1), range(len(old.keys))[was_at.start : was_at.stop]
    )
    moved = Comparison(new, old, within)
    fates = {line: Fate(anchors[line]) if line in anchors else moved.fate(line) for line in lines}
    return {line: fate for line, fate in fates.items() if not fate.is_new and fate.old in removed}


def is_reordering(change: Comparison, moved: Mapping[int, Fate]) -> bool:
    """Whether lines moved within one body of statements. That changes what the code does."""
    was = [fate.old for fate in moved.values() if fate.old is not None]
    if not was:
        return False
    old = change.old
    start, end = sorted((min(was), change.level_with(min(moved))))
    depth = min(map(old.indentation, was))
    if any(old.has_words(line) and old.indentation(line) < depth for line in range(start, end)):
        return False
    above = (n for n in reversed(range(start)) if old.keys[n] and old.indentation(n) < depth)
    heading = next(filter(old.has_words, above), None)
    return heading is not None and not _HOLDS_DEFINITIONS.search(old.lines[heading])


def likely_sources(path: str, changes: Iterable[FileChange]) -> list[FileChange]:
    """The other files of a commit from which lines may have come to `path`, the likeliest first."""
    changes = list(changes)
    blob = next((change.new for change in changes if change.path == path), None)
    name, suffix = posixpath.basename(path), posixpath.splitext(path)[1]

    def likelihood(change: FileChange) -> tuple[bool, bool, bool, bool, float]:
        return (
            change.old == blob,
            change.new is None and posixpath.basename(change.path) == name,
            posixpath.splitext(change.path)[1] == suffix,
            change.new is None,
            Indel.normalized_similarity(path, change.path),
        )

    others = (change for change in changes if change.old and change.path != path)
    return sorted(others, key=likelihood, reverse=True)[:_MOST_FILES]


def _run(new: TracedText, line: int, old: TracedText, was: int, removed: Collection[int]) -> int:
    """The characters in the run of equal lines around a pair, counted as far as it matters."""
    chars = len(new.keys[line])
    for step in (-1, 1):
        here, there = line + step, was + step
        while there in removed and 0 <= here < len(new.keys) and chars < 10 * MOVED_CHARS:
            if new.keys[here] != old.keys[there]:
                break
            chars += len(new.keys[here])
            here, there = here + step, there + step
    return chars
