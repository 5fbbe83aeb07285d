"""A decision record's title, date and text, as Waypost shows them."""

import re

from waypost.privacy.display import one_line
from waypost.records.card import validate
from waypost.sources.adr import names
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.conversion import as_markdown
from waypost.sources.adr.dates import day_in
from waypost.sources.adr.document import Document, DocumentSection
from waypost.sources.adr.markup import Line, plain
from waypost.values.document import Syntax

# Three times the default budget of a whole context. Search and hover need no more of one record.
BODY_CHARS = 12_000
_TITLE_CHARS = 200
_TAGS = 20
_PAPERWORK_CHARS = 80
_Y_DECISION = (
    r"(?i)\bwe (?:have )?((?:decided?|chose|opted)\b.{3,400}?)"
    r"(?:\b(?:and (?:neglect\w*|against|not|discarded)|neglecting|to achieve|accepting)\b|\. |$)"
)
_SENTENCE = r"(?:[-*+] +)?(?![^:]{0,30}:)[^\W\d]\S*(?: \S+){3}"  # and no labelled value
_PAPERWORK = ",".join(
    (words.STATUS_LABELS, words.DATE_LABELS, words.TITLE_LABELS, words.HOUSEKEEPING_HEADINGS)
)


def written_title(document: Document) -> str:
    """The title as it is written.

    With its number. A heading that is only a number, or only says "ADR", gives way.
    """
    heading = plain(document.title_line.text) if document.title_line else ""
    label, colon, rest = heading.partition(":")
    if colon and words.is_one_of(words.TITLE_LABELS, label):
        heading = rest.strip()
    labelled = [plain(f.values[0]) for f in document.labelled(words.TITLE_LABELS) if f.values]
    says_little = names.is_guide(names.without_number(heading)) or names.is_placeholder(heading)
    return labelled[0] if labelled and says_little else heading


def title_of(document: Document) -> str:
    title = names.without_number(written_title(document), document.number).strip("~")
    if not re.search(r"\w", title) or names.is_placeholder(title):
        title = names.as_title(document.name)
    return one_line(validate.text(title), _TITLE_CHARS)


def date_of(document: Document) -> str:
    dates = [value for field in document.labelled(words.DATE_LABELS) for value in field.values[:1]]
    return next(filter(None, (day_in(text[:200]) for text in (*dates, document.name))), "")


def tags_of(document: Document) -> tuple[str, ...]:
    written = [text for field in document.labelled("tags")[:1] for text in field.values[:_TAGS]]
    tags = (one_line(validate.text(plain(tag))) for text in written for tag in text.split(","))
    return tuple(dict.fromkeys(tag for tag in tags if re.fullmatch(r"\w[\w ./+-]{0,39}", tag)))[
        :_TAGS
    ]


def body_of(document: Document) -> str:
    """Markdown without the paperwork. The decision leads, since a budget cuts from the end."""
    preamble, *sections = document.sections
    leading, rest, depth = [], [_introduction(document, preamble)], 0
    for section in sections:
        heading = section.heading
        if not depth or heading.level <= depth:
            depth = heading.level if _is_the_decision(heading.text) else 0
        if depth:
            leading.append(_markdown(section, document.syntax))
        elif not _is_paperwork(section):
            rest.append(_markdown(section, document.syntax))
    # A Y-statement reaches its decision only in the middle of one long sentence.
    if decided := _what_was_decided("\n".join(leading or rest)):
        top, _, text = leading.pop(0).partition("\n") if leading else ("", "", "")
        leading = [top, decided, text, *leading]
    body = re.sub(r"\n{3,}", "\n\n", "\n\n".join(filter(None, leading + rest)))
    return _bounded(validate.text(body[: 2 * BODY_CHARS]).strip(), document.path)


def _is_paperwork(section: DocumentSection) -> bool:
    """`Details` or `Status` may as well head a part of the design, which then has code or prose."""
    name = section.heading.text.partition(":")[0]
    if not words.is_one_of(_PAPERWORK, name) or any(line.code for line in section.lines):
        return False
    has_prose = any(re.match(_SENTENCE, line.text) for line in section.lines)
    return not (has_prose and words.is_one_of("details, history", name))


def _what_was_decided(text: str) -> str:
    """The middle of `In the context of A, facing B, we decided for C, to achieve D`."""
    words_only = " ".join(
        re.sub(r"[*#>]|(?<!\w)_+|_+(?!\w)|\n\s*- ", " ", text[:BODY_CHARS]).split()
    )
    start = re.search(r"(?i)\bin the context of\b", words_only)
    found = start and re.search(_Y_DECISION, words_only[start.end() :])
    return f"We {found[1].rstrip(' ,;.')}." if found else ""


def _is_the_decision(heading: str) -> bool:
    return words.starts_with(words.DECISION_HEADINGS, heading) and not words.starts_with(
        words.NOT_THE_DECISION, heading
    )


def _introduction(document: Document, preamble: DocumentSection) -> str:
    """What stands under the title, less tables, contents and short labelled values."""
    is_all = len(document.sections) == 1
    own = {line.number for line in preamble.lines}
    fields = [field for field in document.fields if field.line in own]
    fields = [f for f in fields if not is_all or words.is_one_of(_PAPERWORK, f.label)]
    labelled = {f.line for f in fields if len(" ".join(map(plain, f.values))) < _PAPERWORK_CHARS}
    paperwork = r"\s*(?:\||include::|:[\w-]+:|[-*] \[[^\]]*\]\(#)"
    kept = [
        line
        for line in preamble.lines
        if line.code or not (line.number in labelled or re.match(paperwork, line.text))
    ]
    return as_markdown(_decision_first(document, kept), document.syntax)


def _decision_first(document: Document, lines: list[Line]) -> list[Line]:
    """The lines, with a paragraph that is labelled `Decision:` moved to the top."""
    starts = {field.line: field.label for field in document.fields}
    for at, line in enumerate(lines):
        if words.is_one_of(words.DECISION_HEADINGS, starts.get(line.number, "")):
            ends = (
                n for n in range(at + 1, len(lines)) if _is_another(starts.get(lines[n].number))
            )
            end = next(ends, len(lines))
            return [*lines[at:end], Line(0, ""), *lines[:at], *lines[end:]]
    return lines


def _is_another(label: str | None) -> bool:
    return label is not None and len(label.split()) <= 2


def _markdown(section: DocumentSection, syntax: Syntax) -> str:
    heading = f"{'#' * min(max(section.heading.level, 2), 6)} {plain(section.heading.text)}"
    return f"{heading}\n\n{as_markdown(section.lines, syntax)}".rstrip()


def _bounded(body: str, path: str) -> str:
    if len(body) <= BODY_CHARS:
        return body
    kept = body[:BODY_CHARS].rpartition("\n\n")[0] or body[:BODY_CHARS]
    fence = "\n```" if len(re.findall(r"(?m)^ *```", kept)) % 2 else ""
    return f"{kept}{fence}\n\nThe rest is in {one_line(validate.text(path))}."
