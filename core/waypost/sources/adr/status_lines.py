"""What the lines of a status say. Most hold one word; some a history, and some comments."""

import re
from collections.abc import Sequence

from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.markup import LINE_CHARS, plain
from waypost.values.record import Status

WITHDRAWN = (Status.SUPERSEDED, Status.RETIRED, Status.REJECTED)

# A later line with no more words than this may be the next step of a history, and not a comment.
_STEP_WORDS = 3
_ARROW = r"→|-+>|=>"
_CLAUSE_END = r"[,;:()\[\]\u2013\u2014\u3001\uff08\uff0c]|\. | [-/] | (?=but |then |later )"
_DATE = r"(?:19|20)\d\d[-/.]\d\d[-/.]\d\d"
_WHEN = (
    r"(?:(?:on|in|at|since|as of|am|le|el|em|v?\d+\w{0,2}"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(?= \d))(?: |$))*"
)
_STILL_WANTED = (
    r"\b(?:pending|awaiting|subject to|needs?|until|once|if) (?:\w+ ){0,2}"
    r"(?:review|approval|approved|sign ?off|vote|ratification|confirmation|decision|acceptance)"
)


def steps_of(lines: Sequence[str]) -> list[str]:
    """The lines that speak of this record's status, without markup."""
    return [step for step in map(bare, _chosen(lines)) if _says_something(step)]


def status_after(steps: list[str], written: Sequence[str]) -> Status | None:
    """Where the steps lead. None if they name no known status."""
    history = [steps[0], *filter(_is_a_step, _before_a_list(steps))]
    dates = [re.search(_DATE, step) for step in history]
    if all(dates):
        by_date = zip(
            (date[0] for date in dates if date), range(len(history)), history, strict=True
        )
        history = [step for _, _, step in sorted(by_date)]
    # Some write the newest step first, so only a date or an arrow can bring a record back.
    is_in_order = all(dates) or any(re.search(_ARROW, line) for line in written)
    value = None
    for later in filter(None, map(_status_of, history)):
        is_new = later in WITHDRAWN or (later == Status.VERIFIED and value not in WITHDRAWN)
        if value is None or (value != Status.SUPERSEDED and (is_new or is_in_order)):
            value = later
    return value


def stated_alone(text: str) -> Status | None:
    """The status of a text that says nothing else, but when, why or by whom."""
    status, rest = words.status_and_rest(text)
    rest = re.sub(f"^{_WHEN}", "", rest)
    says_by_whom = re.match(r"(?:by|in favou?r of|see|because|due to|after)\b", rest) or (
        status == Status.SUPERSEDED and words.starts_with(words.SUCCESSOR_LABELS, text)
    )
    return status if not rest or says_by_whom else None


def withdrawal_in(text: str) -> Status | None:
    """What a later clause says of the whole, as in `Accepted, then superseded by 12`."""
    clauses = re.split(_CLAUSE_END, text)
    for clause in [] if words.is_in_part(text) else clauses[1:]:
        clause = re.sub(r"(?i)^(?:\W|\b(?:but|and|then|now|later|since)\b)*", "", clause)
        if (status := stated_alone(clause)) in WITHDRAWN and not _replaces_another(clause):
            return status
    return None


def bare(text: str) -> str:
    """The text without markup, an emoji's name or a repeated label."""
    text = plain(re.sub(r"(?<!\w):[a-z_]+:(?!\S)|\[\.[\w -]+\]", "", text))
    label, colon, rest = text.partition(":")
    return rest.strip() if colon and words.is_one_of(words.STATUS_LABELS, label) else text


def is_unfilled(value: str) -> bool:
    value = plain(value)
    is_blank = not re.search(r"[^\W_]", value) or re.fullmatch(r"\{.*\}|<.*>|\[[^\]]*\]", value)
    return bool(is_blank) or words.starts_with(words.NOT_YET, value)


def _status_of(step: str) -> Status | None:
    status, rest = words.status_and_rest(step)
    if status == Status.VERIFIED and _is_not_yet(step, rest):
        return Status.CANDIDATE
    return status if status in (None, Status.SUPERSEDED) else withdrawal_in(step) or status


