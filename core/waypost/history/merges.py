"""Where a commit says nothing, the merge that brought it in may."""

import re

from waypost.history.messages import Explanation, explanation_of
from waypost.repo.git.command import Git
from waypost.repo.git.log import Commit, commits, first_parents_between


def merge_of(git: Git, commit: str, tip: str = "HEAD") -> Commit | None:
    """The merge that brought a commit into the main line of `tip`. None if it was made there.

    It walks the history between the two, so give the nearest `tip` that is known.
    """
    first_parents = first_parents_between(git, commit, tip)
    oldest = next(iter(first_parents), None)
    while oldest and first_parents[oldest] in first_parents:
        oldest = first_parents[oldest]
    if oldest is None or first_parents[oldest] == commit:
        return None
    return next(commits(git, f"{oldest}^!"), None)


def merge_explanation(merge: Commit, merged: Commit) -> Explanation:
    """What a merge says besides that it merges, and besides the subject of what it merged."""
    title = "" if re.match(r"(?i)(?:auto )?merged?\b", merge.subject) else merge.subject
    paragraphs = re.split(r"\n\s*\n", f"{title}\n\n{merge.body}".strip())
    news = (text for text in paragraphs if not _repeats(text, merged.subject))
    return explanation_of("\n\n".join(news))


def _repeats(text: str, subject: str) -> bool:
    words, known = (set(re.findall(r"[^\W\d]+", each.lower())) for each in (text, subject))
    return len(words - known) <= 1 and len(known - words) <= 1
