"""The pages of a commit, its pull request and its issues, from its message and the remote."""

import re

from waypost.repo.git.log import Commit
from waypost.values.history import PastCommit, Pull, Reference
from waypost.values.remote import Forge, Remote

_NAMED = r"(?P<repository>\w[\w.-]*(?:/\w[\w.-]*)+)?"
_NUMBER = r"(?P<number>[0-9]{1,9})\b"
# How the forges, and bots such as bors, write a merge's subject or a squashed commit's.
_IN_SUBJECT = (
    rf"(?i)^(?:(?:auto |rollup )?merged? (?:of |pr )?)?(?:pull request )?(?<= ){_NAMED}#{_NUMBER}",
    rf"^Merge pull request '.*' \({_NAMED}#{_NUMBER}\) from ",
    rf"\((?:pull request )?{_NAMED}#{_NUMBER}\)\.?$",
)
# On GitLab, `#12` is always an issue.
_IN_GITLAB = (rf"(?m)^See merge request {_NAMED}!{_NUMBER}", rf"\A.*\({_NAMED}!{_NUMBER}\)\n")


def linked(past: PastCommit, remote: Remote | None, *landings: Commit) -> PastCommit:
    """`landings` are the commits that may name its pull request, the surest first."""
    pull = (
        next(filter(None, (_pull_of(each, remote) for each in landings)), None) if remote else None
    )
    urls = ((name, _url_of(name, remote, pull)) for name in past.issues)
    return past._replace(
        url=remote.commit_url(past.commit) if remote else None,
        links=tuple(Reference(name, url) for name, url in urls if url),
        pull=pull,
    )


def _pull_of(commit: Commit, remote: Remote) -> Pull | None:
    is_gitlab = remote.forge == Forge.GITLAB
    text = f"{commit.subject}\n{commit.body}" if is_gitlab else commit.subject
    for pattern in _IN_GITLAB if is_gitlab else _IN_SUBJECT:
        if found := re.search(pattern, text, re.ASCII):
            number, repository = int(found["number"]), found["repository"] or ""
            return Pull(number, remote.pull_url(number, repository), repository=repository)
    return None


def _url_of(name: str, remote: Remote | None, pull: Pull | None) -> str | None:
    if "://" in name:
        return name if re.fullmatch(r"https?://[\w.:-]+/[\w./?#=&%+~:,;-]*", name) else None
    found = re.fullmatch(rf"{_NAMED}#{_NUMBER}", name, re.ASCII)
    if not (found and remote):
        return None
    number, repository = int(found["number"]), found["repository"] or ""
    if pull and pull.url == remote.pull_url(number, repository) and remote.forge != Forge.GITLAB:
        return pull.url
    return remote.issue_url(number, repository)
