"""Resume: the branch's task, and what has changed since its checkpoint."""

from collections.abc import Sequence

from attrs import frozen

from waypost.operations import work
from waypost.present.work import resumed_parts
from waypost.values.work import Resumed, Task
from waypost_server.lsp import offers
from waypost_server.lsp.call import Call
from waypost_server.lsp.offers import Offer
from waypost_server.lsp.page import Aside, Block, Page, Row, Section
from waypost_server.lsp.pages import record
from waypost_server.markdown import code, literal, safe

NEW_TASK = Offer("New task", "internal.editTask", title="Start a new task")


@frozen
class Arguments:
    context: str | None = None


async def page(call: Call) -> Page:
    return page_of(await call.run(work.resume, None, call.arguments(Arguments).context))


def page_of(resumed: Resumed) -> Page:
    task, buttons = resumed.task, [NEW_TASK]
    title = (task.title or task.context) if task else "No open task"
    if task and not task.closed:
        buttons[:0] = offers_on(task).values()
    facts = [f"On {resumed.branch}", *([f"checkpoint of {task.time[:10]}"] if task else ())]
    facts += ["closed"] if task and task.closed else []
    blocks: list[Block] = [Aside(literal(" · ".join(facts)))]
    for field, heading, lines in resumed_parts(resumed):
        blocks += [f"## {heading}", *_blocks(resumed, field, lines)]
    return Page("Resume", [Section(f"# {literal(title)}", blocks, buttons)])


def offers_on(task: Task) -> dict[str, Offer]:
    own = {"context": task.context, "task": task.title}
    return {
        "checkpoint": Offer("Checkpoint", "internal.checkpoint", own, "Save a checkpoint"),
        "edit": Offer("Edit", "internal.editTask", own, "Edit the task and its steps"),
        "close": Offer("Close task", "checkpoint", own | {"close": True}),
    }


def steps_of(task: Task, *, done: bool) -> list[tuple[str, Offer]]:
    """The done or the pending steps, each with the offer that moves it to the others."""
    label = "Untick this step" if done else "Tick this step"
    tick = Offer(label, "internal.tickStep", {"context": task.context, "task": task.title})
    steps = enumerate(task.done if done else task.pending)
    return [(step, tick.given(step=step, done=not done, at=at)) for at, step in steps]


def _blocks(resumed: Resumed, field: str, lines: Sequence[str]) -> list[Block]:
    task = resumed.task
    if task and field == "progress":
        return [safe(task.progress, 2)]
    if task and field in ("pending", "done") and not task.closed:
        steps = steps_of(task, done=field == "done")
        return [Row(literal(step), tick, is_ticked=field == "done") for step, tick in steps]
    if field == "files":
        return [Row(code(path), offers.going_to(path, None)) for path in lines]
    if field == "flagged":
        return [record.row(view) for view in resumed.flagged]
    if field == "others":
        return [
            Row(literal(other.title), offers.page("Resume it", "task", context=other.context))
            for other in resumed.others
        ]
    return [Row(literal(line)) for line in lines]
