"""The sentences that messages, lenses and lists share."""

import re

from waypost.operations.add import Created
from waypost.privacy.display import one_line
from waypost.records.record import Authority, Flag, FlagCode, Record, Status, View

# A message or a menu has room for this much of a title.
TITLE_CHARS = 50

_FLAG = r"(?<![\w\"'-])--[a-z][a-z-]+"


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
    return f"{record.label} · {standing}" if standing else record.label


def flag_sentence(flag: Flag) -> str:
    return f"{flag.priority.label}: {flag.message}."


def has_lost_pin(view: View) -> bool:
    return any(flag.code == FlagCode.PIN_LOST for flag in view.flags)


def remarks(created: Created) -> str:
    """What there is to say about a new record, besides that it was made."""
    resembles = f"It resembles {called(created.duplicate)}." if created.duplicate else ""
    return f"{without_flags(created.note)} {resembles}".strip()


def without_flags(message: str) -> str:
    """One of the core's messages, less the advice that only a command line can follow."""
    message = re.sub(rf"(`waypost \w+[^`]*?) {_FLAG}[^`]*`", r"\1`", message)
    first, *rest = re.split(r"(?<=[.?]) (?=[A-Z])", message)
    return " ".join([first, *(sentence for sentence in rest if not re.search(_FLAG, sentence))])
