"""History as it is shown. Its text is redacted and printable, but is not escaped for any markup."""

from typing import Any, NamedTuple

IGNORE_REVS = ".git-blame-ignore-revs"
SHOWN = 3


class PastCommit(NamedTuple):
    """One commit that explains some lines."""

    commit: str  # its whole id
    subject: str
    reason: str  # its explanation; empty if it gives none
    date: str  # the day on which it was written, as 2024-05-17
    author: str
    issues: tuple[str, ...] = ()
    revert: bool = False
    merge: str | None = None  # the merge whose message gave the reason, if the commit gave none
    nearby: bool = False  # it changed only the lines around those that were asked about

    @property
    def short_id(self) -> str:
        return self.commit[:10]

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"issues": list(self.issues)}


class History(NamedTuple):
    commits: tuple[PastCommit, ...] = ()  # the best first
    note: str | None = None  # what cut the search short, or that the lines are not committed
    is_complete: bool = True

    def to_json(self) -> dict[str, Any]:
        return {"history": [past.to_json() for past in self.commits], "history_note": self.note}


class Ranked(NamedTuple):
    score: float
    past: PastCommit


class Found(NamedTuple):
    """What one search found, which is more than is shown."""

    ranked: tuple[Ranked, ...] = ()  # the best first
    note: str | None = None
    is_complete: bool = True

    @property
    def best(self) -> History:
        return History(tuple(past for _, past in self.ranked[:SHOWN]), self.note, self.is_complete)

    @classmethod
    def from_json(cls, stored: list[Any]) -> "Found":
        """JSON turns every tuple into a list."""
        rows, note, is_complete = stored
        commits = ((score, PastCommit(*fields)) for score, fields in rows)
        ranked = (
            Ranked(score, past._replace(issues=tuple(past.issues))) for score, past in commits
        )
        return cls(tuple(ranked), note, is_complete)


class RemovedFix(NamedTuple):
    """A bug fix, some of whose lines a change deletes or rewrites."""

    past: PastCommit
    places: tuple[str, ...]  # those lines, as they were before the change

    def to_json(self) -> dict[str, Any]:
        return self.past.to_json() | {"places": list(self.places)}


class CommitSummary(NamedTuple):
    id: str
    subject: str


class AttemptDiff(NamedTuple):
    caption: str
    short: str  # the start of the largest change in its main file
    whole: str
