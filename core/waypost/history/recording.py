"""A commit's explanation as the text of a record."""

import re
from typing import NamedTuple

from waypost.history.quoting import quoted
from waypost.repo.git.command import Git
from waypost.repo.git.file_log import logged_commit
from waypost.repo.git.refs import existing_commit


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
