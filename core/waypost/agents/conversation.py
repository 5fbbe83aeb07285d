"""What one agent has been told in one conversation. It holds ids and digests, and no text."""

import json
from collections.abc import Iterable
from typing import Any

from waypost.store.log import DAY, Log
from waypost.text import digests
from waypost.values.record import Record, View

# A conversation that is resumed after this long is told things afresh.
KEPT_SECONDS = 14 * DAY
# Far more than an agent's context holds. Past it the oldest are forgotten.
_MAX_ITEMS = 300


def digest(*parts: object) -> str:
    return digests.digest(json.dumps(parts), 6).hex()


def content_digest(record: Record) -> str:
    """A digest of what a record says. Pinning or verifying it again changes nothing."""
    return digest(record.kind, record.title, record.body)


class Conversation:
    def __init__(self, name: str, stored: dict[str, Any] | None) -> None:
        self.name = name
        self._stored = stored
        state = stored or {}
        # Each record's gist when it was delivered, and whether it needed review.
        self.delivered: dict[str, list[Any]] = dict(state.get("heard", {}))
        # Records for the next moment at which the agent can hear, each with its occasion.
        self.owed: dict[str, str] = dict(state.get("owed", {}))
        # Digests of what is done only once: events, denials and notices.
        self._done: list[str] = list(state.get("done", ()))
        self.briefing: str = state.get("briefing", "")  # a digest of the work state it was given
        # Owed from the outset, since the hook for its start may never have finished.
        self.owes_briefing: bool = state.get("owes_briefing", True)
        self.restarted: float = state.get("restarted", 0)  # when, if nothing has happened since
        self.version: str = state.get(
            "version", ""
        )  # of the records, when `delivered` was compared
        self._initial = self._state()

    @property
    def changed(self) -> bool:
        return self._state() != self._initial

    def mark_delivered(self, views: Iterable[View]) -> None:
        for view in views:
            self.delivered[view.record.id] = [content_digest(view.record), view.priority]

    def has_done(self, key: str) -> bool:
        return key in self._done

    def first_time(self, key: str) -> bool:
        """Whether this key is new to the conversation. It is then remembered."""
        if key in self._done:
            return False
        self._done.append(key)
        return True

    def forget_context(self) -> None:
        """The agent has lost what it was told. An edit that was denied is not denied again."""
        self.delivered, self.briefing = {}, ""

    def save(self, log: Log) -> bool:
        """Store the conversation.

        False if a parallel hook has saved since this one was read; then start again.
        """
        with log.writing():
            if log.get(self.name) != self._stored:
                return False
            log.set(self.name, self._state(), KEPT_SECONDS)
            return True

    def _state(self) -> dict[str, Any]:
        return {
            "heard": dict(list(self.delivered.items())[-_MAX_ITEMS:]),
            "owed": dict(list(self.owed.items())[-_MAX_ITEMS:]),
            "done": self._done[-_MAX_ITEMS:],
            "briefing": self.briefing,
            "owes_briefing": self.owes_briefing,
            "restarted": self.restarted,
            "version": self.version if self.delivered else "",
        }
