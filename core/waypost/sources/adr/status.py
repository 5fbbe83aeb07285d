"""The status that a decision record gives itself. One that is not understood is never guessed."""

import re
from typing import NamedTuple

from waypost.records.record import Status
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.document import Document, LabelledValue
from waypost.sources.adr.markup import LINE_CHARS, plain

_STATUS_LINES = 12
_BANNER_LINES = 3
# A later line with no more words than this is the next step of a history, and not a comment.
_STEP_WORDS = 3


class AdrStatus(NamedTuple):
    value: Status = Status.VERIFIED  # an ADR that states none binds
    written: tuple[str, ...] = ()  # its lines, which may name a successor
    unknown: str = ""  # what it says, when that is no status that Waypost knows
    line: int = 1


def status_of(document: Document) -> AdrStatus:
    stated = list(filter(None, map(_read, document.labelled(words.STATUS_LABELS))))
    if not stated:
        # Further down, the label may belong to an option or a step: trust it only if it is alone.
        late = [_read(field) for field in document.labelled_anywhere("status")]
        stated = [status for status in late if status and not status.unknown and len(late) == 1]
    known = [status for status in stated if not status.unknown]
    return (known or stated or [_unlabelled(document)])[0]


def _unlabelled(document: Document) -> AdrStatus:
    """A line of its own under the title, a tag on the title, or a folder such as `rejected/`."""
    title = document.title_line.text if document.title_line else ""
    opening = [line.text for line in document.sections[0].lines if line.text and not line.code]
    for text in opening[:_BANNER_LINES]:
        if words.starts_with(words.SUCCESSOR_LABELS, _bare(text)):
            return AdrStatus(Status.SUPERSEDED, (text,))
    tags = re.findall(r"^\[([^\]]+)\]|[\[(]([^\[\]()]+)[\])]$", title)
    for text in (*opening[:_BANNER_LINES], *map("".join, tags), *document.path.split("/")[-2:-1]):
        if words.is_one_of(",".join(words.STATUSES.values()), _bare(text)):
            return AdrStatus(words.status_at_start(_bare(text)) or Status.VERIFIED, (text,))
    return AdrStatus()


def has_status(document: Document) -> bool:
    return bool(document.labelled(words.STATUS_LABELS))


def _read(field: LabelledValue) -> AdrStatus | None:
    """The status that a labelled value gives.

    None where it is empty, still has its template's text, or only names other records.
    """
    written = field.values[:_STATUS_LINES]
    steps = [step for step in map(_bare, _chosen(written)) if _says_something(step)]
    if not steps:
        return None
    found = [(words.status_at_start(step), step) for step in steps]
    value = found[0][0] or next((status for status, step in found if _is_short(step)), None)
    for later, step in found[1:]:
        if later in (Status.SUPERSEDED, Status.RETIRED) or (later and _is_short(step)):
            goes_back = later == Status.CANDIDATE and value != Status.CANDIDATE
            if value != Status.SUPERSEDED and not goes_back:
                value = later
    if value is None:
        return AdrStatus(Status.CANDIDATE, written, steps[0][:60], field.line)
    if value in (Status.VERIFIED, Status.RETIRED) and _names_its_successor(steps[0]):
        value = Status.SUPERSEDED
    return AdrStatus(value, written, line=field.line)


def _chosen(lines: tuple[str, ...]) -> list[str]:
    """The values that count: the ticked ones of a list of boxes, or each step of `Proposed →
    Accepted`.
    """
    text = re.sub(r"~~.*?~~|<(s|del|strike)>.*?</\1>", "", "\n".join(t[:LINE_CHARS] for t in lines))
    if re.search(r"\[[ xX]\]", text):
        return re.findall(r"\[[xX]\]([^\[\n]*(?:\[[^\] xX].*)?)", text)
    return re.split(r"\n|→|-+>|=>", text)


def _bare(text: str) -> str:
    """The text without markup, an emoji's name or a repeated label."""
    text = plain(re.sub(r"(?<!\w):[a-z_]+:(?!\S)|\[\.[\w -]+\]", "", text))
    label, colon, rest = text.partition(":")
    return rest.strip() if colon and words.is_one_of(words.STATUS_LABELS, label) else text


def _says_something(step: str) -> bool:
    choices = re.split(r"[|/,]| or ", step)
    named = {words.status_at_start(choice) for choice in choices if _is_short(choice)} - {None}
    is_menu = len(named) > 2 or (len(named) == 2 and "|" in step)
    is_advice = len(re.findall(r'["“](?:proposed|accepted|deprecated|superseded)', step)) > 1
    other_label = words.starts_with(f"{words.DATE_LABELS}, amends, extends, relates, see", step)
    replaces = words.starts_with(words.PREDECESSOR_LABELS, step) and (
        words.status_at_start(step) is None or _ersetzt_another(step)
    )
    is_blank = not re.search(r"[^\W\d_]", step) or words.is_one_of("n a, none", step)
    return not (is_menu or is_advice or other_label or replaces or is_blank)


def _ersetzt_another(step: str) -> bool:
    """German and French have one word for "supersedes" and "superseded". Only the first takes
    a record straight after it."""
    return bool(re.match(r"\w+ (?:l |die |den )?(?:adr|\d)", words.folded(step)))


def _is_short(step: str) -> bool:
    return len(re.findall(r"[^\W\d_]+", step.partition("(")[0])) <= _STEP_WORDS


def _names_its_successor(step: str) -> bool:
    """Whether a status is like `Accepted, superseded by 12`.

    Replacing a part leaves the rest standing.
    """
    whole = re.match(
        r"[^\s,;(]+[\d\s,;.:(\u2013\u2014-]+(?:(?:but|and|then|now|later) )*(.*)", step
    )
    is_whole = not words.mentions(words.IN_PART, step)
    return bool(whole and is_whole and words.starts_with(words.SUCCESSOR_LABELS, whole[1]))
