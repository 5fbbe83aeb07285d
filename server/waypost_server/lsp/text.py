"""A buffer's text as the editor counts it: lines from 0, and columns in the agreed encoding.

pygls keeps a copy too, but breaks lines at form feeds and copies the whole text for each edit.
"""

from typing import NamedTuple

from lsprotocol import types

from waypost import limits
from waypost.text.typed import TypedText

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines(NamedTuple):
    """Whole lines, as the core counts them: from 1, and with both ends."""

    start: int
    end: int

    def touches(self, other: "Lines") -> bool:
        return self.start <= other.end and other.start <= self.end

    @classmethod
    def of(cls, range: types.Range) -> "Lines":
        """The lines of a range.

        A selection that stops at the start of a line does not take that line in.
        """
        start, end = sorted((range.start, range.end))
        return cls(start.line + 1, end.line + (end.character > 0 or end.line == start.line))


class Text(NamedTuple):
    """One version of a buffer. It never changes, so another thread may read it."""

    lines: tuple[str, ...]  # without their ends; never empty
    encoding: str
    newline: str = "\n"

    @classmethod
    def of(cls, text: str, encoding: str) -> "Text":
        return cls(_split(text), encoding, "\r\n" if "\r\n" in text else "\n")

    def edited(self, change: types.TextDocumentContentChangeEvent) -> "Text":
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return Text.of(change.text, self.encoding)
        (first, start), (last, end) = self.locate(change.range.start), self.locate(change.range.end)
        middle = _split(self.lines[first][:start] + change.text + self.lines[last][end:])
        return self._replace(lines=self.lines[:first] + middle + self.lines[last + 1 :])

    def source(self, path: str, last: TypedText | None = None) -> TypedText | None:
        """The text as the core reads it. It reuses what was worked out for the `last` version.

        None for what the core would not read from disk either: binary, or too large.
        """
        source = TypedText(path, self.lines, last)
        is_text = len(source.text) <= limits.SOURCE_BYTES and "\0" not in source.text[:8000]
        return source if is_text else None

    def locate(self, position: types.Position) -> tuple[int, int]:
        """The line and the code point that a position means. One past an end means that end."""
        if position.line >= len(self.lines):
            return len(self.lines) - 1, len(self.lines[-1])
        line, column = self.lines[position.line], position.character
        if line.isascii():
            return position.line, min(column, len(line))
        codec, width = _CODECS[self.encoding]
        before = line.encode(codec, "replace")[: column * width]
        return position.line, len(before.decode(codec, "ignore"))

    def position(self, row: int, index: int) -> types.Position:
        codec, width = _CODECS[self.encoding]
        return types.Position(row, len(self.lines[row][:index].encode(codec, "replace")) // width)

    def range(self, lines: Lines) -> types.Range:
        """The range of some lines, from their first character that is not blank."""
        first, last = (max(0, min(number, len(self.lines)) - 1) for number in lines)
        indent = len(self.lines[first]) - len(self.lines[first].lstrip())
        return types.Range(self.position(first, indent), self.position(last, len(self.lines[last])))


def line_range(number: int) -> types.Range:
    """The start of a line, counted from 1, in a file whose text is not at hand."""
    start = types.Position(max(0, number - 1), 0)
    return types.Range(start, start)


def _split(text: str) -> tuple[str, ...]:
    return tuple(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"))
