"""History as it is shown. Its text is redacted and printable, but is not escaped for any markup."""

from typing import Any, NamedTuple

SHALLOW = "This clone is shallow, so older commits are missing. Run `git fetch --unshallow`."
SHOWN = 3


class Reference(NamedTuple):
    """An issue or a pull request, as a message names it, and its page."""

    name: str
    url: str


class Passage(NamedTuple):
    """A review thread, or one comment on a pull request."""

    url: str
    author: str  # who began it. In its text, each reply starts with its own author's name
    text: str


class Pull(NamedTuple):
    """The pull request that brought a commit in. It has text only if the forge was read."""

    number: int
    url: str
    title: str = ""
    description: str = ""  # empty if git has it too
    passages: tuple[Passage, ...] = ()  # the best first
    repository: str = ""  # if it is not the remote's

    def to_json(self) -> dict[str, Any]:
        fields = self._asdict() | {"passages": [passage._asdict() for passage in self.passages]}
        del fields["repository"]
        return fields


class PastCommit(NamedTuple):
    """One commit that explains some lines, or bears on a question."""

    commit: str  # its whole id
    subject: str
    reason: str  # its explanation; empty if it gives none
    date: str  # the day on which it was written, as 2024-05-17
    author: str
    issues: tuple[str, ...] = ()
    revert: bool = False
    merge: str | None = None  # the merge whose message gave the reason, if the commit gave none
    nearby: bool = False  # it changed only the lines around those that were asked about
    url: str | None = None
    links: tuple[Reference, ...] = ()  # those of its `issues` that have a page
    pull: Pull | None = None
    passage: str = ""  # the few sentences that bear most on the lines, or that matched the words
    # In an answer to words, an attempt is followed by its revert, and that by its return.
    reverted_by: str | None = None
    returned_in: str | None = None

    @property
    def short_id(self) -> str:
        return self.commit[:10]

    @property
    def has_only_a_number(self) -> bool:
        return not self.reason and any("#" in name for name in self.issues)

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "issues": list(self.issues),
            "links": [link._asdict() for link in self.links],
            "pull": self.pull and self.pull.to_json(),
        }

    @classmethod
    def from_fields(cls, fields: list[Any]) -> "PastCommit":
        """As the cache gives it back, with a list for each tuple. It holds no forge's text."""
        past = cls(*fields)
        return past._replace(
            issues=tuple(past.issues),
            links=tuple(map(Reference._make, past.links)),
            pull=past.pull and Pull._make(past.pull)._replace(passages=()),
        )


class History(NamedTuple):
    commits: tuple[PastCommit, ...] = ()  # the best first
    note: str | None = None  # what cut the search short, or that the lines are not committed
    is_complete: bool = True
    forge_note: str | None = None  # why pull requests were not read, or that they can be

    def to_json(self) -> dict[str, Any]:
        return {
            "history": [past.to_json() for past in self.commits],
            "history_note": " ".join(self.notes) or None,
        }

    @property
    def notes(self) -> list[str]:
        return list(filter(None, (self.note, self.forge_note)))


class Question(NamedTuple):
    """What is asked of the history in words."""

    text: str
    words: list[str]  # those of the text that say what it is about
    paths: list[str]  # a commit that changed one of these is favoured
    most: int
    only_clear: bool = False  # leave out commits that match only a little of it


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
        ranked = (Ranked(score, PastCommit.from_fields(fields)) for score, fields in rows)
        return cls(tuple(ranked), note, is_complete)


class RemovedFix(NamedTuple):
    """A bug fix, some of whose lines a change deletes or rewrites."""

    past: PastCommit
    places: tuple[str, ...]  # those lines, as they were before the change

    def to_json(self) -> dict[str, Any]:
        return self.past.to_json() | {"places": list(self.places)}


class Quotation(NamedTuple):
    """What a record takes from history."""

    commit: str
    title: str
    body: str


class CommitSummary(NamedTuple):
    id: str
    subject: str


class AttemptDiff(NamedTuple):
    caption: str
    short: str  # the start of the largest change in its main file
    whole: str
