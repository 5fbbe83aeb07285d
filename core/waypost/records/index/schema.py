"""How the index holds an entry: its document, and the terms that find it."""

import re

from waypost.records.index.codec import decoder, shape_of
from waypost.records.record import KINDS, Entry, Record
from waypost.repo.digests import digest

# The prefix of each kind of term. Search and tripwires add their own.
ID, ALIAS, KIND, STATUS, AUTHORITY = "i:", "a:", "k:", "s:", "h:"
PATH, SCOPE, LINK_TO, TITLE_WORD = "p:", "g:", "l:", "t:"
CITED_AS = "c:"
ACTIVE = "active"

# Raise this when the terms made from an entry change. A change of fields needs nothing.
_TERMS_VERSION = 5
FORMAT = f"{_TERMS_VERSION}-{digest(shape_of(Entry), 4).hex()}"

_DOCUMENTS = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc")
# Every name of a record has one of these. Another tool's ids look like `decision.two_regions`.
_SIGNS_OF_A_NAME = ("-", "adr", *_DOCUMENTS, *(f"{kind}." for kind in KINDS))
_BETWEEN_NAMES = str.maketrans("()[]{}<>`'\"*,;:#|=!?@\\\u2011", f"{' ' * 21}/-")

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


def lines_that_may_cite(text: str) -> list[int]:
    """The lines, from 0, that could name a record. A hook asks this of every file."""
    text = text.lower()
    signs = [sign for sign in _SIGNS_OF_A_NAME if sign in text]
    lines = text.split("\n") if signs else []
    return sorted({at for sign in signs for at, line in enumerate(lines) if sign in line})


def cited_names(text: str) -> set[str]:
    """What in the text could be an id, or the number or file of an ADR."""
    names: set[str] = set()
    prose = []
    for word in text.translate(_BETWEEN_NAMES).split():
        *folders, name = word.lower().strip("./").split("/")
        if name.endswith(_DOCUMENTS):
            stem = name.rpartition(".")[0]
            names.update((stem, "/".join((*folders[-1:], name))))
        elif word.startswith("//") and "/" in word.lstrip("/"):
            names.add(name)  # in an address, a mere number may be another project's
        else:
            names.update(part for part in (*folders, name) if "-" in part or "." in part)
            prose.append(word)
    if "adr" in text.lower():
        names.update(map(adr_name, _adr_numbers(" ".join(prose))))
    return names


def adr_name(number: str) -> str:
    return f"adr {number.lstrip('0')}"


def _adr_numbers(text: str) -> list[str]:
    """Those of `ADR-7`, `adr/0007` and `ADRs 003, 004 and 009`. In `adr 4`, it is an address."""
    number = r"\d+(?:-\d+\b)*(?![^\W_])"
    first = rf"(?<![\w-])(?:ADRs?[-_/ ]?|(?i:adr(?:[-_/]| ?(?=0))))({number})"
    runs = re.findall(rf"{first}((?:(?:/|(?: and| &)? (?=0)){number})*)", text)
    return [found for run in runs for found in re.findall(number, " ".join(run))]


def folders_of(path: str) -> list[str]:
    """`a/b/c.py` is in `a` and `a/b`."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts))]


def literal_folder(glob: str) -> str:
    """The folder that holds every match of the glob; empty for the root."""
    return re.split(r"[*?\[\\]", glob.removeprefix("./").strip("/"))[0].rpartition("/")[0]
