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
        own = {"context": task.context}
        buttons[:0] = [
            Offer("Checkpoint", "internal.checkpoint", own, "Save a checkpoint"),
            Offer("Edit", "internal.editTask", own, "Edit the task and its steps"),
            Offer("Close task", "checkpoint", own | {"close": True}),
        ]
    facts = [f"On {resumed.branch}", *([f"checkpoint of {task.time[:10]}"] if task else ())]
    facts += ["closed"] if task and task.closed else []
    blocks: list[Block] = [Aside(literal(" · ".join(facts)))]
    for field, heading, lines in resumed_parts(resumed):
        blocks += [f"## {heading}", *_blocks(resumed, field, lines)]
    return Page("Resume", [Section(f"# {literal(title)}", blocks, buttons)])


def _blocks(resumed: Resumed, field: str, lines: Sequence[str]) -> list[Block]:
    task = resumed.task
    if task and field == "progress":
        return [safe(task.progress, 2)]
    if task and field in ("pending", "done") and not task.closed:
        return [_step(task, step, is_done=field == "done") for step in lines]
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


def _step(task: Task, step: str, *, is_done: bool) -> Row:
    given = {"context": task.context, "step": step, "done": not is_done}
    label = "Untick this step" if is_done else "Tick this step"
    return Row(literal(step), Offer(label, "internal.tickStep", given))
