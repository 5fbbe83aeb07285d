"""Cards that git ignores, and that a teammate would therefore never get."""

import os
from collections.abc import Sequence

from waypost.privacy.display import one_line
from waypost.repo.git.command import Git, GitError
from waypost.repo.layout import CARDS, card_id

_CARDS_NAMED = 5


def ignored_cards(git: Git, among: Sequence[str] | None = None) -> list[str]:
    """A warning for each such card, or one for all when they are many."""
    if not git.present or (among is not None and not among):
        return []
    try:
        found = git.paths(
            "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", CARDS
        )
    except GitError:  # reported by whatever needed git
        return []
    paths = sorted(filter(card_id, found if among is None else set(found).intersection(among)))
    if len(paths) > _CARDS_NAMED:
        cause = f"Git ignores {len(paths):,} cards{_rule(git, paths[0])}"
        return [f"{cause}, so nobody else gets them. Run `git add -f {CARDS}`."]
    told = "Git ignores {0}{1}, so nobody else gets it. Run `git add -f {0}`."
    return [one_line(told.format(path, _rule(git, path))) for path in paths]


def _rule(git: Git, path: str) -> str:
    try:
        reply = git.run(
            "--no-literal-pathspecs",
            "check-ignore",
            "-z",
            "-v",
            "--stdin",
            stdin=os.fsencode(path) + b"\0",
        )
    except GitError:
        return ""
    file, line, pattern, *_ = os.fsdecode(reply).split("\0")
    return one_line(f" (`{pattern}` at {file}:{line})")
