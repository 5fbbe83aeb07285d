"""Pages that teach how to write decision records, and records that nobody has filled in."""

import re

from waypost.sources.adr import names
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.document import Document
from waypost.sources.adr.markup import plain

# All of these are matched on folded text.
RECORDS = r"(?:m?adrs?|(?:architectur\w+ )?decision records?)"
_TEACHING_HEADING = (
    rf"(?:what (?:is|are|s|makes)|why|when|how|who)\b.*\b{RECORDS}\b(?! \d).*"
    rf"|(?:writing|creating|reviewing|anatomy of|guide to|working with)\b.*\b{RECORDS}"
    rf"|(?:\w+ )?{RECORDS} (?:(?:\w+ )?guide.*|process|workflow|lifecycle|how ?to|best practices)"
)
_TEACHING_OPENING = (
    r"\b(?:page|guide|document|section) (?:explains|describes|shows|covers|outlines)"
    r" (?:how|when|what|the process|our process)\b"
    r".{0,60}\b(?:write|create|record|document|propose|adrs?)\b"
    r"|^how (?:we|to) (?:make|record|write|document) (?:\w+ )?decisions\b"
)
# What the common templates say under `Decision`.
_TEMPLATES_DECISION = (
    r"(?:what is )?the change that we re proposing.*|chosen option (?:title of )?option 1 because.*"
    r"|this section describes our response to these forces.*|(?:describe|state) the decision\b.*"
    r"|what (?:did we|was|have we) decided?|(?:write|insert|your) \w* ?decision here"
)


def teaches(document: Document) -> bool:
    """Whether a heading or its opening says that it is about writing records."""
    headings = (words.folded(plain(line.text)) for line in document.lines if line.level)
    title = document.title_line.text if document.title_line else ""
    return any(re.fullmatch(_TEACHING_HEADING, heading) for heading in headings) or bool(
        re.search(_TEACHING_OPENING, words.folded(plain(f"{title} {opening_of(document)}")))
    )


def opening_of(document: Document) -> str:
    return " ".join(line.text for line in document.sections[0].lines[:6] if not line.code)


def is_left_blank(document: Document) -> bool:
    """Whether its decision still has a template's words, or all of its sections are empty."""
    for field in document.labelled("decision, decision outcome")[:1]:
        text = plain(" ".join(field.values[:3])).strip("-*_ ")
        is_a_prompt = re.fullmatch(_TEMPLATES_DECISION, words.folded(text))
        if is_a_prompt or names.is_a_blank(text) or text in ("...", "…"):
            return True
        rest = (
            s for s in document.sections if not words.is_one_of(words.STATUS_LABELS, s.heading.text)
        )
        labelled = {other.line for other in document.fields if other.label != field.label}
        lines = (line for section in rest for line in section.lines if line.number not in labelled)
        return not text and not any(re.search(r"\w", line.text) for line in lines)
    return False
