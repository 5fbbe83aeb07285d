"""A record's whole text, for a person to read."""

from typing import NamedTuple

from waypost.operations.base import operation
from waypost.plural import count
from waypost.project import Project
from waypost.tripwires import fingerprint
from waypost.values.document import WrittenText
from waypost.values.record import Entry, Record


class Document(NamedTuple):
    written: WrittenText
    adrs: dict[str, Record]  # by path: those that its links may lead to
    recognises: str  # of a dead end: the code that will make it warn, since it keeps only hashes


@operation
def document(project: Project, entry: Entry) -> Document:
    """An ADR as its file has it, in its own order, or any other record's body. With its images."""
    from waypost.sources.written import WrittenTexts

    texts = WrittenTexts(project.tree, project.catalog)
    return Document(texts.of(entry), texts.adrs, _recognised(entry.record))


def _recognised(record: Record) -> str:
    parts = fingerprint.decode(record.fingerprint)
    if not parts:
        return ""
    anywhere = [part for part in parts if not part.only_in]
    lines = count(sum(part.lines for part in anywhere or parts), "line")
    paths = ", ".join(dict.fromkeys(pin.place.path for pin in record.pins))
    if not anywhere:
        return f"the {lines} of the attempt, only in {paths or 'its own file'}"
    where = "in its scope" if record.scope else "in any file"
    return f"the {lines} of the attempt{f' on {paths}' if paths else ''}, or code like it, {where}"
