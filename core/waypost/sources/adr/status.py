"""The status that a decision record gives itself. One that is not understood is never guessed.

Where its signs disagree, the one that does not bind wins: a wrong "verified" misleads an agent.
"""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from waypost.sources.adr import names
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.document import Document, LabelledValue, values_of
from waypost.sources.adr.markup import plain
from waypost.sources.adr.status_lines import (
    WITHDRAWN,
    bare,
    is_unfilled,
    stated_alone,
    status_after,
    steps_of,
    withdrawal_in,
)
from waypost.sources.parsing.headers import read_data
from waypost.text.source import SourceText
from waypost.values.record import Status

_STATUS_LINES = 12
_BANNER_LINES = 3
_OWN_STEPS = 2  # a guide lists more
_TITLE_CHARS = 300
_NOTICE_LEAD = (
    r"(?i)^\W*(?:!?(?:note|warning|important|caution|update)\b[\W\d]*)?"
    r"(?:this (?:adr|decision|record|document|proposal|entry) (?:is|was|has been) )?"
)
# The first and last part of a title: in brackets, set apart by a mark, or in capitals.
_TAGS = (
    r"^\W*?[\[(]([^\[\]()]+)[\])]",
    r"[\[(]([^\[\]()]+)[\])]\W*$",
    r"^([^:|\u2013\u2014]+?)(?::| [-|\u2013\u2014] )",
    r"(?:,| [-|\u2013\u2014]) ([^,|\u2013\u2014]+)$",
    r"^\W*([A-Z]{3,}) .*[a-z]",
    r"[a-z]\W+([A-Z]{3,})\W*$",
)
_UNDECIDED = (
    r"(?i)\W*(?:(?:tbd|todo|pending|undecided)\W*$|to be decided|no decision|not yet decided)"
)
_PROPOSALS = "proposals, drafts, rfcs, ideas"
_ARCHIVE = r"(?i)(?:^|/)[._]?(?:archives?|archived|attic)/(?!(?:.*/)?docs?/)"

_DATA = r"(?i).*\.(?:ya?ml|json|toml)|(?:.*[./])?status(?:\.txt)?"
# A larger file is data, and would be slow to parse.
_METADATA_CHARS = 20_000


class AdrStatus(NamedTuple):
    value: Status = Status.VERIFIED  # an ADR that states none binds
    written: tuple[str, ...] = ()  # its lines, which may name a successor
    unknown: str = ""  # what it says, when that is no status that Waypost knows
    line: int = 1


def status_of(document: Document) -> AdrStatus:
    status = _labelled(document) or _unlabelled(document)
    if status.value != Status.VERIFIED:
        return status
    archived = AdrStatus(Status.RETIRED) if re.search(_ARCHIVE, document.path) else None
    return _banner(document, status.written) or archived or status


def has_status(document: Document) -> bool:
    return bool(document.labelled(words.STATUS_LABELS))


def states_its_status(document: Document) -> bool:
    """Whether it gives a known one, and not a description of what may stand there."""
    status = _labelled(document)
    return bool(status and not status.unknown and len(steps_of(status.written)) <= _OWN_STEPS)


def tag_of(title: str) -> str:
    """The status that a title carries, as in `[Draft] Use a queue` or `Use a queue (rejected)`."""
    tags = (found[1] for pattern in _TAGS if (found := re.search(pattern, title[:_TITLE_CHARS])))
    return next(filter(status_of_tag, tags), "")


def status_of_tag(tag: str) -> Status | None:
    is_open = words.is_one_of("tbd, todo, question, open question", tag)
    return Status.CANDIDATE if is_open else stated_alone(bare(tag))


def notice_in(line: str) -> Status | None:
    """What a line such as `Note: this ADR was superseded by 9` says has become of the record."""
    notice = re.sub(_NOTICE_LEAD, "", bare(line.replace("~~", ". ")))
    label, colon, value = notice.partition(":")
    # Such a field may be empty, or name a mere proposal. `succession` decides.
    is_a_field = colon and (is_unfilled(value) or words.is_one_of(words.SUCCESSOR_LABELS, label))
    stated = stated_alone(re.split(r"[,;(\u2013\u2014]|\. | - | and ", notice)[0])
    if stated in WITHDRAWN and not is_a_field and not words.is_in_part(notice):
        return stated
    return withdrawal_in(notice) if "superseded by" in notice[1:].lower() and not colon else None


