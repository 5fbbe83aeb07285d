"""Splitting one document into its entries: sections, list items or the rows of a table."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from waypost.errors import InputError
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.dates import DATE
from waypost.sources.adr.document import Document
from waypost.sources.adr.fields import BODY_CHARS
from waypost.sources.adr.headings import Heading, heading_of, is_group, names_a_log
from waypost.sources.adr.markup import LINE_CHARS, Line, plain
from waypost.sources.adr.status import has_status
from waypost.sources.parsing.prose import title_and_body

_BULLET = r"(?:[-*+]|\d{1,4}[.)]) +"
# Some logs start an entry with a line such as `[2024-01-02] …` or `**D-12** …`.
_MARKED_LINE = rf"(?=\[{DATE}\]|\*\*\[?(?:{DATE}|[A-Z]+-\d))"
# The headings and labels inside one entry.
_PARTS = f"""
    {words.STATUS_LABELS}, {words.DATE_LABELS}, {words.CONTEXT_HEADINGS}, decision, the decision,
    decision outcome, chosen, choice, entscheidung, решение, 决定, 決定, 결정, why, reason*,
    reasoning, trade offs, tradeoff*, impact, implication*, solution, fix, cause, root cause,
    lesson, symptom*, alternatives considered, options considered, supersedes, superseded by,
    implementation, implementation details, implementation notes, details, outcome
"""
_TITLE_COLUMNS = f"decision, entscheidung, choice, lesson, learning, summary, {words.TITLE_LABELS}"
# A list of statements is split. One of shorter items, such as a project's tools, stays whole.
_STATEMENT_WORDS = 7


class RawEntry(NamedTuple):
    """One section, list item or table row of a document, as it is written."""

    heading: Heading
    line: int
    lines: list[Line]
    under: tuple[Heading, ...]  # the outermost first
    has_parts: bool = False  # a status, a decision, a reason
    is_intro: bool = False  # the text of a section whose entries follow
    is_section: bool = True  # and no item or row

    @property
    def is_marked(self) -> bool:
        return self.has_parts or self.heading.is_marked


class _Section(NamedTuple):
    line: Line
    heading: Heading
    lines: list[Line]
    children: list["_Section"]

    def all_lines(self) -> list[Line]:
        inner = (line for child in self.children for line in (child.line, *child.all_lines()))
        return [*self.lines, *inner]


def entries_of(document: Document) -> list[RawEntry]:
    """In the document's order. Each line of text is in one entry at most."""
    opened = [_Section(Line(1, ""), Heading(""), [], [])]
    for line in _without_blanks(document.lines):
        if not line.level:
            opened[-1].lines.append(line)
            continue
        while opened[-1].line.level >= line.level:
            opened.pop()
        opened[-1].children.append(section := _Section(line, heading_of(line.text), [], []))
        opened.append(section)
    return list(_entries(opened[0], (), document.path))


def _without_blanks(lines: list[Line]) -> list[Line]:
    """A template's `Rationale` over a lone bullet is no section: entries are appended below it."""
    blanks = set()
    for heading, bullet in pairwise(line for line in lines if line.text):
        if heading.level and bullet.text in ("*", "-") and is_a_part(Heading(heading.text)):
            blanks |= {heading, bullet}
    return [line for line in lines if line not in blanks]


def _entries(section: _Section, above: tuple[Heading, ...], path: str) -> Iterator[RawEntry]:
    heading, number = section.heading, section.line.number
    under = (*above, heading) if section.line.level else above
    listed = (
        [] if heading.names_one else list(_rows(section.lines, under)) or _items(section, under)
    )
    parts = _parts_of(section)
    others = [child for child in section.children if child not in parts]
    has_parts = (
        len(parts) > len(others) / 2
        or any(map(_is_the_decision, parts))
        or (not others and _has_fields(Document(path, section.lines)))
    )
    holds_entries = (listed and not parts) or any(_is_an_entry(c, heading, path) for c in others)
    if by_date := list(_by_date(section.children, under)):
        yield from by_date
        return
    if (heading.names_one or has_parts) and not holds_entries:
        if parts and not heading.is_marked and names_a_log(heading.title):  # with one entry so far
            heading, above = Heading(""), under
        yield RawEntry(heading, number, section.all_lines(), above, has_parts)
        return
    intro = takewhile(lambda line: not listed or line.number < listed[0].line, section.lines)
    kept = [line for line in intro if not (listed and line.text.startswith("|"))]
    yield RawEntry(heading, number, kept, above, is_intro=bool(listed or section.children))
    yield from listed
    for child in _regrouped(section.children):
        yield from _entries(child, under, path)


