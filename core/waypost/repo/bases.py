"""The commits that a change is measured from. Where git cannot tell, nothing is guessed."""

from pathlib import Path

from waypost.errors import InputError, flag_hint
from waypost.layout import common_dir_of, git_dir_of
from waypost.repo.git.command import Git
from waypost.repo.git.refs import commit_named, existing_commit, read_git_file

_UNSHALLOW = "`git fetch --unshallow` brings the history."


def merge_heads(root: Path) -> list[str]:
    """The other parents of a merge that is being concluded. It runs no git.

    A rebase or a cherry-pick has none: the commit that it replays is new to this branch.
    """
    git_dir = git_dir_of(root)
    return read_git_file(git_dir / "MERGE_HEAD").split() if git_dir else []


def next_parents(git: Git) -> list[str]:
    """The parents that the next commit will have. The first commit has none."""
    head = commit_named(git, "HEAD")
    git.require_usable()  # or every file would pass for new
    return [head, *merge_heads(git.root)] if head else []


def fork_points(git: Git, revision: str, tips: list[str]) -> list[str]:
    """Where the tips left the revision, so that what others did there since is not counted."""
    start = _fetched_commit(git, revision)
    bases = (git.ask("merge-base", "--all", start, *tips) or "").split() if tips else []
    cut_off = _shallow_commits(git.root)
    if not cut_off and not bases:
        message = f'"{revision[:200]}" shares no history with this change, so it has no base.'
        advice = "Name a commit that `git log` lists, or judge whole files with `check --all`."
        raise InputError("no-base", message, flag_hint(advice))
    if not cut_off or start in bases:
        return bases
    if any(start in parents_of(git, tip) for tip in tips):
        return [start]
    if bases and cut_off.isdisjoint(git.run("rev-list", *tips, f"^{start}").decode().split()):
        return bases
    message = f'This shallow clone does not show where the change left "{revision[:200]}".'
    raise InputError("no-base", message, _UNSHALLOW)


def parents_of(git: Git, commit: str) -> list[str]:
    """As the commit itself names them, though a shallow clone may lack them."""
    header, _, _ = git.run("cat-file", "commit", commit).decode(errors="replace").partition("\n\n")
    return [line.split()[1] for line in header.split("\n") if line.startswith("parent ")]


def _fetched_commit(git: Git, revision: str) -> str:
    try:
        return existing_commit(git, revision)
    except InputError as error:
        from shlex import quote

        remote, _, branch = revision[:200].partition("/")
        if branch and remote in (git.ask("remote") or "").split():
            wanted = f"{quote(remote)} {quote(f'+{branch}:refs/remotes/{remote}/{branch}')}"
        elif "~" in revision or "^" in revision:
            wanted = ""
        else:
            is_id = len(revision) in (40, 64) and revision.isalnum()
            wanted = f"origin {quote(remote if is_id else f'{revision[:200]}:{revision[:200]}')}"
        words = ("git fetch", "--unshallow" if _shallow_commits(git.root) else "", wanted)
        fetch = " ".join(filter(None, words))
        advice = f"Check its name. If it has not been fetched, run `{fetch}`."
        raise InputError(error.code, error.cause, advice) from None


def _shallow_commits(root: Path) -> set[str]:
    """The commits whose parents this clone was not given."""
    git_dir = git_dir_of(root)
    return set(read_git_file(common_dir_of(git_dir) / "shallow").split()) if git_dir else set()
