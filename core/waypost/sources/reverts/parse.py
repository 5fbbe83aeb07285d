"""Finding the reverts in a history, and the attempt that each one undid."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from waypost.history.messages import REVERT_SUBJECT
from waypost.history.reverts import AGAIN, gist, is_distinctive, names_of, undone_by
from waypost.repo.git.log import Commit

# A pull request for a revert may add a test or a changelog entry, and rarely more.
BRANCH_COMMITS = 4


class Revert(NamedTuple):
    commit: Commit
    quoted: str  # the attempt's subject, if the revert's own gives it
    named: str  # the attempt's id, if a trailer gives it
    attempt: Commit | None = None  # None where this clone lacks it
    merges: tuple[Commit, ...] = ()  # those that may have brought the revert in, oldest first

    @property
    def subject(self) -> str:
        """The attempt's. That of a merged pull request is its title."""
        if self.attempt is None:
            return self.quoted
        title = self.attempt.body.strip().partition("\n")[0]
        is_pull = re.match(r"Merge (?:pull request|branch '.*' into ')", self.attempt.subject)
        return title if is_pull and title else self.attempt.subject


def reverts_in(history: Iterable[Commit]) -> list[Revert]:
    """The reverts, newest first, without reverts of reverts and attempts that landed again."""
    found: list[Revert] = []
    waiting: dict[str, list[int]] = defaultdict(list)
    # Where each telling subject last landed: after how many of the reverts, newest first.
    landed: dict[int, int] = {}
    # For commits yet to come: each merge whose branch ends near it, and how near.
    ahead: dict[str, list[tuple[Commit, int]]] = {}
    for commit in history:
        merges = ahead.pop(commit.id, [])
        if merges or commit.is_merge:
            _pass_on(merges, commit, ahead)
        for name in names_of(commit):
            for at in waiting.get(name, ()):
                found[at] = _with_attempt(found[at], commit)
        if undone := undone_by(commit):
            for name in undone.names:
                waiting[name].append(len(found))
            brought_by = tuple(merge for merge, _ in merges[::-1])
            found.append(Revert(commit, undone.quoted, undone.named, merges=brought_by))
        elif is_distinctive(subject := gist(commit.subject)):
            landed.setdefault(hash(subject), len(found))
    return [
        revert
        for at, revert in enumerate(found)
        if revert.subject and not _undoes_a_revert(revert)
        if landed.get(hash(gist(revert.subject)), len(found)) > at
    ]


def _pass_on(
    merges: list[tuple[Commit, int]], commit: Commit, ahead: dict[str, list[tuple[Commit, int]]]
) -> None:
    near = [(merge, depth + 1) for merge, depth in merges if depth < BRANCH_COMMITS]
    for parent, passed in zip(commit.parents, (near, [(commit, 1)]), strict=False):
        if passed:
            ahead.setdefault(parent, []).extend(passed)


def _with_attempt(revert: Revert, commit: Commit) -> Revert:
    """The commit that the trailer names wins. After a rebase, the nearest namesake stands in."""
    is_named = bool(revert.named) and commit.id.startswith(revert.named)
    return revert._replace(attempt=commit) if is_named or revert.attempt is None else revert


def _undoes_a_revert(revert: Revert) -> bool:
    if AGAIN.match(revert.commit.subject):
        return True
    if revert.attempt and undone_by(revert.attempt):
        return not AGAIN.match(revert.attempt.subject)
    return any(REVERT_SUBJECT.match(subject) for subject in (revert.quoted, revert.subject))
