"""Reading a host's JSON, in which any field may be missing, renamed or of the wrong type."""

import re
from typing import Any

Fields = dict[str, Any]


def first(fields: Fields, kind: type, *names: str) -> Any:
    """The first of those fields that has that type, or None."""
    return next((fields[name] for name in names if type(fields.get(name)) is kind), None)


def text(fields: Fields, *names: str) -> str | None:
    found: str | None = first(fields, str, *names)
    # JSON can spell half of a surrogate pair, which no file or store can hold.
    return found if found is None or found.isascii() else found.encode(errors="replace").decode()


def path(fields: Fields, *names: str) -> str:
    """Empty if there is none. Editors sometimes give a URI, or `/c:/` for a drive."""
    given = text(fields, *names) or ""
    if given.startswith("file://"):
        from urllib.parse import unquote

        given = unquote(given.removeprefix("file://"))
    if given[2:3] == ":" and re.match(r"/[A-Za-z]:[/\\]", given):
        given = given[1:]
    return "" if "\0" in given else given
