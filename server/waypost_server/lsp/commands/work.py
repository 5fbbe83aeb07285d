"""`waypost.checkpoint` and `waypost.resume`, and editing the branch's tasks."""

from attrs import asdict, frozen

from waypost.operations import drafts, work
from waypost.present.work import checkpoint_sentence
from waypost.values.work import Checkpoint, Task, TaskUpdate
from waypost_server.arguments import Texts
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, command
from waypost_server.lsp.client import CannotAsk
from waypost_server.lsp.pages.task import page_of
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
    tasks = await call.run(work.open_tasks)
    task = next((task for task in tasks if given.context in (None, task.context)), None)
    try:
        update = await _ask(call, task, given.words)
    except CannotAsk:
        if task:
            await _save(call, TaskUpdate(), task.context)
        await edit_task.run(call, Which(task and task.context))
        return
    await _save(call, update, task and task.context)


@command("internal.editTask", Which)
async def edit_task(call: Call, given: Which) -> None:
    """With no context, a new task."""
    open_drafts, session = call.server.drafts, call.session
    if given.context:
        draft = await open_drafts.edit(session, "task", given.context)
    else:
        blank = drafts.task_draft(session.root.name, Task())
        draft = open_drafts.start(session, "checklist", blank, TaskSubject(None))
    await open_drafts.show(draft)


@command("internal.tickStep", Tick)
async def tick_step(call: Call, given: Tick) -> None:
    await call.write(work.tick_step, given.context, given.step, done=given.done)
    call.say(f'{"Ticked" if given.done else "Unticked"} "{given.step}".')


async def _ask(call: Call, task: Task | None, words: str | None) -> TaskUpdate:
    if words:
        return TaskUpdate(progress=words) if task else TaskUpdate(title=words)
    title = task.title if task else ""
    while not (task or title):
        title = await call.ask("What are you working on?")
    # A box of one line would run the paragraphs together.
    before = task.progress if task else ""
    progress = await call.ask(f'Where does "{title}" stand?', "" if "\n" in before else before)
    step = await call.ask("What comes next? One step, or nothing.")
    pending = [*(task.pending if task else ()), step]
    return TaskUpdate(title, progress or None, pending=pending)


async def _save(call: Call, update: TaskUpdate, context: str | None) -> Checkpoint:
    saved = await call.write(work.checkpoint, update, context)
    call.say(checkpoint_sentence(saved))
    return saved
