"""Past commits as a person reads them in a terminal."""

from collections.abc import Iterator

from waypost.history.answer import PastCommit
from waypost_server.cli.terminal import bold, dim, red, yellow


def explained(past: PastCommit, *notes: str) -> Iterator[str]:
    revert = red(" [revert]") if past.revert else ""
    yield f"{yellow(past.short_id)} {bold(past.subject)}{revert}"
    nearby = ["changed the lines around"] if past.nearby else []
    yield "  " + dim(" · ".join([past.date, past.author, *past.issues, *nearby, *notes]))
    if past.merge and past.reason:
        yield "  " + dim(f"From the merge {past.merge[: len(past.short_id)]}:")
    yield from (f"  {line}".rstrip() for line in past.reason.splitlines())
