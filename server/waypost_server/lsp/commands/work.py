"""`waypost.checkpoint` and `waypost.resume`, and editing the branch's tasks."""

from attrs import asdict, frozen
from lsprotocol import types

from waypost.errors import InputError, WaypostError
from waypost.operations import drafts, targets, work
from waypost.present.work import checkpoint_sentence
from waypost.values.work import Checkpoint, Task, TaskUpdate
from waypost_server.arguments import Texts
from waypost_server.lsp import offers, pages
from waypost_server.lsp.call import Call, Json, NoArguments, command
from waypost_server.lsp.client import CannotAsk
from waypost_server.lsp.offers import Offer
from waypost_server.lsp.pages.task import offers_on, page_of, steps_of
from waypost_server.lsp.subjects import TaskSubject


@frozen
class CheckpointArguments:
    title: str | None = None
    progress: str | None = None
    done: Texts | None = None
    pending: Texts | None = None
    decisions: Texts | None = None
    risks: Texts | None = None
    error: str | None = None
    files: Texts | None = None
    close: bool = False
    context: str | None = None


@frozen
class ResumeArguments:
    from_: str | None = None  # a branch
    context: str | None = None


@frozen
class Which:
    context: str | None = None


@frozen
class Said:
    context: str | None = None
    words: str | None = None  # where the task stands, or with no task, its title


@frozen
class Tick:
    context: str
    step: str
    done: bool
    at: int | None = None
    to: int | None = None


@frozen
class Closed:
    context: str
    title: str


@command("checkpoint", CheckpointArguments)
async def checkpoint(call: Call, given: CheckpointArguments) -> Json:
    fields = asdict(given)
    context = fields.pop("context")
    fields["files"] = given.files and [place.path for place in await call.places(given.files)]
    saved = await _save(call, TaskUpdate(**fields), context)
    return saved.to_json() | {"markdown": page_of(saved.resumed).markdown()}


@command("resume", ResumeArguments)
async def resume(call: Call, given: ResumeArguments) -> Json:
    if call.show:
        await pages.show(call, "task")
    resumed = await call.run(work.resume, given.from_, given.context)
    return resumed.to_json() | {"markdown": page_of(resumed).markdown()}


@command("internal.checkpoint", Said)
async def ask_and_checkpoint(call: Call, given: Said) -> None:
    """A checkpoint of the latest task, or of a new one if none is open."""
    task = await _open_task(call, given.context)
    try:
        update = await _ask(call, task, given.words)
    except CannotAsk:
        if task:
            await _save(call, TaskUpdate(), task.context)
        await edit_task.run(call, Which(task and task.context))
        return
    try:
        if task:
            await _save(call, update, task.context)
        else:  # beside any that was started while the questions were open
            started = await call.write(work.start_task, update)
            call.say(f'Saved "{started.title}" on {call.target.branch}.')
    except WaypostError as error:
        _keep_as_draft(call, task or Task(), update, error)


@command("internal.editTask", Which)
async def edit_task(call: Call, given: Which) -> None:
    """With no context, a new task."""
    open_drafts, session = call.server.drafts, call.session
    task = await _open_task(call, given.context) if given.context else None
    text, subject = drafts.task_draft(session.root.name, task or Task()), TaskSubject(call.target)
    if task:
        draft = open_drafts.edit(session, text, subject)
    else:
        draft = open_drafts.start(session, "checklist", text, subject)
        call.note_effect()
    await open_drafts.show(draft)


@command("internal.tickStep", Tick)
async def tick_step(call: Call, given: Tick) -> None:
    tick = work.Tick(given.step, given.done, given.at, given.to)
    back = await call.write(work.tick_step, given.context, tick)
    said = f'{"Ticked" if given.done else "Unticked"} "{given.step}".'
    if given.to is not None:  # it was an undoing itself
        call.say(said)
        return
    own = {"context": given.context, "task": call.target.title}
    undo = Offer("Undo", "internal.tickStep", own | back._asdict())
    call.offer_undo(said, f"step {given.context} {given.step}", undo)


@command("internal.reopenTask", Closed)
async def reopen_task(call: Call, given: Closed) -> None:
    task = await call.write(work.reopen_task, given.context, given.title)
    call.say(f'Reopened "{task.title or task.context}".')


@command("internal.tasks", NoArguments)
async def tasks(call: Call, _: NoArguments) -> list[Json]:
    """The open tasks as the rows of a client's list."""

    def ready(offer: Offer) -> Json:
        return call.bound(offer).to_json(call.session.root)

    def row(task: Task) -> Json:
        resuming = offers.page("Resume", "task", context=task.context)
        offered = offers_on(task) | {"open": resuming}
        steps = [
            {"text": step, "done": done, "tick": ready(tick)}
            for done in (True, False)
            for step, tick in steps_of(task, done=done)
        ]
        words = {"context": task.context, "title": task.title, "progress": task.progress}
        ways = {name: ready(offer) for name, offer in offered.items()}
        return words | {"branch": call.target.branch, "steps": steps, "offers": ways}

    return list(map(row, await call.run(work.open_tasks)))


async def _open_task(call: Call, context: str | None) -> Task | None:
    """That of a context, or else the latest. It becomes the call's target."""
    await call.run(targets.require, call.target)
    found = (task for task in await call.run(work.open_tasks) if context in (None, task.context))
    if task := next(found, None):
        call.target = call.target.on(task)
    elif context:
        raise InputError(targets.TASK_GONE, f'There is no open task "{context}" on this branch.')
    return task


async def _ask(call: Call, task: Task | None, words: str | None) -> TaskUpdate:
    if words:
        return TaskUpdate(progress=words) if task else TaskUpdate(title=words)
    title = task.title if task else ""
    while not (task or title):
        title = await call.ask("What are you working on?")
    # A box of one line would run paragraphs together, so it starts empty, and then keeps them.
    before = task.progress if task else ""
    has_lines = "\n" in before
    progress = await call.ask(f'Where does "{title}" stand?', "" if has_lines else before)
    step = await call.ask("What comes next? One step, or nothing.")
    # Only what was typed, since an agent may have saved the task meanwhile.
    now = task and await call.run(targets.task_of, call.target)
    is_kept = progress == ("" if has_lines else before)
    steps = work.with_next_step(now or task or Task(), step)
    return steps._replace(title=None if task else title, progress=None if is_kept else progress)


def _keep_as_draft(call: Call, task: Task, update: TaskUpdate, error: WaypostError) -> None:
    words = {name: getattr(update, name) for name in ("title", "progress", "done", "pending")}
    task = task._replace(**{name: value for name, value in words.items() if value is not None})
    text, subject = drafts.task_draft(call.session.root.name, task), TaskSubject(call.target)
    draft = call.server.drafts.start(call.session, "checklist", text, subject, is_blank=False)
    call.note_effect()
    said = f"{error.notice.without_flags} What you typed is kept as a draft."
    ways = [draft.opening, draft.discarding]
    call.client.offer(call.session.root, said, ways, types.MessageType.Error)


async def _save(call: Call, update: TaskUpdate, context: str | None) -> Checkpoint:
    saved = await call.write(work.checkpoint, update, context)
    task, said = saved.task, checkpoint_sentence(saved)
    if saved.changed and task.closed:
        undo = Offer("Undo", "internal.reopenTask", {"context": task.context, "title": task.title})
        call.offer_undo(said, f"task {task.context}", undo)
    else:
        call.say(said)
    return saved
