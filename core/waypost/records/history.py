"""Who did what to a record, and through which channel: from the journal and the card's commits."""

from typing import NamedTuple

from waypost.records.index import authority
from waypost.records.record import Entry
from waypost.repo.git.command import Git
from waypost.repo.layout import CARDS
from waypost.store.journal import Journal, timestamp


class Step(NamedTuple):
    time: str
    actor: str
    channel: str  # an adapter, or git
    action: str
    commit: str | None = None


def history(entry: Entry, journal: Journal, git: Git) -> list[Step]:
    """The steps in a record's life, oldest first.

    The journal knows only this person's; git knows the team's.
    """
    events = journal.about(authority.subject(entry.record.id))
    steps = [Step(e.time, e.actor, e.channel, e.data.get("action", e.type)) for e in events]
    paths = {f"{CARDS}/{entry.record.id}.md", *filter(None, [entry.path])}
    log = git.ask("log", "--reverse", "--format=%at%x00%an%x00%H%x00%s", "--", *paths)
    for line in log.split("\n") if log else ():
        seconds, author, commit, subject = line.split("\0", 3)
        steps.append(Step(timestamp(int(seconds)), author, "git", f"committed: {subject}", commit))
    return sorted(steps, key=lambda step: step.time)
