"""What a commit, a stash or a branch changed."""

from typing import NamedTuple

from waypost.errors import InputError, flag_hint
from waypost.repo.bases import fork_points, parents_of
from waypost.repo.changed import between
from waypost.repo.changeset import Change
from waypost.repo.git.command import Git
from waypost.repo.git.refs import MAINLINES, commit_named, existing_commit
from waypost.repo.worktree import Worktree


class Revision(NamedTuple):
    base: str | None  # None before the first commit
    tip: str
    is_stash: bool = False
    untracked: str | None = None  # the commit in which a stash keeps new files

    def change(self, tree: Worktree) -> Change:
        new = between(tree.git, None, self.untracked) if self.untracked else {}
        return Change(tree, self.base, between(tree.git, self.base, self.tip) | new)


def revision_named(git: Git, name: str, since: str | None = None) -> Revision:
    """A commit or stash from its first parent, and a branch from where it forked.

    With `since`, any of them from where it left that revision.
    """
    tip = existing_commit(git, name)
    parents = parents_of(git, tip)
    # By its shape and not its name, so that a dropped stash is known by its id too.
    is_stash = len(parents) > 1 and _subject(git, parents[1]).startswith("index on ")
    if since:
        base: str | None = fork_points(git, since, [tip])[0]
    elif _is_branch(git, name):
        base = _fork(git, name, tip)
    else:
        base = existing_commit(git, parents[0]) if parents else None
    return Revision(base, tip, is_stash, parents[2] if is_stash and parents[2:] else None)


def _subject(git: Git, commit: str) -> str:
    return git.ask("log", "-1", "--format=%s", commit, "--") or ""


def _is_branch(git: Git, name: str) -> bool:
    full = git.ask("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", name) or ""
    return full.startswith(("refs/heads/", "refs/remotes/")) and full.endswith(name)


def _fork(git: Git, name: str, tip: str) -> str:
    """The last commit that a branch shares with HEAD or the main line."""
    lines = dict.fromkeys(filter(None, (commit_named(git, line) for line in ("HEAD", *MAINLINES))))
    without_it = [line for line in lines if git.ask("merge-base", line, tip) != tip]
    has_merged = any(line != tip and line not in without_it for line in list(lines)[1:])
    if without_it and not has_merged and (fork := git.ask("merge-base", tip, *without_it)):
        return fork
    message = f'Cannot tell where "{name[:200]}" began: it is the main line, or was merged into it.'
    advice = "Give its merge or one commit, or add --since with the commit before the attempt."
    raise InputError("no-fork-point", message, flag_hint(advice))