def _is_not_yet(step: str, rest: str) -> bool:
    """`Final draft`, `Approved by: TBD`, `Accepted?` and `Accepted, pending review`."""
    _, colon, value = step.partition(":")
    is_awaited = colon and is_unfilled(value) and _is_short(value) and "implement" not in value
    is_described = words.starts_with("draft, review, proposal, discussion, comment*, call", rest)
    return (
        bool(is_awaited and rest)
        or rest in ("by", "draft", "tentative", "provisional")
        or (is_described and not re.match(r"[^\w]*\w+\s*[^\w\s]", step))
        or bool(re.match(r"\W*\w+ ?\?", step) or re.search(_STILL_WANTED, rest))
        or (rest.startswith("by ") and is_unfilled(rest[3:]))
    )


def _before_a_list(steps: list[str]) -> list[str]:
    """The later steps, less the items under a label such as `Checklist:`."""
    later, is_listing = [], False
    for step in steps[1:]:
        is_listing &= bool(re.match(r"[-*+] |\d+\. ", step))
        later += [] if is_listing else [step]
        is_listing |= step.endswith(":") and not words.mentions("history, changelog", step)
    return later


def _is_a_step(step: str) -> bool:
    """Whether a later line moves the record on. To put it in force, it must leave no doubt."""
    status = words.status_at_start(step)
    if status in (Status.SUPERSEDED, Status.RETIRED):
        return not (":" in step[:-1] and is_unfilled(step.partition(":")[2]))
    if status != Status.VERIFIED:
        return bool(stated_alone(re.split(r"[(,;]", step)[0]))
    if words.is_in_part(step) or words.starts_with("amended, effective", step):
        return False
    label, colon, value = step.partition(":")
    if colon and words.status_at_start(label):  # a field, unless all that it holds is a date
        return bool(stated_alone(label) and re.match(rf"\W*{_DATE}", value))
    return bool(
        stated_alone(step.partition("(")[0]) and (_is_short(step) or re.search(_DATE, step))
    )


def _chosen(lines: Sequence[str]) -> list[str]:
    """The ticked values of a list of boxes, or each step of `Proposed → Accepted`."""
    text = re.sub(r"~~.*?~~|<(s|del|strike)>.*?</\1>", "", "\n".join(t[:LINE_CHARS] for t in lines))
    above = re.split(r"\[[ xX]\]", text)[0]
    if above != text and not words.status_at_start(bare(above.partition("\n")[0])):
        return re.findall(r"\[[xX]\]([^\[\n]*(?:\[[^\] xX].*)?)", text)
    return re.split(rf"\n|{_ARROW}", re.sub(r"(?m)^\W*\[[ xX]\].*", "", text))


def _says_something(step: str) -> bool:
    choices = re.split(r"[|/,]| or ", step)
    named = {words.status_at_start(choice) for choice in choices if _is_short(choice)} - {None}
    is_menu = len(named) > 2 or (len(named) == 2 and "|" in step)
    is_advice = len(re.findall(r'["“](?:proposed|accepted|deprecated|superseded)', step)) > 1
    other_label = words.starts_with(f"{words.DATE_LABELS}, amends, extends, relates, see", step)
    is_blank = not re.search(r"[^\W\d_]", step) or words.is_one_of("n a, none", step)
    return not (is_menu or is_advice or other_label or _replaces_another(step) or is_blank)


def _replaces_another(step: str) -> bool:
    """German, French and Chinese have one word for "supersedes" and "superseded". Only the first
    takes a record straight after it."""
    takes_a_record = re.match(r"\w+ (?:l |die |den )?(?:adr|\d)", words.folded(step))
    return words.starts_with(words.PREDECESSOR_LABELS, step) and bool(
        words.status_at_start(step) is None or takes_a_record
    )


def _is_short(step: str) -> bool:
    return len(re.findall(r"[^\W\d_]+", step.partition("(")[0])) <= _STEP_WORDS
