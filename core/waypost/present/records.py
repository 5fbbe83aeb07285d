"""The words for a record that every adapter shares, so that they cannot disagree."""

import re

from waypost.errors import Hint, command_hint
from waypost.present import proposals
from waypost.present.excerpts import OUTCOME
from waypost.privacy.display import one_line
from waypost.values.pin import Pin, PinState, Place, Placement
from waypost.values.record import Authority, Entry, Flag, Record, Status, View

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
_REASON_CHARS = 240
# A message or a menu has room for this much of a title.
TITLE_CHARS = 50


BACK_HERE = "This code brings a dead end back."
NO_LONGER_IN_GIT = "Neither git nor this machine has the code as it was verified."


def relation_words(relation: str, *, backwards: bool = False) -> str:
    """A link's relation as the start of a line, such as `Depends on` or `Needed by`."""
    words = RELATION_BACKWARDS.get(relation, "related") if backwards else relation
    return words.replace("-", " ").capitalize()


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
        outcome = re.search(OUTCOME, body)
        body = re.sub(r"(?m)^#+ .*", "", body[outcome.end() :] if outcome else body)
    for paragraph in body.split("```")[0].split("\n\n"):
        words = paragraph.split()
        if words and not words[0].startswith(("|", "<!--", "---")):
            return " ".join(words)
    return ""


def reason(record: Record) -> str:
    """Why the attempt failed, in a line. For a revert that did not say, where to look."""
    if record.body:
        return summary(record.body) or one_line(record.body.partition("\n\n")[0], _REASON_CHARS)
    commit = record.origin.commit
    return f"Reverted in {one_line(commit)[:10]}, with no reason given" if commit else ""


def warning(record: Record) -> str:
    """Such as `Dead end: Cache tokens per thread. Leaks across tenants.`"""
    sentences = filter(None, (headline(record), reason(record)))
    return " ".join(text if text[-1] in ".!?…。" else f"{text}." for text in sentences)


def called(record: Record, width: int | None = None) -> str:
    """A record within a sentence, such as `the dead end "Cache tokens"`."""
    return f'the {record.label.lower()} "{one_line(record.title, width)}"'


def named(record: Record) -> str:
    return f'"{one_line(record.title, TITLE_CHARS)}"'


def caption(view: View) -> str:
    """The kind, and whatever sets a record apart from a verified one that is still true."""
    record, standing = view.record, view.priority and view.priority.label.lower()
    if record.status != Status.VERIFIED:
        is_an_adr = view.entry.authority == Authority.SOURCE
        standing = "proposed" if is_an_adr and record.status == Status.CANDIDATE else record.status
    if proposed := proposals.standing(view.entry):
        standing = f"{proposed} · {view.priority.label.lower()}" if view.priority else proposed
    return f"{record.label} · {standing}" if standing else record.label


def flag_sentence(flag: Flag) -> str:
    return f"{flag.priority.label}: {flag.message}."


def next_step(entry: Entry) -> Hint:
    """What became of a new record, and what to do about it."""
    if entry.proposal:
        return Hint(f"Commit {entry.path} with your change. {proposals.what_merging_does(entry)}")
    if entry.record.status == Status.CANDIDATE:
        return command_hint(
            "A candidate shows nowhere until you run {}.", "verify", entry.record.id
        )
    if entry.path:
        return Hint(f"Commit {entry.path} to share it.")
    return command_hint("It stays private until you run {}.", "share", entry.record.id)
