"""What a person is reminded of when an agent stops."""

import time

from waypost.agents.activity import span_of
from waypost.agents.conversation import Conversation, digest
from waypost.agents.event import HookEvent
from waypost.plural import count
from waypost.project import Project
from waypost.records.record import Priority


def reminder(project: Project, event: HookEvent, conversation: Conversation) -> str:
    """What the person may want to checkpoint or review, each thing once in a conversation."""
    from waypost.agents.updates import latest_delivered
    from waypost.records.review import candidates

    said = []
    span = span_of(project, event)
    if span and span.paths and not conversation.has_done("checkpoint"):
        tasks = project.tasks.work().tasks.values()
        if all(task.time < span.started for task in tasks) and conversation.first_time(
            "checkpoint"
        ):
            files = count(len(span.paths), "file")
            said.append(f"{files} changed with no checkpoint: `waypost checkpoint` saves the task.")
    today = time.strftime("%Y-%m-%d")
    delivered = latest_delivered(project, conversation)
    waiting = [view.record for view in delivered if view.priority == Priority.HIGH]
    proposed = (entry.record for entry in candidates(project.catalog))
    waiting += [r for r in proposed if (r.origin.type, r.created) == ("agent", today)][:100]
    if new := sum(conversation.first_time(digest("review", record.id)) for record in waiting):
        said.append(f"{count(new, 'record')} to look at: run `waypost review`.")
    return " ".join(["Waypost:", *said]) if said else ""
