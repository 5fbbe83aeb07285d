"""A pin's code as it was verified and as it is, as a unified diff."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from waypost.repo.blobs import FileEdit
from waypost.text.source import SourceText, common_start

_MOST_LINES = 3_000  # difflib is quadratic
_LINE_CHARS, _CONTEXT = 500, 3


class Side(NamedTuple):
    source: SourceText
    lines: Sequence[int]  # counted from 0

    def texts(self) -> list[str]:
        return [self.source.lines[line] for line in self.lines]

    def shown(self, sign: str, start: int, end: int) -> Iterator[str]:
        return (sign + self.source.safe_lines[line] for line in self.lines[start:end])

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
    return "".join(f"{line[:_LINE_CHARS]}\n" for line in (*header, *_hunks(old, new)))


def whole_file_diff(edit: FileEdit) -> str:
    """The same for all of a file. Only the part between its common start and end is compared."""
    old, new = edit.before.lines, edit.after.lines
    head = common_start(old, new)
    tail = common_start(old[head:][::-1], new[head:][::-1])
    start, spared = max(head - _CONTEXT, 0), max(tail - _CONTEXT, 0)
    before, after = (Side(text, range(start, len(text.lines) - spared)) for text in edit)
    return unified(before, after if new else None) or ""


def _hunks(before: Side, after: Side) -> Iterator[str]:
    old, new = before.texts(), after.texts()
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
        (_, a, _, b, _), (_, _, a_end, _, b_end) = group[0], group[-1]
        yield f"@@ -{_range(before.lines[a:a_end])} +{_range(after.lines[b:b_end])} @@"
        for kind, a, a_end, b, b_end in group:
            yield from before.shown(" " if kind == "equal" else "-", a, a_end)
            yield from () if kind == "equal" else after.shown("+", b, b_end)


def _range(lines: Sequence[int]) -> str:
    return f"{lines[0] + 1 if lines else 0},{len(lines)}"
