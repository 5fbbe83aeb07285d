"""What a person should hear about a request that succeeded.

It is found far below the adapter that can speak. Such places call `warn`, and an adapter listens
with `collected_notices` for as long as one request runs.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from waypost.errors import Notice
from waypost.privacy.secrets import REDACTED, secrets_in

_notices: ContextVar[list[Notice] | None] = ContextVar("notices", default=None)


@contextmanager
def collected_notices() -> Iterator[list[Notice]]:
    notices: list[Notice] = []
    token = _notices.set(notices)
    try:
        yield notices
    finally:
        _notices.reset(token)


def warn(*notices: Notice) -> None:
    if (heard := _notices.get()) is not None:
        heard += [notice for notice in dict.fromkeys(notices) if notice not in heard]


def warn_of_secrets(*given: str) -> None:
    """Say that these texts are about to be stored without their secrets."""
    if _notices.get() is not None:
        for what in (secret.what for text in given for secret in secrets_in(text)):
            warn(Notice(f"Redacted what looks like {what}: {REDACTED} stands in its place."))
