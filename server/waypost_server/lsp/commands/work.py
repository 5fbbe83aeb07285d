"""`waypost.checkpoint` and `waypost.resume`, and editing the branch's tasks."""

from attrs import frozen

from waypost.operations import drafts, steps, work
from waypost_server.arguments import Texts
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, NoArguments, command
from waypost_server.lsp.client import CannotAsk
from waypost_server.lsp.pages.task import page_of
from waypost_server.lsp.subjects import TaskSubject


@frozen
class CheckpointArguments:
    title: str | None = None
    progress: str | None = None
    done: Texts | None = None
    pending: Texts | None = None
    close: bool = False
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
    update = work.TaskUpdate(
        title=given.title,
        progress=given.progress,
        done=given.done,
        pending=given.pending,
        close=given.close,
    )
    await _save(call, update, given.context)
    return _answer(await call.run(work.resume))


@command("resume", NoArguments)
async def resume(call: Call, _: NoArguments) -> Json:
    if call.show:
        await pages.show(call, "task")
    return _answer(await call.run(work.resume))


@command("internal.checkpoint", Said)
async def ask_and_checkpoint(call: Call, given: Said) -> None:
    """A checkpoint of the latest task, or of a new one if none is open."""
    tasks = await call.run(steps.open_tasks)
    task = next((task for task in tasks if given.context in (None, task.context)), None)
    try:
        update = await _ask(call, task, given.words)
    except CannotAsk:
        if task:
            await _save(call, work.TaskUpdate(), task.context)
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
        blank = drafts.task_draft(session.root.name, work.Task())
        draft = open_drafts.start(session, "checklist", blank, TaskSubject(None))
    await open_drafts.show(draft)


@command("internal.tickStep", Tick)
async def tick_step(call: Call, given: Tick) -> None:
    await call.write(steps.tick_step, given.context, given.step, done=given.done)
    call.say(f'{"Ticked" if given.done else "Unticked"} "{given.step}".')


async def _ask(call: Call, task: work.Task | None, words: str | None) -> work.TaskUpdate:
    if words:
        return work.TaskUpdate(progress=words) if task else work.TaskUpdate(title=words)
    title = task.title if task else ""
    while not (task or title):
        title = await call.ask("What are you working on?")
    # A box of one line would run the paragraphs together.
    before = task.progress if task else ""
    progress = await call.ask(f'Where does "{title}" stand?', "" if "\n" in before else before)
    step = await call.ask("What comes next? One step, or nothing.")
    pending = [*(task.pending if task else ()), step]
    return work.TaskUpdate(title, progress or None, pending=pending)


async def _save(call: Call, update: work.TaskUpdate, context: str | None) -> None:
    task, _, changed = await call.write(work.checkpoint, update, context)
    if not changed:
        call.say(f'No checkpoint was saved: nothing has changed since the last of "{task.title}".')
    else:
        call.say(f'{"Closed the task" if task.closed else "Saved a checkpoint of"} "{task.title}".')


def _answer(resumed: work.Resumed) -> Json:
    return {**resumed.to_json(), "markdown": page_of(resumed).markdown()}
