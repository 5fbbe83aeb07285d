"""The words around a quoted commit."""

from collections.abc import Callable

from waypost.values.history import PastCommit

UNVERIFIED = "from git, unverified"


def commit_facts(
    past: PastCommit, draw: Callable[[str, str | None], str] = lambda text, _url: text
) -> list[str]:
    """`draw` is given each fact, and its address if it has one."""
    urls = dict(past.links)
    facts = [(past.date, None), (past.author, None), *((n, urls.get(n)) for n in past.issues)]
    facts += [("changed the lines around", None)] if past.nearby else []
    return [draw(text, url) for text, url in facts] + [draw(text, None) for text in fate(past)]


def fate(past: PastCommit) -> list[str]:
    """What became of an attempt."""
    turns = (("reverted by", past.reverted_by), ("landed again in", past.returned_in))
    return [f"{what} {commit[: len(past.short_id)]}" for what, commit in turns if commit]
