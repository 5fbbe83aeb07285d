"""What the site shows: a team's shared records, with their code and their history."""

from typing import NamedTuple

from waypost.values.document import WrittenText
from waypost.values.pin import Pin, Placement
from waypost.values.record import View
from waypost.values.remote import Remote


class FileCommit(NamedTuple):
    id: str
    date: str  # YYYY-MM-DD
    author: str
    subject: str
    is_addition: bool = False


class PinnedCode(NamedTuple):
    """A pin's code as it is today. It has no lines where there is nothing to show."""

    pin: Pin
    placement: Placement
    lines: tuple[str, ...] = ()
    lines_left_out: int = 0


class SharedRecord(NamedTuple):
    view: View  # without links to, or flags about, records that are not shared
    written: WrittenText
    excerpts: list[PinnedCode]
    commits: list[FileCommit]  # of its card or source, newest first


class TeamMemory(NamedTuple):
    name: str
    commit: str | None
    is_shallow: bool  # then the histories are cut short
    remote: Remote | None  # where its commits have pages
    records: list[SharedRecord]
