"""The current branch, and the commits that names stand for."""

import os
import re
from pathlib import Path

from waypost.errors import InputError
from waypost.layout import Layout, common_dir_of, git_dir_of
from waypost.repo.git.command import Git

MAINLINES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
_HEADS = "refs/heads/"


def branch_name(layout: Layout, git: Git) -> str | None:
    """The current branch, also while it is rebased or bisected.

    None when detached, or outside git.
    """
    if layout.git_dir is None:
        return None
    head = read_git_file(layout.git_dir / "HEAD").removeprefix("ref: ")
    if head == f"{_HEADS}.invalid":  # a reftable repository's placeholder
        head = git.ask("symbolic-ref", "--quiet", "HEAD") or ""
    if not head.startswith(_HEADS):
        head = _interrupted(layout.git_dir)
    return head.removeprefix(_HEADS) if head.startswith(_HEADS) else None


def is_rewriting(layout: Layout) -> bool:
    """Whether a rebase or bisect is moving HEAD about."""
    return layout.git_dir is not None and bool(_interrupted(layout.git_dir))


def branch_exists(name: str, git: Git) -> bool:
    return git.ask("show-ref", "--verify", _HEADS + name) is not None


def head_commit(git: Git) -> str | None:
    return git.ask("rev-parse", "--quiet", "--verify", "HEAD")


def head_from_files(layout: Layout) -> str | None:
    """HEAD's commit, where git's plain files have it. Running git costs a hook a tenth more."""
    if layout.git_dir is None or layout.common_dir is None:
        return None
    head = read_git_file(layout.git_dir / "HEAD").removeprefix("ref: ")
    if head.startswith(_HEADS) and ".." not in head:
        head = read_git_file(layout.common_dir / head)
    return head if len(head) in (40, 64) and head.isalnum() else None


def _interrupted(git_dir: Path) -> str:
    if name := read_git_file(git_dir / "rebase-merge/head-name") or read_git_file(
        git_dir / "rebase-apply/head-name"
    ):
        return name
    start = read_git_file(git_dir / "BISECT_START")
    return start and (start if re.fullmatch(r"[0-9a-f]{40,64}", start) else _HEADS + start)


def read_git_file(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes()).strip()
    except OSError:
        return ""


def commit_named(git: Git, revision: str) -> str | None:
    return git.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")


def existing_commit(git: Git, revision: str) -> str:
    commit = commit_named(git, revision)
    if commit is None:
        git.require_usable()
        advice = "Check its name; in a shallow clone, fetch it first."
        raise InputError("unknown-revision", f'No commit "{revision[:200]}".', advice)
    return commit


def tips(git: Git, *names: str) -> list[str]:
    """The commits of those names that exist, each once."""
    request = "".join(f"{name}^{{commit}}\n" for name in names).encode()
    found = git.run("cat-file", "--batch-check=%(objectname)", stdin=request).decode().splitlines()
    return list(dict.fromkeys(id for id in found if id.isalnum()))


def ref_files(root: Path) -> list[Path]:
    """Git's files of which one changes whenever HEAD or the main line moves."""
    if (own := git_dir_of(root)) is None:
        return []
    shared = ("packed-refs", "refs/heads", "refs/remotes/origin", "reftable")
    return [own / "HEAD", own / "logs/HEAD", *(common_dir_of(own) / name for name in shared)]


def worktree_roots(git: Git) -> list[Path]:
    lines = (git.ask("worktree", "list", "--porcelain") or "").split("\n")
    return [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]


def head_or_unborn(git: Git) -> str | None:
    """HEAD's commit, or None before the first. Unlike `head_commit`, it raises if git fails."""
    return git.run("rev-list", "-1", "--ignore-missing", "HEAD", "--").decode().strip() or None


def head_and_branch(git: Git) -> str | None:
    """A text that changes whenever either does."""
    return git.ask("rev-parse", "HEAD", "--abbrev-ref", "HEAD")


def blob_at(git: Git, commit: str, path: str) -> str | None:
    return git.ask("rev-parse", "--verify", "--quiet", f"{commit}:{path}")


def user_name(git: Git) -> str:
    return git.ask("config", "user.name") or ""
