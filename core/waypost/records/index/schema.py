"""How the index holds an entry: its document, and the terms that find it."""

import re

from waypost.records.cited_names import TAIL, lines_with
from waypost.records.index.codec import decoder, shape_of
from waypost.store.index import Reader
from waypost.text.digests import digest
from waypost.values.record import Entry, Record

# The prefix of each kind of term. Search and tripwires add their own.
ID, ALIAS, KIND, STATUS, AUTHORITY = "i:", "a:", "k:", "s:", "h:"
PATH, SCOPE, LINK_TO, TITLE_WORD = "p:", "g:", "l:", "t:"
CITED_AS, NAME_TAIL, NAME_SIGN = "c:", "ct:", "cs:"
PINNED_BLOB = "pb:"
ACTIVE = "active"

# Raise this when the terms made from an entry change. A change of fields needs nothing.
_TERMS_VERSION = 9
FORMAT = f"{_TERMS_VERSION}-{digest(shape_of(Entry), 4).hex()}"


entry_from = decoder(Entry)
record_from = decoder(Record)


def terms_of(entry: Entry) -> dict[str, int]:
    record = entry.record
    terms = [
        ID + record.id,
        trace_of(record.id),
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


def blobs_of(path: str) -> str:
    """Before a blob: the term of the records whose pins in the file were all made on that blob."""
    return f"{PINNED_BLOB}{path}\0"


def plain_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def trace_of(name: str) -> str:
    """The term by which `lines_that_may_cite` notices a name in a text, at little cost."""
    if tail := re.search(TAIL, name):
        return NAME_TAIL + tail[0]
    if name.startswith("adr "):
        return NAME_SIGN + "adr"
    if "/" in name:  # an ADR's file
        return f"{NAME_SIGN}.{name.rpartition('.')[2]}"
    # Another tool's ids look like `decision.two_regions`. A plain word is cited by its card.
    return NAME_SIGN + (f"{name.partition('.')[0]}." if "." in name else "cards/")


def lines_that_may_cite(text: str, index: Reader) -> list[int]:
    """The lines, from 0, that have a part of some record's name."""
    tails = index.present(NAME_TAIL + tail.lower() for tail in set(re.findall(TAIL, text)))
    parts = [*index.terms(NAME_SIGN), *(term.removeprefix(NAME_TAIL) for term in tails)]
    return lines_with(text, parts)


def folders_of(path: str) -> list[str]:
    """`a/b/c.py` is in `a` and `a/b`."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]


def literal_folder(glob: str) -> str:
    """The folder that holds every match of the glob; empty for the root."""
    return re.split(r"[*?\[\\]", glob.removeprefix("./").strip("/"))[0].rpartition("/")[0]
