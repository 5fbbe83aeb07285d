"""What the main line makes of cards with an `on-merge` line.

It is worked out while indexing, so a read only compares the stamps of the main line's ref.
"""

import json
from collections.abc import Callable, Iterable
from functools import cached_property

from waypost import limits
from waypost.files import stable_stamp
from waypost.layout import CARDS, CONFIG, card_id, find_layout
from waypost.records.card.files import parse_card
from waypost.repo.git.command import Git, GitError
from waypost.repo.git.grep import files_with
from waypost.repo.git.main_line import MainLine, Stamps, blobs_under, fetch_stamps, main_line
from waypost.settings import Settings
from waypost.values.record import WITHDRAWN, Authority, Entry, Record, Status

_UNREAD = "unread"  # in place of what a card was judged by, if this clone lacks that
_ACCEPTED = (Status.VERIFIED, *WITHDRAWN)


def projects_main_line(git: Git) -> MainLine:
    """The main line under the settings as they are on disk, which are among its stamps."""
    if not git.present:
        return MainLine()
    layout = find_layout(git.root)
    files = (layout.root / CONFIG, layout.local / "config.toml")
    stamps = tuple((str(file), stable_stamp(file)) for file in files)
    found = main_line(git, Settings(layout)["review.main"])
    return found._replace(stamps=(*stamps, *found.stamps))


def _is_accepted(on_main: Record) -> bool:
    return on_main.status in _ACCEPTED or on_main.on_merge in _ACCEPTED


class CardsAt:
    """The cards of one commit, read from git as they are needed."""

    def __init__(self, git: Git, commit: str) -> None:
        self._git = git
        self._commit = commit
        self._is_listed = True

    @cached_property
    def blobs(self) -> dict[str, str]:
        """By id."""
        try:
            blobs = blobs_under(self._git, self._commit, CARDS) if self._commit else {}
        except GitError:  # it is among the project's warnings
            blobs, self._is_listed = {}, False
        return {id: blob for path, blob in blobs.items() if (id := card_id(path))}

    def may_have(self, id: str) -> bool:
        return id in self.blobs or not self._is_listed

    def status_given(self, card: Record, here: Record | None) -> Status:
        """A card's status if this commit is the main line's, and has `here` as its version."""
        if here is None or card.on_merge is None:
            return card.status
        is_held = card.on_merge in (here.on_merge, here.status)
        if is_held and (card.on_merge != Status.SUPERSEDED or card.id in self._replaced):
            return card.on_merge
        # The main line has settled it, or it was changed in a clone that could not settle it.
        is_accepted = card.status == Status.CANDIDATE and _is_accepted(here)
        return Status.VERIFIED if is_accepted and card.on_merge in _ACCEPTED else card.status

    @cached_property
    def _replaced(self) -> set[str]:
        """The records that an accepted one supersedes."""
        # A partial clone cannot search cards that it has not checked out, so HEAD's are added.
        commits = (self._commit, "HEAD")
        paths = {path for at in commits for path in files_with(self._git, at, ["upersedes"], CARDS)}
        successors = self.read(filter(None, map(card_id, paths))).values()
        return {id for new in filter(_is_accepted, successors) for id in new.targets("supersedes")}

    def read(self, ids: Iterable[str]) -> dict[str, Record]:
        """Those of the cards that the commit has, and that can be read."""
        blobs = {id: self.blobs[id] for id in ids if id in self.blobs}
        data = self._contents(list(blobs.values()))
        files = (parse_card(f"{id}.md", data.get(blob)) for id, blob in blobs.items())
        return {file.card.record.id: file.card.record for file in files if file.card}

    def _contents(self, blobs: list[str]) -> dict[str, bytes]:
        """In a partial clone, an older git fails at the first blob that it lacks."""
        try:
            return self._git.blobs(blobs, limits.CARD_BYTES)
        except GitError:
            half = len(blobs) // 2
            return self._contents(blobs[:half]) | self._contents(blobs[half:]) if half else {}


class Merges:
    """For one pass of the indexer. `note` is what the last pass left.

    Git is run only if some card has the line, and then only if the card or the ref has changed.
    """

    def __init__(self, git: Git, note: bytes, proposed_here: Callable[[str], bool]) -> None:
        self._git = git
        self._proposed_here = proposed_here
        # For each card with the line: its `on-merge`, and what its status was judged by.
        self._cards: dict[str, list[str]] = {}
        self._noted = MainLine()
        self._fetched = fetch_stamps(git)
        if note:
            self._cards, (ref, tip, stamps) = json.loads(note)
            self._noted = MainLine(ref, tip, tuple(map(tuple, stamps)))

    @property
    def note(self) -> bytes:
        line = self._line._replace(stamps=self.stamps) if self._cards else None
        return json.dumps([self._cards, line]).encode() if line else b""

    @property
    def stamps(self) -> Stamps:
        if not self._cards:
            return ()
        waits = any(grounds == _UNREAD for _, grounds in self._cards.values())
        return tuple(dict((*self._line.stamps, *(self._fetched if waits else ()))).items())

    def outdated(self) -> set[str]:
        """The cards whose status may have changed with the main line."""
        if not self._cards or self._line is self._noted:
            return set()
        return {id for id, (to, was) in self._cards.items() if self._grounds(id, to) != was}

    def applied(self, entries: dict[str, Entry | None]) -> dict[str, Entry | None]:
        """The entries, by id, each with the status that the main line gives it."""
        for id in entries:
            self._cards.pop(id, None)
        proposals = {
            id: entry
            for id, entry in entries.items()
            if entry and entry.authority == Authority.CARD and entry.record.on_merge
        }
        on_main = self._main.read(proposals) if proposals else {}
        return entries | {id: self._judged(entry, on_main) for id, entry in proposals.items()}

    def _judged(self, entry: Entry, on_main: dict[str, Record]) -> Entry:
        card, id = entry.record, entry.record.id
        is_unread = id not in on_main and self._main.may_have(id)
        on_merge = str(card.on_merge)
        self._cards[id] = [on_merge, _UNREAD if is_unread else self._grounds(id, on_merge)]
        if is_unread or not self._line.tip:
            may_be_merged = card.status == Status.CANDIDATE and card.on_merge in _ACCEPTED
            return entry._replace(unconfirmed=may_be_merged and not self._proposed_here(id))
        status = self._main.status_given(card, on_main.get(id))
        return entry._replace(record=card._replace(status=status))

    def _grounds(self, id: str, on_merge: str) -> str:
        """What changes whenever the main line may say something else of the card."""
        if not self._line.tip or on_merge == Status.SUPERSEDED:
            return self._line.tip
        return self._main.blobs.get(id, "none")

    @cached_property
    def _line(self) -> MainLine:
        return self._noted if self._noted.is_current else projects_main_line(self._git)

    @cached_property
    def _main(self) -> CardsAt:
        return CardsAt(self._git, self._line.tip)
