"""A pull request and its discussion, from the cache or from GitHub. All is redacted on arrival."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from waypost.history.forge.access import Api, ForgeError, Missing
from waypost.privacy.display import one_line, printable
from waypost.privacy.ignore import IgnoreRules
from waypost.privacy.secrets import redact, redact_file
from waypost.store.cache import Cache
from waypost.values.history import Pull
from waypost.values.remote import Remote

if TYPE_CHECKING:
    from threading import Event

    from waypost.history.forge.client import Client

# A merged pull request seldom changes. A commit that has none may get one soon.
_KEPT_SECONDS, _ABSENCE_KEPT_SECONDS = 30 * 86_400, 3_600
_TEXT_CHARS = 20_000
_REPOSITORY = r"\w[\w.-]*/\w[\w.-]*"


class Described(NamedTuple):
    repository: str
    number: int
    url: str
    title: str
    body: str
    lists: list[str]  # the paths of its discussion that may have anything


class Comment(NamedTuple):
    thread: int
    url: str
    author: str
    text: str
    path: str = ""  # of a review comment: the file, the line it is on, and the line above that
    line: str = ""
    above: str = ""


class GitHub:
    def __init__(
        self,
        api: Api,
        remote: Remote,
        cache: Cache,
        ignore: IgnoreRules,
        deadline: float,
        cancel: Event | None,
    ) -> None:
        self._api = api
        self._remote = remote
        self._cache = cache
        self._ignore = ignore
        self._deadline = deadline
        self._cancel = cancel

    def pull_of(self, commit: str, named: Pull | None) -> Described | None:
        """`named` is the pull request that git knows, if it knows one."""
        own = self._remote.repository
        key = f"{named.url} {own}" if named else f"{commit} {own}"
        found = self._remembered(key, lambda: self._find(commit, named))
        return Described(*found) if found else None

    def comments(self, pull: Described) -> Iterator[Comment]:
        for path in pull.lists:
            with suppress(Missing):
                comments = map(Comment._make, self._comments(path, pull))
                yield from (each for each in comments if not self._is_hidden(each.path))

    def _find(self, commit: str, named: Pull | None) -> Described | None:
        """A fork has its parent's commits, but not its pull requests."""
        own = self._remote.repository
        if found := self._find_in(own, commit, named):
            return found
        parent = self._remembered(f"parent {own}", lambda: [self._parent(own)])[0]
        return self._find_in(parent, commit, named) if parent else None

    def _find_in(self, repository: str, commit: str, named: Pull | None) -> Described | None:
        """A number in a subject may be an issue's, and after a rebase there is none."""
        home = (named and named.repository) or repository
        if named and (found := self._first(f"repos/{home}/pulls/{named.number}")):
            return self._described(home, found)
        pulls = self._first(f"repos/{repository}/commits/{commit}/pulls") or []
        merged = [pull for pull in pulls if pull.get("merged_at")] or pulls
        if not merged:
            return None
        base = _name_of((merged[0].get("base") or {}).get("repo"))
        return self._described(base or repository, merged[0])

    def _parent(self, repository: str) -> str:
        """Also tells a repository that is private from a pull request that is not there."""
        try:
            return _name_of(next(self._client.pages(f"repos/{repository}")).get("parent"))
        except Missing:
            if self._client.has_answered:
                return ""
            raise

    def _first(self, path: str) -> Any:
        try:
            return next(self._client.pages(path))
        except Missing:
            return None

    def _described(self, repository: str, pull: Any) -> Described:
        number = int(pull["number"])
        counts = {
            f"pulls/{number}/comments": pull.get("review_comments"),
            f"issues/{number}/comments": pull.get("comments"),
            f"pulls/{number}/reviews": None,
        }
        return Described(
            repository,
            number,
            _web(pull.get("html_url")) or self._remote.pull_url(number, repository),
            one_line(_safe(pull.get("title")), 200),
            _safe(pull.get("body")),
            [f"repos/{repository}/{path}" for path, count in counts.items() if count != 0],
        )

    def _comments(self, path: str, pull: Described) -> list[Any]:
        def fetch() -> list[list[Comment]]:
            items = (item for page in self._client.pages(f"{path}?per_page=100") for item in page)
            return [[_comment(item, pull) for item in items if self._is_quotable(item)]]

        return list(self._remembered(path, fetch)[0])

    def _is_quotable(self, item: Any) -> bool:
        is_bot = (item.get("user") or {}).get("type") == "Bot"
        return bool(item.get("body")) and not (is_bot or self._is_hidden(item.get("path")))

    def _is_hidden(self, path: str | None) -> bool:
        return bool(path and self._ignore.ignores(path))

    def _remembered(self, what: str, fetch: Callable[[], Any]) -> Any:
        """An old answer stands in where the forge gives none."""
        name = f"forge:{self._api.url} {what}"
        until, value = self._cache.get(name) or (0, None)
        if until > time.time():
            return value
        try:
            value = fetch()
        except ForgeError:
            if value:
                return value
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            cause = f"{self._api.host} did not answer as GitHub's API does. Check `forge.api`."
            raise ForgeError(cause) from None
        kept = _KEPT_SECONDS if value else _ABSENCE_KEPT_SECONDS
        self._cache.update({name: [time.time() + kept, value]})
        return value

    @cached_property
    def _client(self) -> Client:
        from waypost.history.forge.client import Client

        return Client(self._api, self._cache, self._deadline, self._cancel)


def _comment(item: Any, pull: Described) -> Comment:
    """A review comment is on the last line of its hunk. GitHub's own `line` is often null."""
    path = item.get("path") or ""
    hunk = (line for line in (item.get("diff_hunk") or "").split("\n")[1:] if line[:1] != "\\")
    lines = redact_file(path, "\n".join(line[1:] for line in _new_side([*hunk]))).split("\n")
    above, line = ["", *lines][-2:]
    return Comment(
        int(item.get("in_reply_to_id") or item["id"]),
        _web(item.get("html_url")) or pull.url,
        one_line(_safe((item.get("user") or {}).get("login")), 80) or "ghost",
        _safe(item["body"]),
        path,
        line[:_TEXT_CHARS],
        above[:_TEXT_CHARS],
    )


def _name_of(repository: Any) -> str:
    name: str = (repository or {}).get("full_name", "")
    return name if re.fullmatch(_REPOSITORY, name, re.ASCII) else ""


def _new_side(hunk: list[str]) -> list[str]:
    """Nothing for a comment on a line that was deleted."""
    return [] if not hunk or hunk[-1][:1] == "-" else [line for line in hunk if line[:1] != "-"]


def _safe(text: str | None) -> str:
    return printable(redact(text or ""))[:_TEXT_CHARS]


def _web(url: str | None) -> str | None:
    """The forge's text is untrusted, and so is an address that it gives."""
    return url if url and re.fullmatch(r"https?://[\w.:-]+/[\w./#-]*", url, re.ASCII) else None
