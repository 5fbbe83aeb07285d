"""A pin's code as it was verified and as it is, as a unified diff."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from waypost.privacy.secrets import redact
from waypost.repo.text.source import SourceText

_MOST_LINES = 3_000  # difflib is quadratic
_LINE_CHARS = 500


class Side(NamedTuple):
    source: SourceText
    lines: Sequence[int]  # counted from 0

    def texts(self) -> list[str]:
        return [self.source.lines[line] for line in self.lines]

    def code(self) -> "Side":
        """Without blank lines, comments and docstrings, unless it has nothing else."""
        lines = [line for line in self.lines if self.source.tokens[line]]
        return self._replace(lines=lines or self.lines)


def unified(old: Side, new: Side | None, *, code_only: bool = False) -> str | None:
    """The lines are numbered as in their files. With no new side, the code shows as removed."""
    header = [f"--- a/{old.source.path}", f"+++ b/{new.source.path}" if new else "+++ /dev/null"]
    new = new or Side(old.source, ())
    if code_only:
        old, new = old.code(), new.code()
    if old.texts() == new.texts() or max(len(old.lines), len(new.lines)) > _MOST_LINES:
        return None
    lines = [*header, *_hunks(old, new)]
    return "".join(f"{line[:_LINE_CHARS]}\n" for line in redact("\n".join(lines)).split("\n"))


def _hunks(before: Side, after: Side) -> Iterator[str]:
    old, new = before.texts(), after.texts()
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes():
        (_, a, _, b, _), (_, _, a_end, _, b_end) = group[0], group[-1]
        yield f"@@ -{_range(before.lines[a:a_end])} +{_range(after.lines[b:b_end])} @@"
        for kind, a, a_end, b, b_end in group:
            yield from (("-" if kind != "equal" else " ") + line for line in old[a:a_end])
            yield from ("+" + line for line in new[b:b_end] if kind != "equal")


def _range(lines: Sequence[int]) -> str:
    return f"{lines[0] + 1 if lines else 0},{len(lines)}"
