"""A message's sections, under headings in any of the ways that people and templates write them."""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

# Sections about the review of a change, and not about the change.
_PROCEDURE = (
    r"(?:\w+ )?checklist|test(?: plan|ing(?: done| steps| instructions)?|s? performed)?"
    r"|verification|how (?:to (?:verify|test)|(?:has|was) (?:this|it) .*tested).*|screenshots?.*"
    r"|types? of changes?|what type of .*|acks for .*|a picture of .*"
)
_HEADING = (
    r"(?im)^(?: {0,3}#{1,6} +(.*)"
    r"| {0,3}\*\*([^*\n]+)\*\*:? *"
    r"|(?<![^\n]\n)(\S.*)\n {0,3}(?:-{3,}|={3,}|~{4,}) *"
    r"|((?:test plan|checklist|acks for .*|pull request description)):.*"
    r"| {0,3}(?:-{3,}|={3,}|_{3,}) *)$"
    r"|(?s:^ *```.*?^ *```)"  # nothing in a block of code is a heading
)
_REASON = r"(?i)\b(?:why|motivation|problem|reasons?|rationale|background|context|cause)\b"
# A longer heading says something itself, unless it is a template's question.
_LABEL_WORDS = 4
_QUESTION = r"(?i)^(?:what|why|how|which|does|special notes|description|please)\b|[?:]$"


class Section(NamedTuple):
    text: str
    is_reason: bool = False  # its heading asks why


def sections_of(message: str) -> Iterator[Section]:
    """Without their headings, and without test plans, checklists and approvals."""
    heading, start = "", 0
    for found in re.finditer(_HEADING, message):
        if not found[0].lstrip().startswith("```"):
            yield from _section(heading, message[start : found.start()])
            heading, start = found[found.lastindex] if found.lastindex else "", found.end()
    yield from _section(heading, message[start:])


def _section(heading: str, text: str) -> Iterator[Section]:
    name = re.sub(r"^\W+", "", heading).strip()
    if name and re.fullmatch(_PROCEDURE, name.rstrip("?:#* "), re.IGNORECASE):
        return
    text = dedent(text)
    if len(name.split()) > _LABEL_WORDS and not re.search(_QUESTION, name):
        text = f"{name}\n{text}"
    yield Section(text, bool(name and re.search(_REASON, name)))
