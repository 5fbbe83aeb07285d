"""Making and editing records. An editor's dialogs verify; an agent only proposes."""

from attrs import frozen

from waypost.errors import InputError
from waypost.operations import add, recording, targets
from waypost.operations.drafts import draft_of
from waypost.operations.recording import Begun
from waypost.operations.show import get
from waypost.values.record import Kind
from waypost_server.arguments import Texts
from waypost_server.lsp.call import Call, Json, command
from waypost_server.lsp.draft import Draft
from waypost_server.lsp.pages import broken
from waypost_server.lsp.projects import real_path
from waypost_server.lsp.recording import Unwritten, ask_and_create
from waypost_server.lsp.subjects import RecordSubject


@frozen
class AddArguments:
    kind: str
    title: str | None = None
    body: str | None = None
    at: Texts = ()
    scope: Texts = ()
    tags: Texts = ()
    patterns: Texts = ()
    errors: Texts = ()
    when: Texts = ()
    private: bool = False
    from_: str | None = None  # a commit, whose message stands in for the title and the body


@frozen
class AbandonArguments:
    title: str | None = None
    reason: str | None = None
    since: str | None = None
    from_: str | None = None  # the attempt is this commit, stash or branch
    scope: Texts = ()
    patterns: Texts = ()
    errors: Texts = ()
    when: Texts = ()


@frozen
class ProposeArguments:
    kind: str
    title: str
    body: str = ""
    at: Texts = ()
    code: str = ""
    pattern: str = ""
    error: str = ""
    when: Texts = ()
    supersedes: str = ""
    private: bool = False


@command("add", AddArguments)
async def add_(call: Call, given: AddArguments) -> Json | None:
    kind = add.known_kind(given.kind)
    # Before any question, so that nobody types a reason for a place that takes no pin.
    pins = await call.run(add.capture, await call.places(given.at), call.selection, call.buffer)
    new = add.NewRecord(
        kind,
        "",
        pins=pins,
        scope=given.scope,
        tags=given.tags,
        patterns=given.patterns,
        errors=given.errors,
        when=given.when,
        from_commit=given.from_,
        verified=True,
        private=given.private,
    )
    unwritten = Unwritten(Begun(new), given.title, given.body)
    if given.from_ is not None:
        unwritten = unwritten._replace(title=given.title or "", body=given.body or "")
    created = await ask_and_create(call, unwritten)
    return created.to_json() if created else None


@command("abandon", AbandonArguments)
async def abandon(call: Call, given: AbandonArguments) -> Json | None:
    new = add.NewRecord(
        Kind.DEADEND,
        "",
        scope=given.scope,
        patterns=given.patterns,
        errors=given.errors,
        when=given.when,
        verified=True,
    )
    begun = await call.run(
        recording.begin_dead_end,
        new,
        call.selection,
        call.buffer,
        since=given.since,
        revision=given.from_,
    )
    created = await ask_and_create(call, Unwritten(begun, given.title, given.reason))
    return created.to_json() if created else None


@command("propose", ProposeArguments)
async def propose(call: Call, given: ProposeArguments) -> Json:
    at = await call.places(given.at)
    new = add.proposal(
        given.kind, given.title, given.body, at, given.code, given.pattern, given.error
    )._replace(when=given.when, supersedes=given.supersedes, private=given.private, propose=True)
    created = await call.write(add.propose, new)
    call.say(f"{'Proposed' if created.is_new else 'Already known'}: {created.view.record.title}")
    return created.to_json() | {"reply": created.for_an_agent}


@frozen
class EditArguments:
    id: str


@frozen
class Named:
    name: str


@frozen
class Saved:
    uri: str
    despite: str | None = None  # the code of the refusal that the person overrules


@command("internal.edit", EditArguments)
async def edit(call: Call, given: EditArguments) -> None:
    """A card or an ADR is edited in its own file."""
    session, drafts = call.session, call.server.drafts
    if problem := await broken.problem_of(call, given.id):
        call.say(f"{broken.HEADING}. Line {problem.line}: {problem.message}")
        await call.client.show(session.root / problem.path, problem.line)
        return
    view = await call.run(get, given.id)
    if view.entry.path:
        await call.client.show(session.root / view.entry.path)
        return
    pins = {str(pin.place): pin for pin in view.record.pins}
    subject = RecordSubject(call.target, view.record.id, pins=pins)
    await drafts.show(drafts.edit(session, draft_of(session.root.name, view.record), subject))


@command("internal.openDraft", Named)
async def open_draft(call: Call, given: Named) -> None:
    await call.server.drafts.show(_existing(call, given.name))


@command("internal.discardDraft", Named)
async def discard_draft(call: Call, given: Named) -> None:
    draft = _existing(call, given.name)
    title = draft.title
    call.server.drafts.release(draft, discard=True)
    call.session.note_change()
    call.say(f'Discarded the draft "{title}".')


@command("internal.storeDraft", Saved)
async def store_draft(call: Call, given: Saved) -> Json:
    """What saving does, for an editor that also saves by itself."""
    drafts = call.server.drafts
    if (draft := drafts.at(real_path(given.uri), [call.session])) is None:
        raise InputError("usage", "This file is not one of Waypost's drafts.")
    await call.run(targets.require, call.target)
    return {"stored": await drafts.store(draft, given.despite)}


def _existing(call: Call, name: str) -> Draft:
    draft = call.server.drafts.named(call.session, name)
    if not draft.file.is_file():
        raise InputError("unknown-id", "That draft is gone: it was stored or discarded.")
    return draft
