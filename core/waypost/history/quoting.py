"""A commit's explanation as it is shown or recorded. It is untrusted, so it is redacted first."""

import re
from typing import NamedTuple

from waypost.history.messages import Explanation, explanation_of, is_revert, issues_in
from waypost.privacy.display import one_line, printable
from waypost.privacy.secrets import redact
from waypost.repo.git.command import Git
from waypost.repo.git.file_log import Logged, logged_commit
from waypost.repo.git.log import Commit, commits, first_parents_between
from waypost.repo.git.refs import existing_commit
from waypost.values.history import PastCommit

_SUBJECT_CHARS, _AUTHOR_CHARS = 200, 80
_MOST_ISSUES = 6


def quoted(git: Git, logged: Logged, merge_tip: str | None) -> PastCommit:
    """If the commit gives no reason, its merge is looked for in the history of `merge_tip`."""
    commit = _safe(logged.commit)
    explanation = explanation_of(commit.body)
    past = PastCommit(
        commit=commit.id,
        subject=one_line(commit.subject, _SUBJECT_CHARS),
        reason=explanation.text,
        date=logged.date,
        author=one_line(redact(logged.author), _AUTHOR_CHARS),
        issues=_issues(commit),
        revert=is_revert(commit.subject, commit.body),
    )
    merge = None if explanation.is_stated or not merge_tip else merge_of(git, commit.id, merge_tip)
    if merge is None:
        return past
    merge = _safe(merge)
    past = past._replace(issues=_issues(commit, merge))
    said = merge_explanation(merge, commit)
    return past._replace(reason=said.text, merge=merge.id) if said.is_stated else past


def _safe(commit: Commit) -> Commit:
    subject, _, body = printable(redact(f"{commit.subject}\n{commit.body}")).partition("\n")
    return commit._replace(subject=subject, body=body)


def _issues(*commits: Commit) -> tuple[str, ...]:
    messages = "\n".join(f"{commit.subject}\n{commit.body}" for commit in commits)
    return issues_in(messages)[:_MOST_ISSUES]


class Quotation(NamedTuple):
    commit: str
    title: str
    body: str


def quotation_of(git: Git, revision: str) -> Quotation:
    """The subject, and the explanation with the issues that it does not name itself."""
    past = quoted(git, logged_commit(git, existing_commit(git, revision)), merge_tip="HEAD")
    title = re.sub(r"(?: *\(#\d+\))+$", "", past.subject).rstrip(".")
    issues = [issue for issue in past.issues if issue not in past.reason]
    see = f"See {', '.join(issues)}." if issues else ""
    return Quotation(past.commit, title, "\n\n".join(filter(None, (past.reason or title, see))))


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
