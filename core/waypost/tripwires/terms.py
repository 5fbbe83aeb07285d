"""The index terms through which a dead end's tripwires are found."""

from waypost.records.record import Entry


def tripwire_terms(entry: Entry) -> dict[str, int]:
    return {}
