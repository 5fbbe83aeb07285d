"""Who did what to a record, and through which channel: from the journal and the card's commits."""

from collections.abc import Iterable, Iterator

from waypost.layout import CARDS
from waypost.privacy.secrets import redact
from waypost.records.card import reader
from waypost.records.index import authority
from waypost.repo.git.command import Git
from waypost.repo.git.log import authored
from waypost.store.chain import Event
from waypost.store.journal import Journal, timestamp
from waypost.values.record import AuditEntry, Entry

# What a person wrote. A step's action already tells of a status, a pin or a link.
_WRITTEN = ("kind", "title", "body", "tags", "aliases", "when", "scope", "patterns", "errors")


def audit_trail(entry: Entry, journal: Journal, git: Git) -> list[AuditEntry]:
    """The steps in a record's life, oldest first.

    The journal knows only this person's; git knows the team's.
    """
    events = journal.about(authority.subject(entry.record.id))
    steps = list(_from_the_journal(entry.record.id, events))
    paths = {f"{CARDS}/{entry.record.id}.md", *filter(None, [entry.path])}
    for seconds, author, commit, subject in authored(git, paths):
        steps.append(
            AuditEntry(timestamp(seconds), author, "git", f"committed: {redact(subject)}", commit)
        )
    return sorted(steps, key=lambda step: step.time)


def _from_the_journal(id: str, events: Iterable[Event]) -> Iterator[AuditEntry]:
    last = ""
    for event in events:
        card = event.data.get("card", "")
        before = event.data.get("before", last)
        replaced = _replaced(id, before, card) if before and card else None
        action = event.data.get("action", event.type)
        yield AuditEntry(event.time, event.actor, event.channel, action, replaced=replaced)
        last = card or last


def _replaced(id: str, before: str, after: str) -> dict[str, str] | None:
    old, new = (reader.parse(id, card).record._asdict() for card in (before, after))
    gone = {name: old[name] for name in _WRITTEN if old[name] and old[name] != new[name]}
    return {name: v if isinstance(v, str) else "\n".join(v) for name, v in gone.items()} or None
