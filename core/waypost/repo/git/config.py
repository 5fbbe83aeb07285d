"""Git's settings, and the files whose change may change them."""

import os
from pathlib import Path
from typing import NamedTuple

from waypost.layout import Layout
from waypost.repo.git.command import Git


class Config(NamedTuple):
    values: dict[str, list[str]]
    files: set[Path]  # some may not exist yet


def read_config(git: Git, layout: Layout, *names: str) -> Config:
    """Every value of each name, which is given in small letters."""
    home = Path(os.path.expanduser("~"))
    config = Config(
        {name: [] for name in names},
        {
            layout.repository / "config",
            (layout.git_dir or layout.repository) / "config.worktree",
            Path(os.environ.get("GIT_CONFIG_GLOBAL") or home / ".gitconfig"),
            Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git/config"),
        }
        - {Path(os.devnull)},
    )
    fields = (git.ask("config", "--list", "--show-origin", "-z") or "").split("\0")
    for origin, setting in zip(fields[::2], fields[1::2], strict=False):
        name, _, value = setting.partition("\n")
        if origin.startswith("file:"):
            config.files.add(layout.root / origin.removeprefix("file:"))
        if name in names:
            config.values[name].append(value)
    return config
