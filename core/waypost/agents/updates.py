"""What has become of records that an agent was already given: one line for each."""

from collections.abc import Iterable

from waypost.agents.conversation import Conversation, content_digest
from waypost.agents.nearby import with_lost_pins_confirmed
from waypost.present.agent import LINE_CHARS, lines_block
from waypost.project import Project
from waypost.values.record import Entry, Priority, Status, View

# More than this, as after a switch of branch, is told over the next moments.
_MAX_LINES = 5
# Looking for flags reads each record's files, so it is done for the latest records only.
_FLAGS_CHECKED = 30
# No hook sees an edit that is made from a shell.
_IF_YOU_DID = "\nIf your change is why a record needs review, answer for it with `amend`."


def updates(
    project: Project, conversation: Conversation, at_hand: Iterable[View], room: int
) -> str:
    """Lines about delivered records that have changed, which then count as delivered.

    Flags are looked for only in the views `at_hand`.
    """
    views = {view.record.id: view for view in at_hand if view.record.id in conversation.delivered}
    gone: dict[str, Entry | None] = {}
    if conversation.version != project.catalog.version:
        found = {e.record.id: e for e in project.catalog.get_many(conversation.delivered)}
        gone = {id: found.get(id) for id in conversation.delivered}
        gone = {id: entry for id, entry in gone.items() if not (entry and entry.active)}
        changed = [
            entry
            for id, entry in found.items()
            if entry.active and content_digest(entry.record) != conversation.delivered[id][0]
        ]
        views |= {view.record.id: view for view in project.views.of(changed, search=False)}
    lines = {id: _withdrawal(project, id, entry) for id, entry in gone.items()}
    lines |= {id: _change(view, *conversation.delivered[id]) for id, view in views.items()}
    waiting = [id for id, line in lines.items() if line]
    told = waiting[: min(_MAX_LINES, room // (2 * LINE_CHARS))]
    is_in_doubt = any(
        views[id].priority == Priority.HIGH != conversation.delivered[id][1]
        for id in views.keys() & told
    )
    for id in set(told) & gone.keys():
        del conversation.delivered[id]
    conversation.mark_delivered(view for id, view in views.items() if id in told or not lines[id])
    if told == waiting:
        conversation.version = project.catalog.version
    advice = _IF_YOU_DID if is_in_doubt else ""
    return lines_block([lines[id] for id in told]) + advice if told else ""


def latest_delivered(project: Project, conversation: Conversation) -> list[View]:
    entries = project.catalog.get_many(list(conversation.delivered)[-_FLAGS_CHECKED:])
    return with_lost_pins_confirmed(
        project, project.views.of((e for e in entries if e.active), search=False)
    )


def _change(view: View, delivered_digest: str, told: Priority | None) -> str:
    record = view.record
    state = "needs review" if view.priority == Priority.HIGH else "has a minor change"
    flag = f"{state}: {view.flags[0].message}." if view.flags else ""
    if content_digest(record) == delivered_digest:
        is_news = flag and told not in (view.priority, Priority.HIGH)
        return f"[{record.id}] now {flag}" if is_news else ""
    from waypost.present.records import warning

    return f"[{record.id}] has changed{f' and {flag}' if flag else '.'} {warning(record)}"


def _withdrawal(project: Project, id: str, entry: Entry | None) -> str:
    if entry is None or not entry.present:
        return f"[{id}] is no longer in this checkout."
    from waypost.records.graph import successors

    record = entry.record
    how = "is no longer verified" if record.status == Status.CANDIDATE else f"was {record.status}"
    if after := successors(id, project.catalog):
        return f"[{id}] {how} by [{after[0].record.id}] {after[0].record.title}"
    return f"[{id}] {how}, and no longer applies. {record.status_reason}"
