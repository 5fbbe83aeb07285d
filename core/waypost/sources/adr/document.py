"""A decision record's file: its title, its sections and its labelled values, in any layout."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from waypost.sources.adr import names
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.markup import LINE_CHARS, Line, lines_of, plain
from waypost.sources.parsing.headers import Header, read_header
from waypost.values.document import syntax_of

# Without headings to go by, what describes a record stands within its first lines.
_PREAMBLE_LINES = 40
_OPENING_SECTIONS = (
    "context and problem statement, problem statement, summary, abstract, introduction, overview, "
    "table of contents, changelog, motivation"
)
_BULLET = r"[\s>]*(?:(?:[-*+]|\* -) +)?"


class LabelledValue(NamedTuple):
    label: str
    values: tuple[str, ...]  # lines or list items, with their markup
    line: int


class DocumentSection(NamedTuple):
    heading: Line
    lines: list[Line]  # up to the next heading of any level


class Document:
    """One record's text. `given` are values from outside its lines, such as its frontmatter."""

    def __init__(self, path: str, lines: list[Line], given: Iterable[LabelledValue] = ()) -> None:
        self.path = path
        self.syntax = syntax_of(path)
        self.lines = lines
        self.given = list(given)
        self.key = path  # tells it from every other record
        self.name = names.name_of(path)  # what other records call it
        self.number = names.number_of(self.name)
        self.label = ""  # of a log's entry, such as `D-012`
        self.doubt = ""  # why it may be no decision at all, and what would settle that

    @classmethod
    def parse(cls, path: str, text: str, beside: Iterable[LabelledValue] = ()) -> "Document":
        header = read_header(text)
        lines = lines_of(path, header.body, header.length + 1)
        return cls(path, lines, (*beside, *values_of(header)))

    @cached_property
    def title_line(self) -> Line | None:
        """The first heading, unless that is already a section such as Status or Context."""
        headings = [line for line in self.lines if line.level]
        tops = [line for line in headings if line.level == 1]
        for line in tops[:1] + headings[:1]:
            if self._has_another_title(line, is_only_top=tops == [line]):
                continue
            if not _names_a_section(line.text) and (line == headings[0] or self._is_early(line)):
                return line
        return None

    @cached_property
    def sections(self) -> list[DocumentSection]:
        """The first holds what comes before any heading but the title, under an empty one."""
        sections = [DocumentSection(Line(0, ""), [])]
        for line in self.lines:
            if line == self.title_line:
                continue
            if line.level or _is_bold_heading(line):
                sections.append(DocumentSection(line._replace(level=line.level or 2), []))
            else:
                sections[-1].lines.append(line)
        return sections

    @cached_property
    def fields(self) -> list[LabelledValue]:
        """Most authoritative first: frontmatter, the lines under the title, then headings."""
        fields = [*self.given, *_labelled(self.sections[0].lines[:_PREAMBLE_LINES])]
        for heading, lines in self.sections[1:]:
            inline = [field for field in _labelled([heading]) if field.values]
            prose = tuple(line.text for line in lines if line.text.strip() and not line.code)
            fields += inline or [LabelledValue(plain(heading.text), prose, heading.number)]
        for heading, lines in self.sections[1:3]:
            if _names_content(heading.text):
                break
            fields += _labelled(lines[:_PREAMBLE_LINES])  # under Metadata, or a subtitle
        return fields

    def labelled(self, labels: str) -> list[LabelledValue]:
        return [field for field in self.fields if _is_label(labels, field.label)]

    def labelled_anywhere(self, labels: str) -> list[LabelledValue]:
        lines = [line for line in self.lines if "shields.io" not in line.text]
        return [field for field in _labelled(lines) if _is_label(labels, field.label)]

    def has_section(self, headings: str) -> bool:
        return any(words.starts_with(headings, field.label) for field in self.fields)

    def _has_another_title(self, heading: Line, *, is_only_top: bool) -> bool:
        """Whether a `Title` field above the heading makes it a mere section."""
        above = [*_labelled(self.lines[: self.lines.index(heading)][:_PREAMBLE_LINES])]
        above += [] if is_only_top else self.given
        titles = [f.values[0] for f in above if f.values and _is_label(words.TITLE_LABELS, f.label)]
        bare = words.folded(names.without_number(plain(titles[0]))) if titles else ""
        return bool(titles) and (heading.level > 1 or bare not in words.folded(plain(heading.text)))

    def _is_early(self, heading: Line) -> bool:
        earlier = self.lines[: self.lines.index(heading)]
        return not any(line.level and _names_content(line.text) for line in earlier)


