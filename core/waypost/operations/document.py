"""A record's whole text, for a person to read."""

from typing import NamedTuple

from waypost.operations.base import operation
from waypost.project import Project
from waypost.values.document import WrittenText
from waypost.values.record import Entry, Record


class Document(NamedTuple):
    written: WrittenText
    adrs: dict[str, Record]  # by path: those that its links may lead to


@operation
def document(project: Project, entry: Entry) -> Document:
    """An ADR as its file has it, in its own order, or any other record's body. With its images."""
    from waypost.sources.written import WrittenTexts

    texts = WrittenTexts(project.tree, project.catalog)
    return Document(texts.of(entry), texts.adrs)
