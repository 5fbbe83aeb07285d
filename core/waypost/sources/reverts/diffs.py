"""What a dead end tried, as a diff, where it came from a commit that this clone has."""

import re

from waypost.pins.change.diff import whole_file_diff
from waypost.plural import count
from waypost.repo.blobs import FileEdit, committed
from waypost.repo.git import log
from waypost.repo.git.command import GitError
from waypost.repo.worktree import Worktree
from waypost.tripwires.noise import is_product_path
from waypost.values.history import AttemptDiff
from waypost.values.record import Record

_SHORT_LINES, _WHOLE_LINES, _LINE_CHARS = 14, 2_000, 500
_FILES = 40


def attempt_diff(record: Record, tree: Worktree) -> AttemptDiff | None:
    """Ignored paths are left out, and the text is safe to show."""
    is_mined = record.origin.type == "revert"
    commit = (record.origin.commit if is_mined else record.origin.attempt) or ""
    if not (tree.git.present and re.fullmatch(r"[0-9a-f]{40,64}", commit)):
        return None
    changed = (file.path for file in log.file_changes(tree.git, [commit]).get(commit, ()))
    pinned = [pin.place.path for pin in record.pins]
    paths = sorted(
        (path for path in changed if not tree.ignore.ignores(path)),
        key=lambda path: ([*pinned, path].index(path), not is_product_path(path)),
    )[:_FILES]
    sides = (commit, f"{commit}^") if is_mined else (f"{commit}^", commit)
    try:
        main, others = (_diff(tree, sides, some) for some in (paths[:1], paths[1:]))
    except GitError:  # a partial clone lacks the code
        return None
    if not main:
        return None
    header, *hunks = re.split(r"(?m)^(?=@@ )", main)
    largest = max(hunks, key=lambda hunk: hunk.count("\n+"), default="")
    whole = main + others
    total = whole.count("\n")
    caption = "What was tried" + (f", and reverted on {record.created}" if is_mined else "")
    short = _cut(header + largest, _SHORT_LINES, total)
    return AttemptDiff(caption, short, _cut(whole, _WHOLE_LINES, total))


def _diff(tree: Worktree, sides: tuple[str, str], paths: list[str]) -> str:
    before, after = (committed(tree.git, side, paths) for side in sides)
    edits = (FileEdit.of(path, before.get(path), after.get(path)) for path in sorted(paths))
    return "".join(map(whole_file_diff, edits))


def _cut(diff: str, most: int, total: int) -> str:
    lines = [line[:_LINE_CHARS] for line in diff.rstrip("\n").split("\n")[:most]]
    more = [f"and {count(total - len(lines), 'more line')}"] if total > len(lines) else []
    return "".join(f"{line}\n" for line in (*lines, *more))
