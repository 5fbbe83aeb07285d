"""The words for a record that every adapter shares, so that they cannot disagree."""

import re

from waypost.pins.pin import Pin, PinState, Place, Placement
from waypost.records.record import Record, View

_SENTENCE_END = r"[.!?][\"')\]]?(?=\s|$)|(。)|(\uff01)|(\uff1f)"  # a class is slow to compile
_ABBREVIATION = r"\b(?:e\.?g|i\.?e|vs|etc|cf|approx)\.$"

# Each relation as it reads from the record that it points to.
RELATION_BACKWARDS = {
    "depends-on": "needed by",
    "supersedes": "superseded by",
    "contradicts": "contradicted by",
    "supported-by": "supports",
    "rejected-alternative": "rejected in favour of",
    "implemented-by": "implements",
    "related": "related",
}


def headline(record: Record) -> str:
    return f"{record.label}: {record.title}"


def place_text(pin: Pin, placed: Placement) -> str:
    """Where a pin is today, such as `pay.py:12-20 (charge)`."""
    if placed.copies:
        return f"{pin.place} (in {len(placed.copies)} places)"
    if placed.path is None or placed.state == PinState.UNAVAILABLE:
        return f"{pin.place} ({placed.cause or placed.state})"
    lines = Place(placed.path, None, placed.start, placed.end)
    return f"{lines} ({placed.symbol})" if placed.symbol else str(lines)


def outdated_citations(view: View) -> list[str]:
    """A sentence for each superseded record that a comment cites in this one's place."""
    first = {cited.superseded: cited for cited in reversed(view.citations) if cited.superseded}
    return [
        f"The comment at {cited.place.path}:{cited.line} cites {id}, which this supersedes."
        for id, cited in first.items()
    ]


def summary(body: str, width: int = 240) -> str:
    """The first whole sentences of the body's prose that fit. Never part of a sentence."""
    paragraph = _lead(body)
    if len(paragraph) <= width:
        return paragraph
    ends = [match.end() for match in re.finditer(_SENTENCE_END, paragraph[: width + 1])]
    for end in reversed(ends):
        if end <= width and not re.search(_ABBREVIATION, paragraph[:end]):
            return paragraph[:end]
    return ""


def _lead(body: str) -> str:
    """The first paragraph of prose; of a decision with sections, that of its outcome."""
    if "#" in body:
        outcome = re.search(r"(?im)^#+ +(?:decision|outcome|decision outcome) *$", body)
        body = re.sub(r"(?m)^#+ .*", "", body[outcome.end() :] if outcome else body)
    for paragraph in body.split("```")[0].split("\n\n"):
        words = paragraph.split()
        if words and not words[0].startswith(("|", "<!--", "---")):
            return " ".join(words)
    return ""
