"""`waypost.checkpoint` and `waypost.resume`: the branch's task."""

from attrs import frozen

from waypost.operations import work
from waypost.privacy.display import one_line
from waypost_server.arguments import Texts
from waypost_server.lsp.call import Call, Json, NoArguments, command
from waypost_server.lsp.markdown import literal
from waypost_server.lsp.scratch import Page


@frozen
class CheckpointArguments:
    title: str | None = None
    progress: str | None = None
    done: Texts | None = None
    pending: Texts | None = None
    close: bool = False
    context: str | None = None


@command("checkpoint", CheckpointArguments)
async def checkpoint(call: Call, given: CheckpointArguments) -> Json:
    update = work.TaskUpdate(
        title=given.title,
        progress=given.progress,
        done=given.done,
        pending=given.pending,
        close=given.close,
    )
    saved = await call.run(work.checkpoint, update, given.context)
    call.session.notice()
    call.say(f"{'Closed' if update.close else 'Saved'} the task: {saved.task.title}")
    return _answer(await call.run(work.resume))


@command("resume", NoArguments)
async def resume(call: Call, _: NoArguments) -> Json:
    answer = _answer(await call.run(work.resume))
    if call.show:
        await call.open_page("task", Page(answer["markdown"]))
    return answer


def _answer(resumed: work.Resumed) -> Json:
    task = resumed.task
    title = (task.title or task.context) if task else "No open task"
    parts = [f"# {literal(title)}", f"On {literal(resumed.branch)}."]
    for heading, lines in resumed.sections():
        parts += [f"## {heading}", "\n".join(f"- {literal(one_line(line))}" for line in lines)]
    return {**resumed.to_json(), "markdown": "\n\n".join(parts)}
