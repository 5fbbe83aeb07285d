"""The words that other stores have for a status. No tool enforces its own list."""

from waypost.records.record import STATUSES, Status
from waypost.sources.adr import vocabulary as words

_OF_STORES = {
    "valid": Status.VERIFIED,
    "validated": Status.VERIFIED,
    "stable": Status.VERIFIED,
    "released": Status.VERIFIED,
    "stale": Status.CANDIDATE,
    "unverified": Status.CANDIDATE,
    "todo": Status.CANDIDATE,
    "invalid": Status.REJECTED,
    "wontfix": Status.REJECTED,
    "wont fix": Status.REJECTED,
}


def status_named(word: str) -> Status | None:
    """Waypost's own word, one that ADRs use, or one of those above. None is never guessed at."""
    if (bare := words.folded(word)) in STATUSES:
        return Status(bare)
    status, rest = words.status_and_rest(bare)
    return _OF_STORES.get(bare) or (None if rest else status)
