"""Commands about the branch's task."""

from __future__ import annotations

from typing import TYPE_CHECKING

from waypost.privacy.display import one_line
from waypost_server.lsp.call import Call, Json
from waypost_server.lsp.markdown import literal
from waypost_server.lsp.scratch import Page

if TYPE_CHECKING:
    from waypost.work.resume import Resumed


async def checkpoint(call: Call) -> Json:
    from waypost.work.state import DEFAULT_CONTEXT
    from waypost.work.tasks import Update

    update = Update(
        title=call.text("title"),
        progress=call.text("progress"),
        done=call.texts("done"),
        pending=call.texts("pending"),
        close=call.flag("close"),
    )
    context = call.text("context") or DEFAULT_CONTEXT
    saved = await call.run(lambda project: project.tasks.checkpoint(update, context))
    call.session.notice()
    call.say(f"{'Closed' if update.close else 'Saved'} the task: {saved.task.title}")
    return _answer(await call.run(lambda project: project.resume()))


async def resume(call: Call) -> Json:
    answer = _answer(await call.run(lambda project: project.resume()))
    if call.show:
        await call.open_page("task", Page(answer["markdown"]))
    return answer


def _answer(resumed: Resumed) -> Json:
    task = resumed.task
    title = (task.title or task.context) if task else "No open task"
    parts = [f"# {literal(title)}", f"On {literal(resumed.branch)}."]
    for heading, lines in resumed.sections():
        parts += [f"## {heading}", "\n".join(f"- {literal(one_line(line))}" for line in lines)]
    return {**resumed.to_json(), "markdown": "\n\n".join(parts)}
