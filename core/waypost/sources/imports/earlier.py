"""Files as they were when another tool counted their lines."""

import re

from waypost.repo.git.command import GitError
from waypost.repo.text.source import SourceText
from waypost.repo.worktree import Worktree, source_text


def text_at(revision: str, path: str, tree: Worktree) -> SourceText | None:
    """A file as it was at a revision.

    None if this clone lacks the revision, or the file is not in it.
    """
    if not re.fullmatch(r"\w[\w./-]*", revision) or tree.ignore.ignores(path):
        return None
    name = f"{revision}:{path}"
    try:
        return source_text(path, tree.git.blobs([name]).get(name))
    except GitError:
        return None
