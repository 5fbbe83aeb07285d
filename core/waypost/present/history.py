"""The words around a quoted commit."""

from waypost.values.history import PastCommit

UNVERIFIED = "from git, unverified"


def commit_facts(past: PastCommit) -> list[str]:
    nearby = ["changed the lines around"] if past.nearby else []
    return [past.date, past.author, *past.issues, *nearby]
