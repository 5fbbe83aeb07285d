"""Finding the reverts in a history, and the attempt that each one undid."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from waypost.repo.history import Commit

TRAILER = re.compile(r"(?i)\bthis\s+reverts\s+commit\s+([0-9a-f]{7,64})\b")
REVERTS_PULL = re.compile(r"(?im)^(?:this )?reverts (?:[\w.-]+/[\w.-]+)?#(\d+)")
# A prefix is a component or a ticket: `net: Revert "…"`, `[PAY-12] Revert "…"`.
SUBJECT = re.compile(
    r"(?i)(?:\[[^\]]*\] *|(?!revert)[\w/(). -]{1,30}: +)?revert(?:ed|s)?\b(?:\([^)]*\))?!?:? *(.*)"
)
_QUOTED = re.compile(r'"(.+)"[^"]*$|"(.+)$')
_PULL_NUMBER = re.compile(r"\(#(\d+)\)$|^Merge pull request #(\d+)")
_SQUASHED_REVERT = re.compile(r"(?im)^[*-] +revert\b")
_AGAIN = re.compile(r'(?i)(?:\w+(?:\([^)]*\))?: +)?re-?(?:land|apply)\b:? *|(?: *\(#\d+\))+"?$')
# A shorter subject, such as "Fix tests", recurs by chance.
_TELLING_WORDS = 3


class Revert(NamedTuple):
    commit: Commit
    quoted: str  # the attempt's subject, if the revert's own gives it
    named: str  # the attempt's id, if a trailer gives it
    attempt: Commit | None = None  # None where this clone lacks it

    @property
    def subject(self) -> str:
        return self.attempt.subject if self.attempt else self.quoted


def reverts_in(history: Iterable[Commit]) -> list[Revert]:
    """Newest first, from one pass. Without reverts of reverts, and attempts that landed again."""
    found: list[Revert] = []
    waiting: dict[str, list[int]] = defaultdict(list)
    later: set[int] = set()
    for commit in history:
        gist = _gist(commit.subject)
        for name in (commit.id[:7], gist, _pull_number(commit.subject)):
            for at in waiting.get(name, ()):
                found[at] = _with_attempt(found[at], commit)
        revert = _as_revert(commit) if "evert" in f"{commit.subject}{commit.body}".lower() else None
        if revert is None and len(commit.parents) < 2 and gist.count(" ") >= _TELLING_WORDS - 1:
            later.add(hash(gist))
        elif revert and hash(_gist(revert.quoted)) not in later:
            for name in _names_of_attempt(revert):
                waiting[name].append(len(found))
            found.append(revert)
    kept = {_gist(r.subject): r for r in reversed(found) if r.subject and not _undoes_a_revert(r)}
    return [
        revert for revert in found if kept.get(_gist(revert.subject)) is revert or _is_vague(revert)
    ]


def _is_vague(revert: Revert) -> bool:
    return (
        bool(revert.subject)
        and not _undoes_a_revert(revert)
        and _gist(revert.subject).count(" ") < _TELLING_WORDS - 1
    )


def _as_revert(commit: Commit) -> Revert | None:
    said = SUBJECT.match(commit.subject)
    trailer = TRAILER.search(commit.body)
    if len(commit.parents) > 1:
        return None
    if said is None:
        # A squashed branch lists its commits, and may have reverted one of its own on the way.
        if trailer is None or _SQUASHED_REVERT.search(commit.body):
            return None
        return Revert(commit, "", trailer[1].lower())
    quoted = _QUOTED.match(said[1])
    return Revert(
        commit, (quoted[1] or quoted[2]) if quoted else "", trailer[1].lower() if trailer else ""
    )


def _names_of_attempt(revert: Revert) -> list[str]:
    """What to look out for among older commits: an id, a pull request's number, a subject."""
    said = SUBJECT.match(revert.commit.subject)
    pull = REVERTS_PULL.search(revert.commit.body)
    subject = _gist(revert.quoted or (said[1] if said else ""))
    return list(filter(None, (revert.named[:7], pull and f"#{pull[1]}", subject)))


def _with_attempt(revert: Revert, commit: Commit) -> Revert:
    """The commit that the trailer names wins. After a rebase, the nearest namesake stands in."""
    is_named = bool(revert.named) and commit.id.startswith(revert.named)
    return revert._replace(attempt=commit) if is_named or revert.attempt is None else revert


def _undoes_a_revert(revert: Revert) -> bool:
    if re.match(r'(?i)reapply "|revert\^\d*[02468] ', revert.commit.subject):
        return True
    if revert.attempt and TRAILER.search(revert.attempt.body) and _as_revert(revert.attempt):
        return not _AGAIN.match(revert.attempt.subject)
    return any(SUBJECT.match(subject) for subject in (revert.quoted, revert.subject))


def _gist(subject: str) -> str:
    """A subject without what changes when it is quoted or lands again."""
    return _AGAIN.sub("", subject).strip('" .').lower()


def _pull_number(subject: str) -> str:
    found = _PULL_NUMBER.search(subject) if "#" in subject else None
    return f"#{found[1] or found[2]}" if found else ""
