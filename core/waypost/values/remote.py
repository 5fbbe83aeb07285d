"""A repository on a forge, and the addresses of its pages. It holds no credential."""

from enum import StrEnum
from typing import NamedTuple


class Forge(StrEnum):
    GITHUB = "github"
    GITLAB = "gitlab"
    BITBUCKET = "bitbucket"
    BITBUCKET_SERVER = "bitbucket-server"
    GITEA = "gitea"


class _Pages(NamedTuple):
    commit: str
    pull: str
    issue: str | None


_PAGES = {
    Forge.GITHUB: _Pages("commit", "pull", "issues"),
    Forge.GITLAB: _Pages("-/commit", "-/merge_requests", "-/issues"),
    Forge.BITBUCKET: _Pages("commits", "pull-requests", "issues"),
    Forge.BITBUCKET_SERVER: _Pages("commits", "pull-requests", None),
    Forge.GITEA: _Pages("commit", "pulls", "issues"),
}


class Remote(NamedTuple):
    """Where a method takes a `repository`, it names another one on the same site."""

    forge: Forge
    site: str  # such as https://github.com
    repository: str  # such as owner/name

    def commit_url(self, commit: str) -> str:
        return f"{self.site}/{self.repository}/{_PAGES[self.forge].commit}/{commit}"

    def pull_url(self, number: int, repository: str = "") -> str:
        return f"{self.site}/{repository or self.repository}/{_PAGES[self.forge].pull}/{number}"

    def issue_url(self, number: int, repository: str = "") -> str | None:
        page = _PAGES[self.forge].issue
        return page and f"{self.site}/{repository or self.repository}/{page}/{number}"
