"""A commit as it is shown. Its message is untrusted, so it is redacted before anything else."""

from waypost.history.answer import PastCommit
from waypost.history.merges import merge_explanation, merge_of
from waypost.history.messages import explanation_of, is_revert, issues_in
from waypost.privacy.display import one_line, printable
from waypost.privacy.secrets import redact
from waypost.repo.git.command import Git
from waypost.repo.git.file_log import Logged
from waypost.repo.git.log import Commit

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
