"""Commits and their pull requests as a person reads them in a terminal."""

from collections.abc import Iterable, Iterator

from waypost.present.history import UNVERIFIED, commit_facts
from waypost.values.history import History, PastCommit, Pull
from waypost_server.cli.terminal import bold, dim, link, red, shows_links, yellow

_WIDTH = 100
_CUT = dim("…")


def section(history: History, commits: Iterable[Iterable[str]]) -> Iterator[str]:
    """The heading, each commit's lines, and the notes."""
    if history.commits:
        yield f"{bold('History')} {dim(f'({UNVERIFIED})')}"
    for lines in commits:
        yield from (*lines, "")
    yield from map(dim, history.notes)


def heading(past: PastCommit, *notes: str) -> Iterator[str]:
    revert = red(" [revert]") if past.revert else ""
    yield f"{yellow(link(past.short_id, past.url))} {bold(past.subject)}{revert}"
    yield "  " + dim(" · ".join([*commit_facts(past, link), *notes]))


def explained(past: PastCommit, *notes: str) -> Iterator[str]:
    yield from heading(past, *notes)
    if past.merge and past.reason:
        yield "  " + dim(f"From the merge {past.merge[: len(past.short_id)]}:")
    yield from indented(past.reason)


def discussion(pull: Pull, most_lines: int | None) -> Iterator[str]:
    """Each text has its address, which `add --from` takes."""
    texts = [(f"pull request #{pull.number}", pull.url, pull.description)]
    texts += [(f"the review, by {author}", url, text) for url, author, text in pull.passages]
    for source, url, text in texts:
        if text:
            named = link(source, url) if shows_links() and most_lines else f"{source} ({url})"
            yield "  " + dim(f"From {named}:")
            yield from indented(abridged(text, most_lines), "    ")


def indented(text: str, margin: str = "  ") -> Iterator[str]:
    return (f"{margin}{line}".rstrip() for line in text.splitlines())


def abridged(text: str, most_lines: int | None) -> str:
    """The lines that fit as many of a terminal's, and a mark if there are more."""
    lines, used = text.split("\n"), 0
    for at, line in enumerate(lines):
        used += len(line) // _WIDTH + 1
        if most_lines and used > most_lines and at and lines[at + 1 :]:
            return "\n".join(lines[:at]).rstrip() + f" {_CUT}"
    return text
