"""Finding the reverts in a history, and the attempt that each one undid."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from waypost.history.messages import REVERT_SUBJECT
from waypost.repo.git.log import Commit

_TRAILER = re.compile(r"(?i)\bthis\s+reverts\s+commit\s+([0-9a-f]{7,64})\b")
_REVERTS_PULL = re.compile(r"(?im)^(?:this )?reverts (?:[\w.-]+/[\w.-]+)?#(\d+)")
_QUOTED = re.compile(r'"(.+)"[^"]*$|"(.+)$')
_PULL_NUMBER = re.compile(r"\(#(\d+)\)$|^Merge pull request #(\d+)")
_LISTED_REVERT = re.compile(r"(?im)^[*-] +revert\b")
_AGAIN = re.compile(r"(?i)(?:\w+(?:\([^)]*\))?: +)?re-?(?:land|apply)\b:? *")
# A shorter subject, such as "Fix tests", recurs by chance.
_DISTINCTIVE_WORDS = 3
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
        gist = _gist(commit.subject)
        for name in (commit.id[:7], gist, _pull_number(commit.subject)):
            for at in waiting.get(name, ()):
                found[at] = _with_attempt(found[at], commit)
        if revert := as_revert(commit):
            for name in _names_of_attempt(revert):
                waiting[name].append(len(found))
            found.append(revert._replace(merges=tuple(merge for merge, _ in merges[::-1])))
        elif gist.count(" ") + 1 >= _DISTINCTIVE_WORDS:
            landed.setdefault(hash(gist), len(found))
    return [
        revert
        for at, revert in enumerate(found)
        if revert.subject and not _undoes_a_revert(revert)
        if landed.get(hash(_gist(revert.subject)), len(found)) > at
    ]


def as_revert(commit: Commit) -> Revert | None:
    mentions = "revert" in commit.subject.lower()
    if commit.is_merge or not (mentions or "everts" in commit.body):
        return None
    said, trailer = REVERT_SUBJECT.match(commit.subject), _TRAILER.search(commit.body)
    # A squashed branch lists its commits, and may have reverted one of its own on the way.
    if not said and (not trailer or (_LISTED_REVERT.search(commit.body) and not mentions)):
        return None
    quoted = _QUOTED.match(said[1]) if said else None
    return Revert(commit, quoted[1] or quoted[2] if quoted else "", trailer[1] if trailer else "")


def _pass_on(
    merges: list[tuple[Commit, int]], commit: Commit, ahead: dict[str, list[tuple[Commit, int]]]
) -> None:
    near = [(merge, depth + 1) for merge, depth in merges if depth < BRANCH_COMMITS]
    for parent, passed in zip(commit.parents, (near, [(commit, 1)]), strict=False):
        if passed:
            ahead.setdefault(parent, []).extend(passed)


def _names_of_attempt(revert: Revert) -> list[str]:
    """What to look out for among older commits: an id, a pull request's number, a subject."""
    said = REVERT_SUBJECT.match(revert.commit.subject)
    pull = _REVERTS_PULL.search(revert.commit.body)
    subject = _gist(revert.quoted or (said[1] if said else ""))
    return list(filter(None, (revert.named[:7], pull and f"#{pull[1]}", subject)))


def _with_attempt(revert: Revert, commit: Commit) -> Revert:
    """The commit that the trailer names wins. After a rebase, the nearest namesake stands in."""
    is_named = bool(revert.named) and commit.id.startswith(revert.named)
    return revert._replace(attempt=commit) if is_named or revert.attempt is None else revert


def _undoes_a_revert(revert: Revert) -> bool:
    if _AGAIN.match(revert.commit.subject):
        return True
    if revert.attempt and as_revert(revert.attempt):
        return not _AGAIN.match(revert.attempt.subject)
    return any(REVERT_SUBJECT.match(subject) for subject in (revert.quoted, revert.subject))


def _gist(subject: str) -> str:
    """A subject without what changes when it is quoted or lands again."""
    again = _AGAIN.match(subject)
    return subject[again.end() if again else 0 :].partition(" (#")[0].strip('" .').lower()


def _pull_number(subject: str) -> str:
    found = _PULL_NUMBER.search(subject) if "#" in subject else None
    return f"#{found[1] or found[2]}" if found else ""
