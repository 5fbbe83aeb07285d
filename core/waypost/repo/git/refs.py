"""The current branch, and the tag that tells it from an earlier one of the same name.

The tag is one line in git's own config, under the branch's section. Git moves that section when
the branch is renamed and removes it when the branch is deleted, which no reflog does reliably.
"""

import os
import re
from pathlib import Path

from waypost.errors import InputError
from waypost.repo.git.command import Git
from waypost.repo.layout import Layout

MAINLINES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_HEADS = "refs/heads/"
_TAG = r'(?m)^\[branch "((?:[^"\\\n]|\\.)*)"\]\s*\n(?:[^\[\n].*\n|\n)*?\s*waypost = (\w+)'


def branch_name(layout: Layout, git: Git) -> str | None:
    """The current branch, also while it is rebased or bisected.

    None when detached, or outside git.
    """
    if layout.git_dir is None:
        return None
    head = _read(layout.git_dir / "HEAD").removeprefix("ref: ")
    if head == f"{_HEADS}.invalid":  # a reftable repository's placeholder
        head = git.ask("symbolic-ref", "--quiet", "HEAD") or ""
    if not head.startswith(_HEADS):
        head = _interrupted(layout.git_dir)
    return head.removeprefix(_HEADS) if head.startswith(_HEADS) else None


def is_rewriting(layout: Layout) -> bool:
    """Whether a rebase or bisect is moving HEAD about."""
    return layout.git_dir is not None and bool(_interrupted(layout.git_dir))


def branch_tags(layout: Layout) -> dict[str, str]:
    """Each branch's tag, by its name.

    `git branch --copy` copies a tag; it stays with the original.
    """
    config = _read(layout.common_dir / "config") if layout.common_dir else ""
    owners: dict[str, str] = {}
    for name, tag in re.findall(_TAG, config) if "waypost" in config else ():
        owners.setdefault(tag, name.replace('\\"', '"'))
    return {name: tag for tag, name in owners.items()}


def tag_branch(name: str, git: Git) -> None:
    """The only thing that Waypost writes through git. It does nothing where `.git` is read-only."""
    git.ask("config", "--local", f"branch.{name}.waypost", os.urandom(8).hex())


def branch_exists(name: str, git: Git) -> bool:
    return git.ask("show-ref", "--verify", _HEADS + name) is not None


def head_commit(git: Git) -> str | None:
    return git.ask("rev-parse", "--quiet", "--verify", "HEAD")


def _interrupted(git_dir: Path) -> str:
    if name := _read(git_dir / "rebase-merge/head-name") or _read(
        git_dir / "rebase-apply/head-name"
    ):
        return name
    start = _read(git_dir / "BISECT_START")
    return start and (start if re.fullmatch(r"[0-9a-f]{40,64}", start) else _HEADS + start)


def _read(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes()).strip()
    except OSError:
        return ""


def commit_named(git: Git, revision: str) -> str | None:
    return git.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")


def existing_commit(git: Git, revision: str) -> str:
    commit = commit_named(git, revision)
    if commit is None:
        advice = "Check its name; in a shallow clone, fetch it first."
        raise InputError("unknown-revision", f'No commit "{revision[:200]}". {advice}')
    return commit


def fork_point(git: Git, revision: str) -> str:
    """Where HEAD left the revision, so that what others did there since is not counted."""
    commit = existing_commit(git, revision)
    return git.ask("merge-base", commit, "HEAD") or commit
