"""Recent commits, for the long-lived observer and for `resume`, through GitPython's command API.

Its object API is avoided: it fails on SHA-256 and reftable repositories, and between threads.
"""

import os
from pathlib import Path
from typing import NamedTuple

from waypost.privacy.display import one_line
from waypost.privacy.secrets import redact
from waypost.repo.git.command import SAFE_OPTIONS, git_program, safe_environment


class Commit(NamedTuple):
    id: str
    subject: str


def commits_between(root: Path, old: str | None, new: str, *options: str) -> list[Commit]:
    """Newest first: what `new` has and `old` lacks. Empty where git cannot tell."""
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
    import git

    safe = safe_environment()
    environment = {name: safe.get(name) for name in {*os.environ, *safe}}
    span = f"{old}..{new}" if old else new
    command = [git_program(), *SAFE_OPTIONS, "log", "--format=%H %s", *options, span, "--"]
    try:
        log = git.Git(root).execute(command, env=environment)
    except git.GitError:
        return []
    rows = (line.partition(" ") for line in log.split("\n") if line)
    return [Commit(id, one_line(redact(subject), 120)) for id, _, subject in rows]
