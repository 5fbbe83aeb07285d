"""The line that an agent is told when it has committed a fix and explained the cause."""

import re
import time
from contextlib import suppress

from waypost.history.messages import explanation_of
from waypost.repo.git.command import Git, GitError
from waypost.repo.git.log import Commit, commits

HINT = (
    "Waypost: that commit explains the cause of a bug. A trap which could recur is worth "
    "proposing, with the `propose` tool; a one-off slip is not."
)

# The command that made the commit may go on to push or to test. An older HEAD is not its work.
_RECENT_SECONDS = 600
_FIX = r"(?i)\b(?:(?:hot|bug)?fix(?:e[sd]|ing)?|bug|regression|crash(?:es)?|repair|prevent)\b"
_CHORE = (
    r"(?i)^(?:docs?|style|chore|feat|refactor)\b"
    r"|\b(?:typos?|spelling|lint\w*|formatting|whitespace|readme|changelog)\b"
)
# A cause is named, or told as a chain: "the key was new, so the card was charged twice".
_CAUSE = (
    r"(?i)\b(?:because|due to|caus(?:e[sd]?|ing)|(?:led|leads|leading) to|result(?:s|ed|ing) in"
    r"|which (?:made|makes|meant|means|left|broke)|the (?:problem|bug|issue|reason) (?:is|was))\b"
    r"|, (?:so|since) (?!that\b)"
)
# A body that only says what the fix does is in the present. One in the past says what went wrong.
_PAST = r"(?i)\b(?:(?:was|were|did|had)(?:n't)?|previously)\b"


def has_just_fixed(git: Git) -> bool:
    """Whether HEAD is a new commit that fixes something and says why it went wrong."""
    with suppress(GitError):
        for head in commits(git, "-1"):
            return time.time() - head.time < _RECENT_SECONDS and _explains_a_fix(head)
    return False


def _explains_a_fix(commit: Commit) -> bool:
    if commit.is_merge or not re.search(_FIX, commit.subject) or re.search(_CHORE, commit.subject):
        return False
    body = " ".join(explanation_of(commit.body).text.split())
    return bool(re.search(_CAUSE, f"{commit.subject} {body}") or re.search(_PAST, body))
