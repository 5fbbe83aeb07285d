"""The sentences of an impact report."""

from waypost.plural import count
from waypost.values.impact import Impact


def tally(found: Impact) -> str:
    touched = count(len(found.records), "record") if found.records else "No record"
    return f"{touched} touched; {count(found.files, 'file')} changed. {found.note or ''}".rstrip()


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
