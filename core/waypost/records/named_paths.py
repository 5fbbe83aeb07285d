"""Which of the paths that ADRs name have been files. The other words only look like paths."""

from collections.abc import Callable
from contextlib import suppress

from waypost.layout import find_layout
from waypost.repo.git.command import GitError
from waypost.repo.git.gone import once_existing
from waypost.repo.git.head import head_state
from waypost.repo.git.refs import commit_named, head_commit
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache

_NAME = "named paths"


def former_paths(
    tree: Worktree, cache: Cache, wanted: set[str], missing: Callable[[], set[str]]
) -> set[str]:
    """The paths that git once had, and whose code can therefore be followed.

    To answer for those `wanted`, git is asked about all that are `missing` at once.
    """
    state, commit, known = cache.get(_NAME) or ("", None, dict[str, bool]())
    now = head_state(find_layout(tree.root))
    if state == now and wanted <= known.keys():
        return {path for path in wanted if known[path]}
    asked = wanted | missing()
    git, found = tree.git, set[str]()
    with suppress(GitError):
        if new := asked - known.keys():
            found |= once_existing(git, new, None)
        if unconfirmed := {path for path in asked if known.get(path) is False}:
            found |= once_existing(git, unconfirmed, commit and commit_named(git, commit))
    known = {path: path in found or bool(known.get(path)) for path in asked}
    cache.update({_NAME: (now, head_commit(git), known)})
    return last_known(cache)


def last_known(cache: Cache) -> set[str]:
    """The same without running git."""
    *_, known = cache.get(_NAME) or ({},)
    return {path for path, existed in known.items() if existed}
