"""How the index holds an entry: its document, and the terms that find it."""

import re

from waypost.records.index.codec import decoder, shape_of
from waypost.records.record import Entry, Record
from waypost.repo.digests import digest

# The prefix of each kind of term. Search and tripwires add their own.
ID, ALIAS, KIND, STATUS, AUTHORITY = "i:", "a:", "k:", "s:", "h:"
PATH, SCOPE, LINK_TO, TITLE_WORD = "p:", "g:", "l:", "t:"
ACTIVE = "active"

# Raise this when the terms made from an entry change. A change of fields needs nothing.
_TERMS_VERSION = 2
FORMAT = f"{_TERMS_VERSION}-{digest(shape_of(Entry), 4).hex()}"

entry_from = decoder(Entry)
record_from = decoder(Record)


def terms_of(entry: Entry) -> dict[str, int]:
    record = entry.record
    terms = [
        ID + record.id,
        KIND + record.kind,
        STATUS + record.status,
        AUTHORITY + entry.authority,
    ]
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
