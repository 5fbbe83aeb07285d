"""Where a shallow clone ends. What was worked out without history holds only until that changes."""

from pathlib import Path

from waypost.layout import common_dir_of, git_dir_of
from waypost.repo.git.refs import read_git_file
from waypost.text.digests import digest

TOO_SHALLOW = "not found, and this clone is too shallow to tell where it went"


def cut_of(root: Path) -> str:
    """Empty for a clone that has its whole history."""
    git_dir = git_dir_of(root)
    commits = read_git_file(common_dir_of(git_dir) / "shallow") if git_dir else ""
    return commits and digest(commits, 4).hex()
