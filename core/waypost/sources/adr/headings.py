"""The heading of a log's entry, such as `D-012 (2024-03-01): Use a queue`, taken apart."""

import re
from typing import NamedTuple

from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.dates import DATE
from waypost.values.record import Status

_PREFIX = r"(?:[A-Z]{1,6}-){0,2}(?:(?i:adr|decision)[- ]?#?|[A-Z]{1,6}-?)"
_LABEL = rf"{_PREFIX}\d+(?:[-.]\d+)*[a-z]?|#?\d{{1,4}}(?:\.\d\d?)?"
_SEPARATOR = r"(?:[-:.|·/,\u2013\u2014]+(?![^\W\d])|[:\u2014])"
_MARK = re.compile(
    rf"[\[(*`~]*(?:(?P<date>{DATE})|(?P<label>{_LABEL})(?![\w-]|[.,/:]\d))"
    rf"(?P<end>[\])*`]*(?:\s*{_SEPARATOR})?(?:\*\*(?!\w))?)\s*"
)
_DATE_LAST = rf"(?:\(({DATE})\)|\[({DATE})\]|[-|,\u2013\u2014] ({DATE}))$"
_KINDS = (
    "decision*, question*, ideas, items, issues, alternatives, options, approaches, entries, adrs, "
    "proposals, and, or"
)
_LISTS = r"(?:\w+ ){0,3}(?:decisions|decisions? log|learnings|lessons(?: learned)?)|log|entries"
# What a heading says of the entries under it, where it has no word for a status.
_GROUPS = {
    Status.RETIRED: r"(?:archives?|old|previous|historical)(?: decisions)?",
    Status.REJECTED: r"(?:\w+ )?(?:alternatives|options)(?: considered)?|considered\b.*|dead ends"
    r"|.*\b(?:decided against|ruled out|not doing|won ?t do|will not do|out of scope|non goals)",
    Status.CANDIDATE: r"(?:\w+ ){0,3}(?:questions|fragen|preguntas|perguntas|domande|вопросы|todos?"
    r"|to do|tbd|backlog|ideas|next steps|parking lot|action items)|needs? (?:a )?decision"
    r"|(?:future|upcoming|possible|potential|outstanding|not yet|to be|to decide|to revisit)\b.*"
    r"|decisions .*(?:to (?:be )?(?:make|made|revisit)|needed|outstanding|open)"
    r"|still (?:open|to \w+|undecided)",
}
# In a heading, these more often name a subject than a status.
_SUBJECTS = "open, review, discussion, idea, rfc"


class Heading(NamedTuple):
    title: str
    label: str = ""
    date: str = ""

    @property
    def is_marked(self) -> bool:
        return bool(self.label or self.date)

    @property
    def names_one(self) -> bool:
        """Whether it is one entry's. A date alone may stand over several."""
        return bool(self.label or (self.date and self.title))


def heading_of(text: str) -> Heading:
    label = date = ""
    rest = re.sub(r"^[^\w\[(*`~#]+", "", text)  # an emoji
    while (mark := _MARK.match(rest)) and not (label if mark["label"] else date):
        if mark["label"] and not _is_a_label(mark):
            break
        label, date = mark["label"] or label, mark["date"] or date
        # Bold or struck text that began before the mark goes on after it.
        opened = "".join(pair for pair in ("~~", "**") if mark[0].count(pair) % 2)
        rest = opened + _reopened(mark[0], rest[mark.end() :])
    if not date and (last := re.search(_DATE_LAST, rest)):
        date, rest = last[last.lastindex or 1], rest[: last.start()]
    rest = rest.strip() if label or date else text.strip()
    return Heading(rest if re.search(r"\w", rest) else "", label, date)


def is_group(title: str) -> bool:
    """Whether a heading only says what kind of entries follow, as `Rejected ideas` does."""
    status, rest = words.status_and_rest(title.partition("(")[0])
    kinds = (words.is_one_of(_KINDS, word) or words.status_at_start(word) for word in rest.split())
    return bool((status and all(kinds)) or names_a_log(title))


def names_a_log(title: str) -> bool:
    return bool(re.fullmatch(_LISTS, words.folded(title)))


def status_of_group(title: str, *, loosely: bool = False) -> Status | None:
    """What a heading says of the entries under it, unless that they bind.

    `loosely`, a status at either end will do, however it is inflected: `Deferred to v2`.
    """
    text = words.folded(title.partition("(")[0])
    named = (status for status, group in _GROUPS.items() if re.fullmatch(group, text))
    found = [words.status_at_start(text) if is_group(text) else None, *named]
    for word in (*text.split()[:1], *text.split()[-1:]) if loosely else ():
        stems = (
            stem for stem in (word, word[:-1], word[:-2]) if not words.is_one_of(_SUBJECTS, stem)
        )
        found += map(words.status_at_start, stems)
    return next((status for status in found if status not in (None, Status.VERIFIED)), None)


def _reopened(mark: str, rest: str) -> str:
    """What follows `(2024-03-01, ` gets its bracket back, unless that closes at its very end."""
    for opening, closing in (("(", ")"), ("[", "]")):
        if mark.count(opening) > mark.count(closing):
            is_around_all = rest.endswith(closing) and closing not in rest[:-1]
            return rest[:-1] if is_around_all else opening + rest
    return rest


def _is_a_label(mark: re.Match[str]) -> bool:
    """`SHA-256 for all files` and `12 workers` start with words."""
    if mark["end"].startswith("]") and mark.string[mark.end() :].startswith("("):
        return False  # the text of a link
    is_set_apart = mark["end"].strip("`") or mark.string[mark.end() :][:1] in ("", "(", "[")
    return bool(is_set_apart or re.match(r"(?i)adr|dec|d-?\d|\D*0\d", mark["label"]))
