"""What one agent has been told in one conversation. It holds ids and digests, and no text."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from waypost.files import UNSTABLE, read_checksummed, stable_stamp
from waypost.text import digests

if TYPE_CHECKING:
    from waypost.values.event import HookEvent
    from waypost.values.record import Record, View

FOLDER = "conversations"  # among the local stores, with a file for each

# A conversation that is resumed after this long is told things afresh.
KEPT_SECONDS = 14 * 86_400
# Far more than an agent's context holds. Past it the oldest are forgotten.
_MAX_ITEMS = 300
_MAX_BYTES = 4 << 20


def digest(*parts: object) -> str:
    return digests.digest(json.dumps(parts), 6).hex()


def content_digest(record: Record) -> str:
    """A digest of what a record says. Pinning or verifying it again changes nothing."""
    return digest(record.kind, record.title, record.body)


def name_of(worktree_name: str, event: HookEvent) -> str:
    return digest(worktree_name, event.conversation, event.subagent)


def file_key(file: str, ignore_file: str, version: str, read_ns_ago: int = 0) -> str:
    """It stands for a file with these ignore rules and records. Empty if one has just changed."""
    stamps = [stable_stamp(path, read_ns_ago) for path in (file, ignore_file)]
    return "" if UNSTABLE in stamps else digest(file, version, stamps)


def stored_in(file: str) -> bytes:
    """Empty for a new conversation, and for one whose file is damaged."""
    return bytes(read_checksummed(file, _MAX_BYTES) or b"")


class Conversation:
    def __init__(self, stored: bytes = b"") -> None:
        self.stored = stored
        state = json.loads(stored) if stored else {}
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
        # Of the records, when `delivered` was last compared with them.
        self.version: str = state.get("version", "")
        # Of each file whose records have all been delivered, `file_key`.
        self.exhausted: list[str] = list(state.get("exhausted", ()))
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
        self.delivered, self.exhausted, self.briefing = {}, [], ""

    def encode(self) -> bytes:
        return json.dumps(self._state(), separators=(",", ":")).encode()

    def _state(self) -> dict[str, Any]:
        return {
            "heard": dict(list(self.delivered.items())[-_MAX_ITEMS:]),
            "owed": dict(list(self.owed.items())[-_MAX_ITEMS:]),
            "done": self._done[-_MAX_ITEMS:],
            "exhausted": self.exhausted[-_MAX_ITEMS:] if len(self.delivered) <= _MAX_ITEMS else [],
            "briefing": self.briefing,
            "owes_briefing": self.owes_briefing,
            "restarted": self.restarted,
            "version": self.version if self.delivered else "",
        }
