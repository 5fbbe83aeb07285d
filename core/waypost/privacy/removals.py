"""Telling a person which secrets were taken out of what they gave.

Input is cleaned in many places, far below the adapter that can speak. Those places call `note`, and
an adapter listens with `removals` for as long as one request runs.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from waypost.privacy.secrets import REDACTED, secrets_in

_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)


@contextmanager
def removals() -> Iterator[list[str]]:
    """A list that gains one sentence for each sort of secret that is removed meanwhile."""
    notices: list[str] = []
    token = _notices.set(notices)
    try:
        yield notices
    finally:
        _notices.reset(token)


def note(*given: str) -> None:
    """Say that these texts are about to be stored without their secrets."""
    if (notices := _notices.get()) is None:
        return
    for what in (secret.what for text in given for secret in secrets_in(text)):
        notice = f"Redacted what looks like {what}: {REDACTED} stands in its place."
        if notice not in notices:
            notices.append(notice)
