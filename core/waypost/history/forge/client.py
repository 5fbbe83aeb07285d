"""GET requests to GitHub's REST API: one at a time, to one origin, and within a deadline."""

import json
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from email.message import Message
from functools import cached_property
from http.client import HTTPException
from threading import Event, Thread
from typing import Any, NamedTuple, TypeVar
from urllib import request
from urllib.parse import urljoin, urlsplit

from waypost.history.forge.access import Api, ForgeError, Missing
from waypost.history.forge.tokens import token_for
from waypost.store.cache import Cache
from waypost.version import VERSION

T = TypeVar("T")

_HEADERS = {
    "Accept": "application/vnd.github+json",
    "User-Agent": f"waypost/{VERSION}",
    "X-GitHub-Api-Version": "2022-11-28",
}
_MOST_BYTES = 32 << 20
_MOST_PAGES, _MOST_REDIRECTS = 10, 3
# How long to keep away when a limit is reached and the forge does not say, and at most.
_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 60, 3_600
_POLL_SECONDS = 0.05


class _Response(NamedTuple):
    status: int
    headers: Message
    body: bytes


class Client:
    def __init__(self, api: Api, cache: Cache, deadline: float, cancel: Event | None) -> None:
        self.has_answered = False
        self._api = api
        self._cache = cache
        self._deadline = deadline
        self._cancel = cancel or Event()

    def pages(self, path: str) -> Iterator[Any]:
        """The JSON at a path, and on each page that follows it."""
        url: str | None = f"{self._api.url}/{path}"
        for _ in range(_MOST_PAGES):
            if url is None:
                return
            response = self._followed(url)
            yield json.loads(response.body)
            following = re.search(r'<([^>]*)>; *rel="next"', response.headers.get("Link", ""))
            url = urljoin(url, following[1]) if following else None

    def _followed(self, url: str) -> _Response:
        for _ in range(_MOST_REDIRECTS + 1):
            response = self._get(url)
            if response.status == 200:
                self.has_answered = True
                return response
            if not (300 <= response.status < 400 and "Location" in response.headers):
                break
            url = urljoin(url, response.headers["Location"])
        raise self._refusal(response)

    def _get(self, url: str) -> _Response:
        host = self._api.host
        if urlsplit(url)[:2] != urlsplit(self._api.url)[:2]:
            raise ForgeError(f"{host} pointed to another host, which is never followed.")
        token = self._token
        if (until := self._cache.get(self._pause) or 0) > time.time():
            raise self._limited(until)
        headers = _HEADERS | ({"Authorization": f"Bearer {token}"} if token else {})
        try:
            return self._in_time(lambda: self._send(request.Request(url, headers=headers)))
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            said = getattr(cause, "strerror", None) or type(cause).__name__
            raise ForgeError(f"{host} cannot be reached ({said}).") from None

    def _send(self, asked: request.Request) -> _Response:
        """Without urllib's own handlers, which would follow a redirect with the token."""
        opener = request.OpenerDirector()
        proxies = request.ProxyHandler({} if self._api.is_local else None)
        for handler in (proxies, request.HTTPHandler(), request.HTTPSHandler()):
            opener.add_handler(handler)
        with opener.open(asked, timeout=self._seconds_left() + 1) as response:
            return _Response(response.status, response.headers, response.read(_MOST_BYTES))

    def _in_time(self, work: Callable[[], T]) -> T:
        """On a thread that can be left behind: no timeout covers a name's look-up, or a trickle."""
        result: Future[T] = Future()

        def run() -> None:
            try:
                result.set_result(work())
            except Exception as error:
                result.set_exception(error)

        thread = Thread(target=run, name="forge", daemon=True)
        while self._seconds_left() and not self._cancel.is_set():
            if thread.ident is None:
                thread.start()
            thread.join(_POLL_SECONDS)
            if result.done():
                return result.result()
        raise ForgeError(
            f"{self._api.host} did not answer in time. Ask again, or raise `history.seconds`."
        )

    def _refusal(self, response: _Response) -> ForgeError:
        status, headers, host = response.status, response.headers, self._api.host
        is_spent = headers.get("X-RateLimit-Remaining") == "0"
        if status == 429 or (status == 403 and (is_spent or "Retry-After" in headers)):
            until = _end_of_pause(headers, is_spent=is_spent)
            self._cache.update({self._pause: until})
            return self._limited(until)
        step = "Check your token's access." if self._token else self._needs_token
        if status in (404, 422):
            return Missing(f"{host} does not show this repository (HTTP {status}). {step}")
        if status in (401, 403):
            return ForgeError(f"{host} refused access (HTTP {status}). {step}")
        return ForgeError(f"{host} failed (HTTP {status}).")

    def _limited(self, until: float) -> ForgeError:
        clock = time.strftime("%H:%M", time.localtime(until + 59))
        step = "" if self._token else f" {self._needs_token}"
        return ForgeError(f"{self._api.host}'s rate limit is reached, until {clock}.{step}")

    def _seconds_left(self) -> float:
        return max(self._deadline - time.monotonic(), 0)

    @property
    def _needs_token(self) -> str:
        if not self._api.is_private:
            return "A token is sent only over https."
        return f"Set {self._api.variables[0]}, or run `gh auth login`."

    @property
    def _pause(self) -> str:
        return f"forge-pause:{self._api.url}:{bool(self._token)}"

    @cached_property
    def _token(self) -> str | None:
        return self._in_time(lambda: token_for(self._api, self._seconds_left() / 3))


def _end_of_pause(headers: Message, *, is_spent: bool) -> float:
    now, after, reset = time.time(), headers["Retry-After"], headers["X-RateLimit-Reset"]
    if after and after.isdecimal():
        until = now + float(after)
    else:
        until = float(reset) if is_spent and reset and reset.isdecimal() else now + _PAUSE_SECONDS
    return min(until, now + _LONGEST_PAUSE_SECONDS)
