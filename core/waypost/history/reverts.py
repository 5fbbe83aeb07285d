"""How a revert names the attempt that it undid, and how an attempt is known when it lands again."""

import re
from typing import NamedTuple

from waypost.history.messages import REVERT_SUBJECT
from waypost.repo.git.log import Commit

_TRAILER = r"(?i)\bthis\s+reverts\s+commit\s+([0-9a-f]{7,64})\b"
_REVERTS_PULL = r"(?im)^(?:this )?reverts (?:[\w.-]+/[\w.-]+)?#(\d+)"
_QUOTED = r'"(.+)"[^"]*$|"(.+)$'
_PULL_NUMBER = r"\(#(\d+)\)$|^Merge pull request #(\d+)"
_LISTED_REVERT = r"(?im)^[*-] +revert\b"
AGAIN = re.compile(r"(?i)(?:\w+(?:\([^)]*\))?: +)?re-?(?:land|apply)\b:? *")
# A shorter subject, such as "Fix tests", recurs by chance.
_DISTINCTIVE_WORDS = 3
IS, UNDOES = "is ", "undoes "


class Undone(NamedTuple):
    """What a revert says of its attempt."""

    quoted: str  # its subject, if the revert's own gives it
    named: str  # its id, if a trailer gives it
    names: list[str]  # all that it may be known by, as in `names_of`


def undone_by(commit: Commit) -> Undone | None:
    """None if the commit is no revert."""
    mentions = "revert" in commit.subject.lower()
    if commit.is_merge or not (mentions or "everts" in commit.body):
        return None
    said, trailer = REVERT_SUBJECT.match(commit.subject), re.search(_TRAILER, commit.body)
    # A squashed branch lists its commits, and may have reverted one of its own on the way.
    if not said and (not trailer or (re.search(_LISTED_REVERT, commit.body) and not mentions)):
        return None
    in_quotes = re.match(_QUOTED, said[1]) if said else None
    quoted = in_quotes[1] or in_quotes[2] if in_quotes else ""
    named, pull = trailer[1] if trailer else "", re.search(_REVERTS_PULL, commit.body)
    names = (named[:7], pull and f"#{pull[1]}", gist(quoted or (said[1] if said else "")))
    return Undone(quoted, named, list(filter(None, names)))


def names_of(commit: Commit) -> list[str]:
    """The start of its id, its pull request's number, and the gist of its subject."""
    pull = re.search(_PULL_NUMBER, commit.subject) if "#" in commit.subject else None
    names = (commit.id[:7], pull and f"#{pull[1] or pull[2]}", gist(commit.subject))
    return list(filter(None, names))


def story_names(commit: Commit) -> list[str]:
    """The index's terms that lead from an attempt to its revert, and back."""
    undone = undone_by(commit)
    targets = undone.names if undone else ()
    return [*(IS + name for name in names_of(commit)), *(UNDOES + name for name in targets)]


def gist(subject: str) -> str:
    """A subject without what changes when it is quoted or lands again."""
    again = AGAIN.match(subject)
    return subject[again.end() if again else 0 :].partition(" (#")[0].strip('" .').lower()


def is_distinctive(gist: str) -> bool:
    return gist.count(" ") + 1 >= _DISTINCTIVE_WORDS