def values_of(header: Header) -> list[LabelledValue]:
    return [LabelledValue(key, _texts(v), header.lines[key]) for key, v in header.values.items()]


@lru_cache(maxsize=4096)
def _is_label(labels: str, text: str) -> bool:
    """Whether the text is one of the labels, perhaps in two languages, as `状态 (Status)`."""
    return any(words.is_one_of(labels, part) for part in re.split(r"[(\uff08]| / ", text[:80]))


def _names_content(heading: str) -> bool:
    return words.starts_with(f"{words.DECISION_HEADINGS},{words.CONTEXT_HEADINGS}", heading)


def _names_a_section(heading: str) -> bool:
    usual = (
        words.STATUS_LABELS,
        words.TITLE_LABELS,
        words.DECISION_HEADINGS,
        words.CONTEXT_HEADINGS,
    )
    return words.is_one_of(",".join((*usual, _OPENING_SECTIONS)), heading)


def _is_bold_heading(line: Line) -> bool:
    bold = not line.code and re.fullmatch(r"(\*\*|__)[^*_]{1,40}\1:?", line.text)
    return bool(bold) and _names_a_section(line.text)


def _texts(value: Any) -> tuple[str, ...]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return tuple(text for item in value for text in _texts(item))
    return (value,) if value else ()


def _labelled(lines: list[Line]) -> Iterator[LabelledValue]:
    """`Label: value` in a line or a bullet, and the cells of a table, down or across."""
    prose = [line for line in lines if line.text.strip() and not line.code]
    texts = [_as_table_row(line.text[:LINE_CHARS]) for line in prose]
    for at, (line, text) in enumerate(zip(prose, texts, strict=True)):
        below = texts[at + 1 : at + 4]
        if text.lstrip().startswith("|") or ("|" in text and ":" not in text):
            yield from _cells(text, below, line.number)
        elif badge := re.search(r"shields\.io/badge/(\w+)-([^-)\s]+)", text):
            yield LabelledValue(badge[1], (badge[2].replace("%20", " "),), line.number)
        else:
            yield from _pairs(text, below, line.number)


def _pairs(text: str, below: list[str], number: int) -> Iterator[LabelledValue]:
    for part in re.split(r" [|·•] |<br */?>| (?=\*\*[^\W\d][\w ]{1,20}(?::\*\*|\*\*:))", text):
        pair = re.match(rf"{_BULLET}:?([^:\uff1a]{{1,40}})[:\uff1a]+(?:[*_]+(?!\S))?(.*)", part)
        pair = pair or re.match(rf"{_BULLET}\*\*([^*]{{1,40}})\*\*(.*)", part)
        if pair:
            value = pair[2].strip()
            yield LabelledValue(plain(pair[1]), (value,) if value else _value_below(below), number)
        elif len(part) < 30 and _names_a_section(part):
            yield LabelledValue(plain(part), _value_below(below), number)


def _value_below(below: list[str]) -> tuple[str, ...]:
    """The next line, unless it has a label of its own."""
    return tuple(t for t in below[:1] if not re.match(rf"{_BULLET}:?[^:]{{1,30}}:(?!/)", t))


def _as_table_row(text: str) -> str:
    text = re.sub(r"(?i)</?(?:table|thead|tbody|tr)\b[^<>]*>", "", text) if "<" in text else text
    return re.sub(r"(?i)(?:</t[dh]>\s*)?<t[dh]\b[^<>]*>|</t[dh]>|^[a-z](?=\|)", "|", text)


def _cells(text: str, below: list[str], number: int) -> Iterator[LabelledValue]:
    def cells_of(row: str) -> list[str]:
        return [cell.strip() for cell in row.strip(" |").split("|")]

    cells = cells_of(text)
    rows = [cells_of(row) for row in below if "|" in row and re.search(r"\w", row)]
    is_header = bool(below) and bool(re.fullmatch(r"[\s|:+=-]+", below[0]))
    under = rows[0] if rows else []
    status, rest = words.status_and_rest(plain(cells[-1]))
    states_it = len(cells) == 2 and status and rest not in ("by", "on", "date")
    if (is_header or len(cells) > 2) and len(under) == len(cells) and not states_it:
        yield from (
            LabelledValue(plain(a), (b,), number) for a, b in zip(cells, under, strict=True)
        )
    yield LabelledValue(plain(cells[0]), tuple(filter(None, cells[1:2] or under[:1])), number)