def _by_date(parts: list[_Section], under: tuple[Heading, ...]) -> Iterator[RawEntry]:
    """A memory bank may list all of its decisions under one `Decision`, and their reasons under
    one `Rationale`. Those of one time are one entry, and the rest an entry for each part.
    """
    decided = [part for part in parts if _is_the_decision(part)]
    if len(decided) != 1 or not all(is_a_part(p.heading) and not p.children for p in parts):
        return
    items = [_item(lines, under) for lines in _listed(decided[0].lines)]
    entries = {item.heading.date: item for item in items}
    if len(entries) < max(len(items), 2) or "" in entries:
        return
    for part in (part for part in parts if part is not decided[0]):
        by_time: dict[str, list[Line]] = {}
        for first, *rest in _listed(part.lines):
            date = heading_of(first.text[:LINE_CHARS]).date
            by_time.setdefault(date if date in entries else "", []).extend(
                [first._replace(text=f"- {first.text}"), *rest]
            )
        others = by_time.pop("", [] if by_time else part.lines)
        for date, lines in by_time.items():
            entries[date].lines.extend([Line(part.line.number, ""), part.line, *lines])
        yield RawEntry(part.heading, part.line.number, others, under, is_section=False)
    yield from entries.values()


def _parts_of(section: _Section) -> list[_Section]:
    """The subsections, such as `Context`, that would make the section one entry."""
    parts = [child for child in section.children if is_a_part(child.heading)]
    if section.heading.names_one:
        return parts
    # `Decision: Use a queue` is an entry itself, and so is each of several `Decision`s.
    parts = [part for part in parts if not re.match(r"(?i)decision: *\S", part.heading.title)]
    is_a_list = is_group(section.heading.title) and len(parts) < len(section.children)
    return [] if is_a_list or len(list(filter(_is_the_decision, parts))) > 1 else parts


def _regrouped(children: list[_Section]) -> list[_Section]:
    """Where an entry's parts are as deep as its title, or it has none, they are put under it."""
    entries: list[_Section] = []
    counts = Counter(child.heading for child in children if not child.heading.is_marked)
    decisions = sum(map(_is_the_decision, children))

    def is_part(child: _Section) -> bool:
        """So is any heading that comes back with each `Decision`."""
        is_known = is_a_part(child.heading) and ":" not in child.heading.title
        return is_known or (decisions > 1 and counts[child.heading] > 1)

    for is_parts, run in groupby(children, is_part):
        if not is_parts:
            entries += run
            continue
        groups: list[list[_Section]] = [[]]
        for part in run:
            groups += [[]] if any(part.heading == other.heading for other in groups[-1]) else []
            groups[-1].append(part)
        if entries and not entries[-1].children and not _has_prose(entries[-1]):
            entries[-1] = entries[-1]._replace(children=groups.pop(0))
        for parts in groups:
            untitled = _Section(parts[0].line._replace(text=""), Heading(""), [], parts)
            entries += [untitled] if any(map(_is_the_decision, parts)) else parts
    return entries


def _has_prose(section: _Section) -> bool:
    """Whether an entry is complete without the sections that follow it."""
    is_titled = section.heading.names_one or re.match(r"(?i)decision: *\S", section.heading.title)
    return not is_titled and any(line.text for line in section.lines)


def _is_the_decision(section: _Section) -> bool:
    return words.is_one_of("decision, decision outcome", plain(section.heading.title))


def _is_an_entry(child: _Section, parent: Heading, path: str) -> bool:
    """Under `2. Storage`, these are entries. Under `ADR-2`, `1. Kafka` is one of its options."""
    if parent.label[:1].isalpha():
        return child.heading.label[:1].isalpha() and child.heading.label != parent.label
    return child.heading.is_marked or _has_fields(Document(path, child.all_lines()))


def is_a_part(heading: Heading) -> bool:
    """Whether it is a heading or label inside an entry, such as `Context`."""
    name = plain(heading.title).partition(":")[0]
    return words.is_one_of(_PARTS, name) and not heading.label[:1].isalpha()


