"""`mine`: turn reverted commits into candidate dead ends.

A card comes from the revert and its attempt alone, so teammates write the same bytes. HEAD decides
only which reverts are worth proposing.
"""

import re
import time
from typing import NamedTuple

from waypost import limits
from waypost.privacy.display import one_line
from waypost.records import cleaning, ids
from waypost.records.catalog import Catalog
from waypost.records.dismissed import Dismissed
from waypost.records.freshness import Progress
from waypost.records.record import Entry, Origin, Record
from waypost.records.recorder import Recorder
from waypost.repo import history
from waypost.repo.edits import Edit, committed
from waypost.repo.history import FileChange
from waypost.repo.worktree import Worktree, source_text
from waypost.sources.reasons import Reason, reason_of
from waypost.sources.reverts import Revert, reverts_in
from waypost.tripwires import fingerprint
from waypost.tripwires.matching import passages
from waypost.tripwires.noise import is_product_code, is_product_path
from waypost.tripwires.sites import sites
from waypost.tripwires.sketching import sketch

DEFAULT_LIMIT = 10
_YEAR = 365 * 86_400
_FILES_READ = 40
_CHORE = (
    r"(?i)^(?:deps?|docs?|tests?|ci|(?:build|chore|fix)\((?:deps|ci|docs?|tests?)[\w-]*\))(?:\([^)]*\))?!?:"
    r"|^(?:\w+(?:\([^)]*\))?: +)?(?:bump|(?:upgrade|update|downgrade)\b.* v?\d+\.\d+)"
)


class Mined(NamedTuple):
    proposed: list[Entry]
    remaining: int  # reverts ranked below the limit; some may prove not worth proposing
    notes: list[str]  # what this clone could not give


class _Lead(NamedTuple):
    revert: Revert
    reason: Reason
    files: list[FileChange]


def mine(
    catalog: Catalog,
    recorder: Recorder,
    tree: Worktree,
    *,
    limit: int = DEFAULT_LIMIT,
    progress: Progress,
) -> Mined:
    """Propose the best `limit`. Those already known or dismissed keep their place among them."""
    if not tree.git.present:
        return Mined([], 0, [])
    leads = _leads(tree)
    records = []
    known = Dismissed(tree.root).ids()
    taken = 0
    while leads and taken < limit:
        lead = leads.pop(0)
        progress("Reading reverts", taken, limit)
        record = _record(lead, recorder, tree)
        if record:
            taken += 1
            if record.id not in known and not catalog.get(record.id):
                records.append(record)
    recorder.add_many(records, "mined", progress)
    return Mined(list(filter(None, (catalog.get(r.id) for r in records))), len(leads), [])


def _leads(tree: Worktree) -> list[_Lead]:
    reverts = [
        r
        for r in reverts_in(history.commits(tree.git))
        if not re.match(_CHORE, r.quoted or r.subject)
    ]
    changes = history.file_changes(tree.git, [revert.commit.id for revert in reverts])
    leads = []
    for revert in reverts:
        files = [
            f
            for f in changes.get(revert.commit.id, ())
            if is_product_path(f.path) and not tree.ignore.ignores(f.path)
        ]
        if files:
            leads.append(_Lead(revert, reason_of(revert), files[:_FILES_READ]))
    return sorted(leads, key=lambda lead: not lead.reason.is_stated)


def _record(lead: _Lead, recorder: Recorder, tree: Worktree) -> Record | None:
    revert = lead.revert
    blobs = tree.git.blobs(blob for f in lead.files for blob in (f.old, f.new) if blob)
    edits = [Edit.of(f.path, blobs.get(f.new or ""), blobs.get(f.old or "")) for f in lead.files]
    edits = list(filter(is_product_code, edits))
    found = sketch(edits)
    if not found:
        return None
    head = source_text(
        found[0].path, committed(tree.git, "HEAD", [found[0].path]).get(found[0].path)
    )
    if head and passages(found[0].part, head):
        return None
    title = one_line(revert.subject, limits.TITLE_CHARS)
    return cleaning.storable(
        Record(
            id=ids.mint("deadend", cleaning.title(title), revert.commit.id),
            kind="deadend",
            title=title,
            body=lead.reason.text,
            status="candidate",
            created=time.strftime("%Y-%m-%d", time.gmtime(revert.commit.time)),
            pins=tuple(recorder.capture(*site) for site in sites(edits, [s.path for s in found])),
            origin=Origin(
                "revert",
                revert.commit.id,
                attempt=revert.attempt.id if revert.attempt else revert.named or None,
            ),
            fingerprint=fingerprint.encode(s.part for s in found),
        )
    )