def _labelled(document: Document) -> AdrStatus | None:
    fields = document.labelled(words.STATUS_LABELS)
    # What is given outside the text has to agree with the first thing that the text says.
    given = [status for field in fields if field in document.given and (status := _read(field))]
    own = [status for field in fields if field not in document.given and (status := _read(field))]
    if not (given or own):
        # Further down, the label may belong to an option or a step: trust it only if it is alone.
        late = [_read(field) for field in document.labelled_anywhere("status")]
        own = [status for status in late if status and not status.unknown and len(late) == 1]
    known = [s for s in given if not s.unknown] + [s for s in own if not s.unknown][:1]
    known.sort(key=lambda status: status.value == Status.VERIFIED)
    return next(iter(known or given or own), None)


def _unlabelled(document: Document) -> AdrStatus:
    """A line of its own under the title, a folder such as `rejected/`, or a sign of a draft."""
    folders = document.path.split("/")[-3:-1]
    for text in (*_opening(document), *folders[-1:]):
        if words.is_one_of(",".join(words.STATUSES.values()), bare(text)):
            return AdrStatus(words.status_at_start(bare(text)) or Status.VERIFIED, (text,))
    approvals = document.labelled_anywhere(words.APPROVAL_LABELS)
    approvals += document.labelled(words.APPROVAL_LABELS)
    decision = [text for field in document.labelled("decision")[:1] for text in field.values[:1]]
    is_draft = (
        any(is_unfilled("".join(field.values[:1])) for field in approvals)
        or status_of_tag(tag_of(_title(document))) == Status.CANDIDATE
        or _is_set(document, "draft")
        or any(re.match(_UNDECIDED, plain(text)) for text in decision)
        or any(words.is_one_of(_PROPOSALS, folder) for folder in folders)
        or re.search(r"^[\d_-]*(?i:draft|wip)[-_]|[-_.](?i:draft|wip)$|PENDING", document.name)
    )
    return AdrStatus(Status.CANDIDATE) if is_draft else AdrStatus()


def _banner(document: Document, written: tuple[str, ...]) -> AdrStatus | None:
    """A tag on the title, or a notice under it or the status, that the record was withdrawn."""
    title = _title(document)
    tag = tag_of(title)
    if (tagged := status_of_tag(tag)) and tagged in WITHDRAWN:
        return AdrStatus(tagged, (tag,))
    for text in (*_opening(document), *written[1:]):
        if stated := notice_in(text):
            return AdrStatus(stated, (text,))
    is_struck = re.search(r"~~.{4,}~~\W*(?:\(.*)?$", title)
    return AdrStatus(Status.RETIRED) if is_struck or _is_set(document, "deprecated") else None


def _is_set(document: Document, flag: str) -> bool:
    return any(field.values == ("true",) for field in document.labelled(flag))


def _title(document: Document) -> str:
    return document.title_line.text if document.title_line else ""


def _opening(document: Document) -> list[str]:
    lines = [line.text for line in document.sections[0].lines if line.text and not line.code]
    return lines[:_BANNER_LINES]


def _read(field: LabelledValue) -> AdrStatus | None:
    """The status that a labelled value gives.

    None where it is empty, still has its template's text, or only names other records.
    """
    written = field.values[:_STATUS_LINES]
    if not (steps := steps_of(written)):
        is_struck = any("~~" in line for line in written[:1])
        return (
            AdrStatus(Status.CANDIDATE, written, written[0][:60], field.line) if is_struck else None
        )
    if value := status_after(steps, written):
        return AdrStatus(value, written, line=field.line)
    return AdrStatus(Status.CANDIDATE, written, steps[0][:60], field.line)


def may_describe(path: str) -> bool:
    return bool(re.fullmatch(_DATA, path))


def files_beside(path: str, neighbours: Iterable[str]) -> list[str]:
    """Those of the document's own name or, if it has a folder to itself, any there."""
    stem = posixpath.splitext(path)[0]
    has_the_folder = names.name_of(path) != posixpath.basename(stem)
    return [other for other in neighbours if has_the_folder or other.startswith(f"{stem}.")]


def values_in(file: SourceText) -> list[LabelledValue]:
    """Nothing, unless it gives a status as text: an example's `status` is a mapping."""
    if not re.search(r"(?i)\.(?:ya?ml|json|toml)$", file.path):
        return [LabelledValue("status", tuple(file.lines), 1)]
    if len(file.text) > _METADATA_CHARS:
        return []
    header = read_data(file.path, file.text)
    statuses = (v for key, v in header.values.items() if words.is_one_of(words.STATUS_LABELS, key))
    is_about_it = any(isinstance(status, str) for status in statuses)
    return [value._replace(line=1) for value in values_of(header)] if is_about_it else []