def _has_fields(document: Document) -> bool:
    return has_status(document) or bool(document.labelled("decision, entscheidung, chosen, why"))


def _listed(lines: list[Line]) -> list[list[Line]]:
    """The lines of each item, without its bullet."""
    items: list[list[Line]] = []
    # Where such lines start the entries, the bullets under each are its details.
    first = next((x.text for x in lines if re.match(f"{_BULLET}|{_MARKED_LINE}", x.text)), "")
    is_by_lines = re.match(_MARKED_LINE, first) and heading_of(first[:LINE_CHARS]).title
    start = _MARKED_LINE if is_by_lines else f"{_BULLET}|{_MARKED_LINE}"
    for line in lines:
        if not line.code and (bullet := re.match(start, line.text)):
            items.append([line._replace(text=line.text[bullet.end() :])])
        elif items:
            items[-1].append(line._replace(text=re.sub(r"^ {1,4}", "", line.text)))
    return items


def _items(section: _Section, under: tuple[Heading, ...]) -> list[RawEntry]:
    """The items of a section's list, if each stands by itself."""
    items = _listed(section.lines)
    leads = [heading_of(item[0].text[:LINE_CHARS]) for item in items]
    are_fields = any(is_a_part(h) for h in leads if ":" in h.title and not h.is_marked)
    if are_fields or not items:
        return []
    # A list that follows prose explains it, and a numbered one is a procedure.
    is_bare = next(line.text for line in section.lines if line.text).startswith(("- ", "* ", "+ "))
    length = sum(len(line.text.split()) for item in items for line in item)
    are_statements = is_bare and len(items) > 1 and length >= _STATEMENT_WORDS * len(items)
    title = section.heading.title
    is_a_list = is_group(title) or (is_bare and not title)
    if is_a_list or are_statements or all(lead.is_marked for lead in leads):
        return [_item(item, under) for item in items]
    return []


def _item(lines: list[Line], under: tuple[Heading, ...]) -> RawEntry:
    """Its title is what it sets in bold at its start, or else its first sentence."""
    first, *later = lines
    run_on = list(takewhile(lambda line: re.match(r"[^-*+`|]", line.text), later))
    heading = heading_of(" ".join(line.text for line in (first, *run_on))[:BODY_CHARS])
    title, body = first_sentence(heading.title)
    if bold := re.match(
        r"\*\*([^*]+?\s[^*]+?)[.:]?\*\*[\s:.\u2013\u2014-]*+(?![a-z])", heading.title
    ):
        title, body = bold[1], heading.title[bold.end() :]
    if tag := re.search(r"\s[\[(][^\[\]()]+[\])]\W*$", body[-200:]):
        title += tag[0] if words.status_at_start(tag[0]) else ""
    text = [first._replace(text=body), *later[len(run_on) :]]
    return RawEntry(heading._replace(title=title), first.number, text, under, is_section=False)


def first_sentence(text: str) -> tuple[str, str]:
    """A title and a body. The title is empty if the text starts with nothing that could be one."""
    try:
        return title_and_body(text)
    except InputError:
        return "", text


def _rows(lines: list[Line], under: tuple[Heading, ...]) -> Iterator[RawEntry]:
    """The rows of each table that has a column for decisions. Its other cells become fields."""
    for is_table, run in groupby(lines, lambda line: line.text[:1] == "|" and not line.code):
        header, *rows = run
        labels = list(map(plain, _cells(header)))
        named = next((name for name in labels if words.is_one_of(_TITLE_COLUMNS, name)), None)
        # An entry's own table lists its fields downwards.
        if not (is_table and named) or any(is_a_part(Heading(_cells(row)[0])) for row in rows):
            continue
        for row in rows[1:]:
            cells = dict(zip(labels, _cells(row), strict=False))
            heading, mark = heading_of(cells.pop(named, "")), heading_of(cells.get(labels[0], ""))
            if mark.label and not mark.title:
                heading = heading._replace(label=mark.label)
                del cells[labels[0]]
            fields = (f"**{label}:** {cell}" for label, cell in cells.items() if cell)
            texts = [row._replace(text=text) for field in fields for text in (field, "")]
            yield RawEntry(heading, row.number, texts, under, has_parts=True, is_section=False)


def _cells(row: Line) -> list[str]:
    inner = row.text.removeprefix("|").removesuffix("|")
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", inner)]
