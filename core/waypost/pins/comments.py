"""A file's comments, and the code that each belongs to."""

import re
from functools import cached_property

from waypost.pins.analysis.outline import Outline, indent_of
from waypost.text.languages import PROSE, PYTHON, language_of
from waypost.text.source import SourceText
from waypost.text.tokens import token_set, tokenize
from waypost.values.pin import Place

_DOCUMENTS = (".rst", ".adoc", ".asciidoc", ".mdx", ".txt", ".csv", ".patch", ".diff")
# How a comment starts in a language that the tokenizer does not know.
_USUAL_MARK = r"(?:^|\s)(?:#|//|--|/\*|<!--|\(\*|\{#)\s|^\s*(?:[#;%*]|//)"
_OPENS_A_FILE = token_set("import from use using package require module library # extern")
# A longer line is minified or data.
_LONGEST_LINE = 1_000


class Comments:
    """Lines count from 0, and those of a `Place` from 1."""

    def __init__(self, source: SourceText) -> None:
        self._source = source
        self._lines = source.lines
        self._language = language_of(source.path)

    def text_on(self, at: int) -> str:
        """The part of a line that is a comment or a docstring. Empty if none is."""
        line, path = self._lines[at], self._source.path
        if len(line) > _LONGEST_LINE:
            return ""
        if self._language is PROSE:
            mark = None if path.lower().endswith(_DOCUMENTS) else re.search(_USUAL_MARK, line)
            return line[mark.start() :] if mark else ""
        if not (tokens := self._source.tokens[at]):
            return line
        marks = [f"{re.escape(mark)}.*" for mark in self._language.line_comments]
        if block := self._language.block_comment:
            marks.insert(0, f"{re.escape(block[0])}.*?(?:{re.escape(block[1])}|$)")
        # A mark inside a string starts no comment: the line's code would differ without it.
        for found in re.finditer(f"(?=({'|'.join(marks)}))", line) if marks else ():
            if tokenize(path, [line.replace(found[1], " ")]) == [tokens]:
                return found[1]
        return ""

    def subject(self, at: int) -> Place:
        """What the comment on a line is about, with the comment itself.

        That is its own line of code, the definition or file that it documents, or the code below.
        """
        if self._is_code(at):
            return self._place(at, self._outline.last[at])
        above = next((n for n in range(at, -1, -1) if self._is_code(n)), -1)
        below = next((n for n in range(at, len(self._lines)) if self._is_code(n)), None)
        if self._is_docstring(above, at):
            return self._definition_over(above, at) if above >= 0 else Place(self._source.path)
        if above < 0 and (below is None or self._is_header(at, below)):
            return Place(self._source.path)
        first = at
        while first - 1 > above and self._lines[first - 1].strip():
            first -= 1
        if below is None or self._indent(below) < self._indent(first) - 1:
            return self._place(above, at)  # the last thing in its block
        return self._place(first, self._end_of_code(below))

    def _is_code(self, at: int) -> bool:
        if self._language is PROSE:
            return self._lines[at].strip() != self.text_on(at).strip()
        return bool(self._source.tokens[at])

    def _is_docstring(self, above: int, at: int) -> bool:
        if self._language is not PYTHON:
            return False
        before = "\n".join(self._lines[above + 1 : at])
        has_quotes = re.search("\"\"\"|'''", self._lines[at])
        is_inside = has_quotes or len(re.findall("\"\"\"|'''", before)) % 2
        return bool(is_inside) and not self._lines[at].lstrip().startswith("#")

    def _definition_over(self, above: int, at: int) -> Place:
        """A docstring follows its definition's heading, or the assignment that it describes."""
        outline = self._outline
        around = (above, *outline.around(above)) if self._source.tokens[above][-1] == ":" else ()
        heading = next(filter(self._is_heading, around), above)
        return self._place(outline.with_decorators(heading), max(outline.last[heading], at))

    def _is_heading(self, at: int) -> bool:
        return self._source.tokens[at][0] in ("def", "async", "class")

    def _is_header(self, at: int, below: int) -> bool:
        """Whether a comment at the top is about the file, and not about its first definition."""
        text = "\n".join(self._lines[at:below])
        # A blank line inside a block comment sets nothing apart.
        after = text.rpartition("*/")[2] if text.count("*/") > text.count("/*") else text
        is_apart = bool(re.search(r"\n\s*(?:\n|$)", after)) or text.lstrip().startswith("//!")
        return is_apart or self._source.tokens[below][0] in _OPENS_A_FILE

    def _end_of_code(self, first: int) -> int:
        """A definition ends where its block does. Statements run on to a blank line or comment."""
        outline = self._outline
        heading = outline.past_decorators(first, len(self._lines) - 1)
        end = outline.last[heading]
        if outline.name_at(heading):
            return end
        while (
            end + 1 < len(self._lines)
            and self._is_code(end + 1)
            and self._indent(end + 1) == self._indent(heading)
        ):
            end = outline.last[end + 1]
        return end

    def _indent(self, at: int) -> int:
        return indent_of(self._lines[at])

    def _place(self, first: int, last: int) -> Place:
        return Place(self._source.path, None, first + 1, last + 1)

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self._source)
