"""A conversation as activity, and what a person is reminded of when it stops."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from waypost.agents.conversation import KEPT_SECONDS, Conversation, digest
from waypost.plural import count
from waypost.privacy.display import one_line
from waypost.privacy.secrets import redact
from waypost.project import Project
from waypost.store.journal import timestamp
from waypost.values.event import HookEvent
from waypost.values.record import Priority

_INTENT_CHARS = 120
# "thanks" and "go ahead" are no intent.
_INTENT_LEAST_CHARS = 12
_MAX_PATHS = 500


class ConversationSpan(NamedTuple):
    """A conversation's start and edited files, shared by its subagents."""

    started: str
    paths: list[str]


def span_of(project: Project, event: HookEvent) -> ConversationSpan | None:
    stored = project.log.get(_name(project, event))
    return ConversationSpan(*stored) if stored and project.activity.enabled else None


def record_activity(project: Project, event: HookEvent, edited: Iterable[str]) -> None:
    activity = project.activity
    if not activity.enabled:
        return
    old = span_of(project, event)
    if old is None and event.moment in ("stop", "end"):
        return
    if old is None or not set(edited) <= set(old.paths):
        with project.log.writing():
            span = span_of(project, event) or ConversationSpan(timestamp(), [])
            span = span._replace(paths=sorted({*span.paths, *edited})[:_MAX_PATHS])
            seconds = min(KEPT_SECONDS, activity.kept_seconds)
            project.log.set(_name(project, event), span, seconds)
    if event.moment == "prompt":
        _record_intent(project, event)
    elif old and (event.moment == "end" or (event.moment == "stop" and old.paths)):
        # Some hosts never say that a conversation has ended, so each turn with new files counts.
        what = "ended" if event.moment == "end" else "edited"
        summary = f"A {event.host} conversation, begun at {old.started}, {what}"
        data = {"host": event.host, "started": old.started, "ended": timestamp()}
        key = digest(_name(project, event), what, old.paths)
        activity.record("conversation", {**data, "paths": old.paths, "summary": summary}, key)


def _record_intent(project: Project, event: HookEvent) -> None:
    # Redacted before it is cut, since half a secret would not be recognised.
    intent = one_line(redact(event.text.strip()[:20_000]).partition("\n")[0], _INTENT_CHARS)
    if len(intent) >= _INTENT_LEAST_CHARS:
        data = {"host": event.host, "intent": intent, "summary": f"Asked {event.host}: {intent}"}
        project.activity.record("prompt", data, digest(event.conversation, event.id, intent))


def _name(project: Project, event: HookEvent) -> str:
    return f"span:{digest(project.layout.worktree_name, event.conversation)}"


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
    # A proposal that has a card is reviewed with its pull request.
    proposed = (entry.record for entry in candidates(project.catalog) if not entry.proposal)
    waiting += [r for r in proposed if (r.origin.type, r.created) == ("agent", today)][:100]
    if new := sum(conversation.first_time(digest("review", record.id)) for record in waiting):
        said.append(f"{count(new, 'record')} to look at: run `waypost review`.")
    return " ".join(["Waypost:", *said]) if said else ""
