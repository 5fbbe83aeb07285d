"""What a dead end tried, as a person reads it in a terminal."""

from collections.abc import Iterator

from waypost.operations.attempt import AttemptDiff
from waypost_server.cli.terminal import dim, green, red


def in_brief(diff: AttemptDiff | None) -> Iterator[str]:
    if diff:
        yield f"  {dim(diff.caption + ':')}"
        yield from coloured(diff.short)


def coloured(diff: str) -> Iterator[str]:
    for line in diff.rstrip("\n").split("\n"):
        yield "    " + {"+": green, "-": red}.get(line[:1], dim)(line)
