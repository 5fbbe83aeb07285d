"""`mine`: turn reverted commits into candidate dead ends.

A card comes from the revert and its attempt alone, so teammates write the same bytes. HEAD decides
only which reverts are worth proposing.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from waypost import limits
from waypost.plural import count
from waypost.privacy.display import one_line
from waypost.progress import Progress
from waypost.records import ids
from waypost.records.card import validate
from waypost.records.index.catalog import Catalog
from waypost.records.write.dismissed import Dismissed
from waypost.records.write.edit import RecordEditor
from waypost.repo.git import log
from waypost.repo.worktree import Worktree
from waypost.sources.reverts.attempts import (
    RevertedAttempt,
    has_a_place,
    read_attempt,
    still_absent,
)
from waypost.sources.reverts.parse import Revert, reverts_in
from waypost.sources.reverts.rank import Lead, is_chore, leads_from
from waypost.tripwires import fingerprint, terms
from waypost.tripwires.sites import MAX_SITES, is_pinnable
from waypost.values.pin import Pin, Place
from waypost.values.record import Entry, Kind, Origin, Record, Status

DEFAULT_LIMIT = 10
# The commit's subject says what was hoped for. Alone, it would read as the thing to avoid.
_TRIED = "Tried and reverted: "


class Mined(NamedTuple):
    proposed: list[Entry]
    remaining: int  # reverts that were not read, or not worth a first look
    notes: list[str]  # what this clone could not give


def mine(
    catalog: Catalog,
    editor: RecordEditor,
    tree: Worktree,
    *,
    limit: int = DEFAULT_LIMIT,
    progress: Progress,
    keepers_only: bool = False,
) -> Mined:
    """Propose the best `limit`. Those already known or dismissed keep their place among them.

    `keepers_only` passes over those that do not say how they failed, or whose place is gone.
    """
    git = tree.git
    if not git.present:
        return Mined([], 0, [])
    reverts = [revert for revert in reverts_in(log.commits(git)) if not is_chore(revert)]
    changes = log.file_changes(git, [revert.commit.id for revert in reverts])
    ranked = leads_from(reverts, changes, tree)
    leads = deque(lead for lead in ranked if lead.is_lesson or not keepers_only)
    passed_over = [lead for lead in ranked if keepers_only and not lead.is_lesson]
    paths = tree.paths() if leads else []
    dismissed = Dismissed(tree.root).ids()

    def is_known(lead: Lead) -> bool:
        id = _id(lead.revert)
        entry = catalog.get(id)
        return id in dismissed or (entry is not None and not _awaits_its_code(entry))

    def read(lead: Lead) -> RevertedAttempt | None:
        attempt = read_attempt(lead, git, paths)
        if attempt and keepers_only and not has_a_place(attempt, tree, paths):
            passed_over.append(lead)
            return None
        return attempt

    best = _best(leads, limit, is_known, read, tree, progress)
    records = [_record(attempt, editor) for attempt in best]
    known = {record.id: entry for record in records if (entry := catalog.get(record.id))}
    new = [r for r in records if r.id not in known and not _is_covered(r, catalog)]
    if new:
        editor.add_many(new, "mined", progress)
    for record in records:
        if record.id in known and record.fingerprint:
            _complete(known[record.id], record, editor)
    unread = len(reverts) - len(changes) + sum(not attempt.parts for attempt in best)
    return Mined(
        proposed=list(filter(None, (catalog.get(record.id) for record in new))),
        remaining=sum(not is_known(lead) for lead in (*leads, *passed_over)),
        notes=list(_notes(tree, unread)),
    )


def _best(
    leads: deque[Lead],
    limit: int,
    is_known: Callable[[Lead], bool],
    read: Callable[[Lead], RevertedAttempt | None],
    tree: Worktree,
    progress: Progress,
) -> list[RevertedAttempt]:
    """Take leads until `limit` have proved worth it, and return those that are not settled."""
    best: list[RevertedAttempt] = []
    total = min(limit, len(leads))
    while leads and len(best) < limit:
        batch: list[RevertedAttempt] = []
        while leads and len(best) + len(batch) < limit:
            progress("Reading reverts", len(best) + len(batch), total)
            lead = leads.popleft()
            if is_known(lead):
                limit -= 1
            elif attempt := read(lead):
                batch.append(attempt)
        best += still_absent(batch, tree)
    progress("Reading reverts", total, total)
    return best


def _subject(revert: Revert) -> str:
    return one_line(validate.text(revert.subject), limits.TITLE_CHARS) or revert.commit.id[:12]


def _id(revert: Revert) -> str:
    return ids.mint(Kind.DEADEND, _subject(revert), revert.commit.id)


def _record(attempt: RevertedAttempt, editor: RecordEditor) -> Record:
    revert, reason, code, _ = attempt.lead
    if attempt.parts:
        pins = [editor.capture(place, text) for place, text in attempt.sites()]
    else:
        pins = [Pin(Place(file.path)) for file in code if file.new and is_pinnable(file.path)]
    tried = revert.attempt.id if revert.attempt else revert.named or None
    record = Record(
        id=_id(revert),
        kind=Kind.DEADEND,
        title=one_line(_TRIED + _subject(revert), limits.TITLE_CHARS),
        body=reason.text,
        status=Status.CANDIDATE,
        created=time.strftime("%Y-%m-%d", time.gmtime(revert.commit.time)),
        pins=tuple(pins[:MAX_SITES]),
        origin=Origin("revert", commit=revert.commit.id, attempt=tried),
        fingerprint=fingerprint.encode(found.part for found in attempt.parts),
    )
    return validate.storable(record)


def _awaits_its_code(entry: Entry) -> bool:
    """A candidate from a partial clone, which may have fetched more since."""
    return entry.record.status == Status.CANDIDATE and not entry.record.fingerprint


def _complete(entry: Entry, whole: Record, editor: RecordEditor) -> None:
    editor.edit(entry, lambda r: r._replace(fingerprint=whole.fingerprint, pins=whole.pins))


def _is_covered(record: Record, catalog: Catalog) -> bool:
    """Whether someone recorded the same code with `abandon` before they reverted it."""
    for main in fingerprint.decode(record.fingerprint)[:1]:
        hashes = set(main.hashes)
        for entry in catalog.having(*map(terms.gram_term, main.hashes[: terms.KEYS_PER_PART])):
            parts = fingerprint.decode(entry.record.fingerprint)
            if any(len(hashes & {*p.hashes}) > 0.9 * len(hashes | {*p.hashes}) for p in parts):
                return entry.record.origin.type != "revert"
    return False


def _notes(tree: Worktree, unread: int) -> Iterator[str]:
    if log.is_shallow(tree.git):
        yield (
            "This clone is shallow, so older reverts were not seen. "
            "Run `git fetch --unshallow`, then `waypost mine`."
        )
    if unread and log.is_partial(tree.git):
        yield (
            f"This partial clone lacks the code of {count(unread, 'revert')}, so Waypost cannot "
            "recognise it. `git show COMMIT` fetches one revert's code; then run `waypost mine`."
        )
