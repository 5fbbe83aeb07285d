"""Making a record: by a person, as an agent's proposal, or from an abandoned attempt."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from waypost.errors import InputError, Notice, notice
from waypost.notices import warn
from waypost.operations.base import operation
from waypost.operations.govern import why_no_merge
from waypost.operations.places import of_selection, text_of
from waypost.present.agent import proposal_reply
from waypost.present.records import next_step
from waypost.project import Project
from waypost.records.card import validate
from waypost.records.write.duplicates import refuse_quoted_context
from waypost.records.write.edit import Added, in_its_source
from waypost.text.source import SourceText
from waypost.values.pin import Pin, Place
from waypost.values.record import (
    Authority,
    Entry,
    Kind,
    Link,
    Origin,
    Record,
    Status,
    View,
    record_json,
)


class NewRecord(NamedTuple):
    """What someone wants recorded, as they gave it."""

    kind: str
    title: str
    body: str = ""
    at: Sequence[Place] = ()
    pins: Sequence[Pin] = ()  # those that were captured already
    scope: Sequence[str] = ()
    tags: Sequence[str] = ()
    patterns: Sequence[str] = ()
    errors: Sequence[str] = ()
    from_commit: str | None = None  # its message stands in for an empty title or body
    code: str = ""  # of a proposed dead end: what failed
    verified: bool = False
    private: bool = False
    when: Sequence[str] = ()
    propose: bool = False  # write its card now, to take effect on merge
    supersedes: str = ""  # of an agent's proposal: the record that it is to replace


class Attempt(NamedTuple):
    """An approach that failed: the changes since HEAD or `since`, within the places `at`.

    With a `revision`, they are those of that commit, stash or branch.
    """

    title: str
    reason: str
    at: Sequence[Place] = ()
    since: str | None = None
    revision: str | None = None
    scope: Sequence[str] = ()
    patterns: Sequence[str] = ()
    errors: Sequence[str] = ()
    verified: bool = False
    when: Sequence[str] = ()
    propose: bool = False


class Created(NamedTuple):
    view: View
    duplicate: Record | None  # a record that says much the same
    is_new: bool = True  # if not, `view` is the duplicate, and nothing was written
    note: Notice | None = None  # of a dead end: what will be recognised

    @property
    def for_an_agent(self) -> str:
        return proposal_reply(self.view, self.note, is_new=self.is_new)

    def to_json(self) -> dict[str, Any]:
        return record_json(self.view) | {
            "twin": self.duplicate and self.duplicate.id,
            "note": str(self.note or ""),
            "hints": [next_step(self.view.entry).to_json()],
        }


@operation
def add(project: Project, new: NewRecord) -> Created:
    """Record what a person says. A near-duplicate is still added, and its twin is named."""
    draft = draft_of(new)._replace(status=Status.VERIFIED if new.verified else Status.CANDIDATE)
    draft = draft._replace(on_merge=_on_merge(project, new, is_kept=new.verified or new.private))
    if new.from_commit is not None:
        commit, title, body = project.historian.quotation(new.from_commit)
        origin = Origin("commit", commit)
        draft = draft._replace(title=new.title or title, body=new.body or body, origin=origin)
    return created(project, project.editor.add(draft, new.at, private=new.private))


@operation
def propose(project: Project, new: NewRecord) -> Created:
    """Make a candidate of what an agent says. What is already known adds nothing.

    It gets a card only with `new.propose`, and unless it or the record that it replaces is private.
    A dead end will recognise its failed `code`, or else the uncommitted change at its places.
    """
    draft, private = draft_of(new)._replace(origin=Origin("agent")), new.private
    refuse_quoted_context(draft._replace(body="\n".join([draft.body, *draft.when])))
    if new.supersedes:
        old = _replaceable(project, new.supersedes)
        draft = draft._replace(links=(Link("supersedes", old.record.id),))
        private = private or old.private
    if new.propose and not (private or why_no_merge(project)):
        draft = draft._replace(on_merge=Status.VERIFIED)
    if draft.kind == Kind.DEADEND:
        added, note = project.abandoner.propose(draft, new.at, new.code, private=private)
        is_inherited = new.supersedes and not (new.at or new.code or new.patterns)
        return created(project, added)._replace(note=None if is_inherited else note)
    if new.code.strip():
        raise InputError("usage", 'Only a dead end takes "code".', "Put an example in the body.")
    return created(project, project.editor.propose(draft, new.at, private=private))


def _replaceable(project: Project, id: str) -> Entry:
    old = project.catalog.find(id)
    if old.authority == Authority.SOURCE:
        raise in_its_source(old, "status")
    if not (old.active or old.proposal):
        cause = f"{old.record.id} is not in force here, so there is nothing to supersede."
        raise InputError("illegal-transition", cause, "Leave out `supersedes`.")
    return old


def _on_merge(project: Project, given: NewRecord | Attempt, *, is_kept: bool) -> Status | None:
    """What merging does to a person's new record. One that `is_kept` is verified or private."""
    if not given.propose:
        return None
    if is_kept:
        cause = "A proposal is shared, and waits for its merge, so it is not verified or private."
        raise InputError("usage", cause, "Choose one.")
    if cause := why_no_merge(project):
        warn(notice(cause, "It is a candidate in your journal."))
        return None
    return Status.VERIFIED


def proposal(
    kind: str, title: str, body: str, at: Sequence[Place], code: str, pattern: str, error: str
) -> NewRecord:
    """What an agent gives. It leaves a field out by sending it empty."""
    patterns, errors = ([given] if given else [] for given in (pattern, error))
    return NewRecord(kind, title, body, at, patterns=patterns, errors=errors, code=code)


@operation
def abandon(project: Project, attempt: Attempt) -> Created:
    """Record an attempt as a dead end. The code is left as it is."""
    given = attempt._asdict()
    del given["propose"]
    given["on_merge"] = _on_merge(project, attempt, is_kept=attempt.verified)
    added, note = project.abandoner.abandon(**given)
    return created(project, added)._replace(note=note)


def known_kind(word: str) -> Kind:
    """The kind that a word names, or a refusal with the nearest one."""
    return validate.known_kind(word)


@operation
def capture(
    project: Project, at: Sequence[Place], selection: Place | None, buffer: SourceText | None
) -> list[Pin]:
    """Pins for a record that is yet to be written, so that a bad place is refused first."""
    selected = []
    if selection:
        place = of_selection(project, selection, buffer)
        selected = [project.editor.capture(place, text_of(project, place.path, buffer))]
    return [*selected, *map(project.editor.capture, at)]


def draft_of(new: NewRecord) -> Record:
    return Record(
        id="",
        kind=known_kind(new.kind),
        title=new.title,
        body=new.body,
        tags=tuple(new.tags),
        scope=tuple(new.scope),
        pins=tuple(new.pins),
        patterns=tuple(new.patterns),
        errors=tuple(new.errors),
        when=tuple(new.when),
    )


def created(project: Project, added: Added) -> Created:
    duplicate = added.duplicate.record if added.duplicate else None
    return Created(project.views.one(added.entry), duplicate, added.is_new)
