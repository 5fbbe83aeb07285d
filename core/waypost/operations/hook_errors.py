"""The last time that a hook failed open. A plain file, so that it works when no store does."""

import json
from contextlib import suppress
from typing import NamedTuple

from waypost.errors import WaypostError
from waypost.files import read_regular, write_atomically
from waypost.layout import Layout
from waypost.privacy.display import one_line
from waypost.privacy.secrets import redact

_FILE = "hook-failure.json"
_CAUSE_CHARS = 500


class Failure(NamedTuple):
    time: str  # UTC
    host: str
    cause: str


def note_failure(layout: Layout, host: str, cause: str) -> None:
    """Never fails, and never writes to a repository that has no `.waypost/`."""
    from time import gmtime, strftime

    now = strftime("%Y-%m-%dT%H:%M:%SZ", gmtime())
    failure = Failure(now, one_line(redact(host), 40), one_line(redact(cause), _CAUSE_CHARS))
    with suppress(OSError, WaypostError):
        if layout.has_folder:
            layout.hide_local()
            layout.make_local()
            data = json.dumps(failure._asdict()).encode()
            write_atomically(layout.local / _FILE, data, sync=False)


def last_failure(layout: Layout) -> Failure | None:
    try:
        fields = json.loads(read_regular(layout.local / _FILE, 16 * _CAUSE_CHARS) or b"")
        return Failure(*(str(fields[name]) for name in Failure._fields))
    except (ValueError, KeyError, TypeError):
        return None
