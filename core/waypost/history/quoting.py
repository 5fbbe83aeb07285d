"""A commit's explanation as it is shown or recorded. It is untrusted, so it is redacted first."""

import re
from collections.abc import Iterable, Mapping

from waypost.history.excerpts import excerpt
from waypost.history.links import linked
from waypost.history.messages import (
    BULLET,
    EXPLANATION_CHARS,
    Explanation,
    explanation_of,
    is_revert,
    issues_in,
)
from waypost.privacy.display import one_line, printable
from waypost.privacy.secrets import redact
from waypost.repo.git.command import Git
from waypost.repo.git.file_log import Logged, logged_commit
from waypost.repo.git.log import Commit, commits, first_parents_between, merged_subjects
from waypost.repo.git.refs import existing_commit
from waypost.values.history import PastCommit, Quotation
from waypost.values.remote import Remote

_SUBJECT_CHARS, _AUTHOR_CHARS = 200, 80
_MOST_ISSUES = 6


def quoted(
    git: Git,
    logged: Logged,
    merge_tip: str | None,
    remote: Remote | None = None,
    wanted: Mapping[str, float] | None = None,
) -> PastCommit:
    """Its merge, which may give its reason and its pull request, is looked for below `merge_tip`.

    Of a long explanation, the part with the `wanted` words is quoted.
    """
    commit, wanted = _safe(logged.commit), wanted or {}
    reason, passage = quotes_from(commit.body, wanted)
    past = PastCommit(
        commit=commit.id,
        subject=one_line(commit.subject, _SUBJECT_CHARS),
        reason=reason,
        date=logged.date,
        author=one_line(redact(logged.author), _AUTHOR_CHARS),
        issues=_issues(commit),
        revert=is_revert(commit.subject, commit.body),
        passage=passage,
    )
    is_stated = Explanation(reason).is_stated
    merge = merge_of(git, commit.id, merge_tip) if merge_tip and (remote or not is_stated) else None
    if merge is None:
        return linked(past, remote, commit)
    merge = _safe(merge)
    if not is_stated:
        past = past._replace(issues=_issues(commit, merge))
        reason, passage = quotes_from(merge_description(git, merge, commit), wanted)
        if Explanation(reason).is_stated:
            past = past._replace(reason=reason, passage=passage, merge=merge.id)
    return linked(past, remote, merge, commit)


def quotes_from(body: str, wanted: Mapping[str, float]) -> tuple[str, str]:
    """A message's explanation, and the shorter passage that bears most on the words."""
    reason = whole = explanation_of(body, most_chars=None).text
    passage = excerpt(whole, wanted)
    if len(whole) > EXPLANATION_CHARS:
        reason = explanation_of(body).text
        if not wanted:
            passage = excerpt(reason, wanted)
        elif passage not in reason:
            reason = (
                f"{explanation_of(body, EXPLANATION_CHARS - len(passage) - 2).text}\n\n{passage}"
            )
    return reason, passage


def _safe(commit: Commit) -> Commit:
    subject, _, body = printable(redact(f"{commit.subject}\n{commit.body}")).partition("\n")
    return commit._replace(subject=subject, body=body)


def _issues(*commits: Commit) -> tuple[str, ...]:
    messages = "\n".join(f"{commit.subject}\n{commit.body}" for commit in commits)
    return issues_in(messages)[:_MOST_ISSUES]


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


def merge_description(git: Git, merge: Commit, merged: Commit) -> str:
    """What a merge says besides that it merges, and besides the subjects of what it merged."""
    title = "" if re.match(r"(?i)(?:auto )?merged?\b", merge.subject) else merge.subject
    body = merge.body
    if re.search(rf"(?m)^(?: +|{BULLET})", body):
        body = _without_listed(body, merged_subjects(git, merge.id))
    paragraphs = re.split(r"\n\s*\n", f"{title}\n\n{body}".strip())
    return "\n\n".join(text for text in paragraphs if not _repeats(text, merged.subject))


def _without_listed(body: str, subjects: Iterable[str]) -> str:
    listed = set(subjects)
    return re.sub(
        rf"(?m)^(?: *{BULLET}| +)(.+)\n?(?:  \.\.\.\n)?",
        lambda line: "" if line[1].strip() in listed else line[0],
        body,
    )


def _repeats(text: str, subject: str) -> bool:
    words, known = (set(re.findall(r"[^\W\d]+", each.lower())) for each in (text, subject))
    return len(words - known) <= 1 and len(known - words) <= 1
