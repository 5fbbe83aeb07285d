"""What looks like a decision record and is none: fixtures, backups, reviews and meeting notes."""

import re
from collections.abc import Sequence

from waypost.sources.adr import names
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.document import Document
from waypost.sources.adr.fields import written_title
from waypost.sources.adr.status import has_status

# `shop-backup`, `old-docs` and `backup-2024` hold copies. `backup-and-restore` is a subject.
_COPIES = (
    r".*\b(?:fixtures?|test ?data|bak|bkp)\b.*|copy of .*"
    r"|(?:\w+ )*(?:mocks?|golden|backups?|old|orig|copy|trash)"
    r"(?: (?:v?\d+|docs?|adrs?|decisions|records|files|data|site))*"
)
# A folder's whole name, or its end. Inside a folder of records, most would name a subject.
_MADE_UP = r"(?:\w+ )?(?:examples?|samples?|templates?)"
_NOT_OURS = (
    r"(?:\w+ )*(?:tests?|testing|e2e|snapshots|demos?)|tests? .*|vendor(?:ed)?|third ?party|deps"
    r"|external|tmp|temp|memory bank|serena"
)
_TALK = (
    r"(?:\w+ )?(?:reviews|meetings?|minutes|feedback|retros?|retrospectives?|discussions)"
    r"(?: \w+)?|(?:adr )?review(?: notes)?|protokolle"
)
_MEETING = (
    r"(?:review|critique|feedback|comments|notes|minutes) (?:of|on|for|from)\b.*"
    r"|(?:.* )?(?:review|meeting|minutes|notes|standup|retro|retrospective|agenda|protokoll"
    r"|議事録|会议纪要|회의록)|meeting .*|(?:.* )?(?:weekly|team|architecture) sync"
)
_OF_A_RECORD = (
    r"(?:\w+ )?(?:review|critique|feedback|comments|notes) (?:notes )?(?:of |on |for )?(?:the )?adr"
    r"|(?:\w+ )?adr \d+ (?:review|feedback|comments|notes)(?: notes| comments| \d+)*$"
    r"|(?:[\d ]*|\w+ )(?:meeting (?:notes|minutes)|minutes of)(?: \d+)*$"
)
_COMPANIONS = (
    "review*, feedback, comments, notes, minutes, meeting, discussion, plan, appendix, checklist, "
    "research, analysis, summary, backup, bak, old, orig, copy"
)


def is_aside(folders: Sequence[str]) -> bool:
    """Whether these folders, inside one of records, lead to something other than records."""
    return any(_is_a(f"{_TALK}|notes|tests", name) for name in map(names.spaced, folders))


def is_elsewhere(folders: Sequence[str]) -> bool:
    """Whether these folders lead to a test's records, a copy, or another project's."""
    spaced = list(map(names.spaced, folders))
    # Above `docs`, a folder such as `reviews` is a part of the product.
    docs = max((at for at, name in enumerate(spaced) if name in names.DOCS), default=0)
    top = next((at for at, name in enumerate(spaced) if names.is_adr_folder(name)), len(spaced))
    is_talk = any(_is_a(_TALK, name) for name in spaced[docs:])
    return is_talk or any(_is_a(_NOT_OURS, name) for name in spaced[: top + 1])


def _is_a(kinds: str, name: str) -> bool:
    """Whether a folder holds copies, made-up records, or one of these kinds."""
    return bool(re.fullmatch(f"{_COPIES}|{_MADE_UP}|{kinds}", name))


def is_lookalike(document: Document, neighbours: Sequence[Document]) -> bool:
    """Whether a file is a copy of a record, a review of one, or the notes of a meeting."""
    name, title = words.folded(document.name), words.folded(written_title(document))
    if re.search(r"(?i)(?:\.(?:bak|old|orig|backup)| copy(?: \d+)?| \(\d\))$", document.name):
        return True
    if any(re.match(_OF_A_RECORD, text) for text in (name, title)):
        return True
    if _is_a_companion(document) and any(
        other.number == document.number and not _is_a_companion(other)
        for other in (neighbours if document.number else ())
        if name.startswith(words.folded(other.name)) or not is_complete(document)
    ):
        return True
    return is_meeting(document, name) or is_meeting(document, title)


def is_meeting(document: Document, name: str) -> bool:
    """A record may be about meetings or reviews, but it then has a record's parts."""
    if document.has_section("attendees, attendance, agenda, teilnehmer") and not has_status(
        document
    ):
        return True
    is_named_so = re.fullmatch(_MEETING, re.sub(r"^[\d ]+|[\d ]+$", "", name))
    return bool(is_named_so) and not is_complete(document)


def is_complete(document: Document) -> bool:
    return document.has_section(words.DECISION_HEADINGS) and (
        has_status(document) or document.has_section(words.CONTEXT_HEADINGS)
    )


def _is_a_companion(document: Document) -> bool:
    own = [word for word in words.folded(document.name).split() if not word.isdigit()]
    return any(words.is_one_of(_COMPANIONS, word) for word in own[-1:] + own[:1])
