"""History as it is shown. Its text is redacted and printable, but is not escaped for any markup."""

from typing import Any, NamedTuple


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

    @property
    def short_id(self) -> str:
        return self.commit[:10]

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"issues": list(self.issues)}


class History(NamedTuple):
    commits: tuple[PastCommit, ...] = ()  # the best first
    note: str | None = None  # a sentence on what cut the search short

    def to_json(self) -> dict[str, Any]:
        return {"history": [past.to_json() for past in self.commits], "history_note": self.note}
