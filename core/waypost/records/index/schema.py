"""How the index holds an entry: its document, and the terms that find it."""

import re
from typing import Any

from waypost.pins.pin import Pin, Place
from waypost.records.record import Entry, Link, Origin, Record

# The prefix of each kind of term. Search and tripwires add their own.
ID, ALIAS, KIND, STATUS, HOME = "i:", "a:", "k:", "s:", "h:"
PATH, SCOPE, LINK_TO, TITLE_WORD = "p:", "g:", "l:", "t:"
ACTIVE = "active"


def entry_from(document: list[Any]) -> Entry:
    fields, home, path, private, scope_regex = document
    return Entry(record_from(fields), home, path, private, tuple(scope_regex))


def record_from(fields: list[Any]) -> Record:
    tags, aliases, scope, pins, links, origin, patterns, errors = fields[6:14]
    return Record._make(
        (
            *fields[:6],
            tuple(tags),
            tuple(aliases),
            tuple(scope),
            tuple([Pin(Place(*place), anchor) for place, anchor in pins]),
            tuple([Link(*link) for link in links]),
            Origin(*origin),
            tuple(patterns),
            tuple(errors),
            *fields[14:16],
            tuple(fields[16]),
            fields[17],
        )
    )


def terms_of(entry: Entry) -> dict[str, int]:
    record = entry.record
    terms = [ID + record.id, KIND + record.kind, STATUS + record.status, HOME + entry.home]
    terms += [ACTIVE] if entry.active else []
    terms += [ALIAS + alias.casefold() for alias in record.aliases]
    terms += [PATH + pin.place.path for pin in record.pins]
    terms += [SCOPE + literal_folder(glob) for glob in record.scope]
    terms += [LINK_TO + link.target for link in record.links]
    terms += [TITLE_WORD + word for word in plain_words(record.title)]
    return dict.fromkeys(terms, 1)


def plain_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def folders_of(path: str) -> list[str]:
    """`a/b/c.py` is in `a` and `a/b`."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]


def literal_folder(glob: str) -> str:
    """The folder that holds every match of the glob; empty for the root."""
    return re.split(r"[*?\[\\]", glob.removeprefix("./").strip("/"))[0].rpartition("/")[0]
