"""What a dead end tried, as a person reads it in a terminal."""

from collections.abc import Iterator

from waypost.operations.attempt import AttemptDiff
from waypost.records.record import View
from waypost_server.cli.terminal import dim, green, red


def in_brief(view: View, diff: AttemptDiff | None) -> Iterator[str]:
    record = view.record
    when = f", and reverted on {record.created}" if record.origin.type == "revert" else ""
    if diff:
        yield f"  {dim(f'What was tried{when}:')}"
        yield from coloured(diff.short)


def coloured(diff: str) -> Iterator[str]:
    for line in diff.rstrip("\n").split("\n"):
        yield "    " + {"+": green, "-": red}.get(line[:1], dim)(line)
