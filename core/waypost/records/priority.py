"""Whether a change to pinned code is likely to have made its record wrong."""

from waypost.pins.pin import Change, Edit, hashed
from waypost.records.record import Priority, Record
from waypost.repo.text.words import words

# Enough for any card. The rest of a long ADR names too much to tell changes apart.
_READ_CHARS = 4_000
_NUMBERS = "zero one two three four five six seven eight nine ten"
_DIGITS = {word: str(n) for n, word in enumerate(_NUMBERS.split())} | {"once": "1", "twice": "2"}


def judged(change: Change, record: Record) -> tuple[Priority, Edit]:
    """The change's priority for this record, and the edit that a person should see first."""
    if any(edit.words for edit in change.edits):
        said = set(hashed(_words_of(record)))
        if named := next((edit for edit in change.edits if said.intersection(edit.words)), None):
            return Priority.HIGH, named
    return Priority.HIGH if change.is_rewritten else Priority.LOW, change.edits[0]


def _words_of(record: Record) -> set[str]:
    text = f"{record.title} {record.body[:_READ_CHARS]}"
    spelled = (word.strip(".,;:") for word in text.lower().split())
    return {*words(text), *(_DIGITS[word] for word in spelled if word in _DIGITS)}
