"""The alias `git waypost`, in a clone's own config, which no commit carries to anyone else."""

import shlex
from collections.abc import Sequence

from waypost.repo.git.command import Git

_KEY = "alias.waypost"


def aliased_command(git: Git) -> list[str]:
    """The words that the alias runs. Empty without one."""
    try:
        return shlex.split((git.ask("config", "--get", _KEY) or "").removeprefix("!"))
    except ValueError:
        return []


def set_alias(git: Git, command: Sequence[str]) -> None:
    git.run("config", "--local", "--replace-all", _KEY, f"!{shlex.join(command)}")
