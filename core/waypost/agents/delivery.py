"""One answer's context: what has changed, what is owed, and the records that are new."""

from contextlib import suppress

from waypost.agents.conversation import Conversation, digest
from waypost.errors import StoreError
from waypost.present.excerpts import Occasion
from waypost.project import Project
from waypost.values.record import View

# Context that nobody asked for: about six records with their reasons.
UNASKED_CHARS = 1_600

# Why a record is owed, beyond being relevant.
ERROR, EDIT = "error", "edit"
_OCCASIONS = {
    ERROR: "The command's output has an error that a record explains.\n",
    EDIT: "The last edit brings back a recorded dead end.\n",
}


class Delivery:
    """Fills an answer of at most `room` characters, and notes each record in it as delivered."""

    def __init__(
        self, project: Project, conversation: Conversation, room: int, occasion: Occasion
    ) -> None:
        self._occasion = occasion
        self._project = project
        self._conversation = conversation
        self._room = room
        self._parts: list[str] = []

    def deliver(self, views: list[View], opening: str = "", *, may_brief: bool = True) -> str:
        """The context to give the agent. With no room, the records are owed until there is some."""
        conversation = self._conversation
        if not self._room:
            undelivered = (view.record.id for view in self._undelivered(views))
            conversation.owed = dict.fromkeys(undelivered, "") | conversation.owed
            return ""
        self._add(opening)
        if conversation.delivered:
            from waypost.agents.updates import updates

            self._add(updates(self._project, conversation, views, self._room))
        else:
            conversation.version = self._project.catalog.version
        if conversation.owed:
            self._add_owed()
        if conversation.owes_briefing and may_brief:
            with suppress(StoreError):  # the catalog reports a journal that cannot be read
                self._add_briefing()
        self._add_records(self._undelivered(views))
        return "\n".join(self._parts)

    def _add_owed(self) -> None:
        project, conversation = self._project, self._conversation
        owed, conversation.owed = conversation.owed, {}
        ids = [id for id in owed if owed[id] == EDIT or id not in conversation.delivered]
        ids.sort(key=lambda id: not owed[id])
        entries = [entry for entry in project.catalog.get_many(ids) if entry.active]
        lead = _OCCASIONS.get(owed[entries[0].record.id], "") if entries else ""
        self._add_records(project.views.of(entries, search=False), lead)

    def _add_briefing(self) -> None:
        """The branch's task and what binds it. With no task or note, nothing."""
        project, conversation = self._project, self._conversation
        conversation.owes_briefing = False
        work = [*project.tasks.open_tasks(), *project.tasks.notes()]
        if not work or digest(work) == conversation.briefing:
            return
        from waypost.values.request import Request

        max_chars = max(0, min(self._room, project.settings["context.max_chars"]))
        request = Request(max_chars=max_chars, without=frozenset(conversation.delivered))
        manifest = project.compiler.compile(request)
        conversation.briefing = digest(work)
        conversation.mark_delivered(found.view for found in manifest.selected)
        self._add(manifest.text)

    def _add_records(self, views: list[View], lead: str = "") -> None:
        if views:
            from waypost.present.agent import records_text

            room = min(self._room - len(lead), UNASKED_CHARS)
            text, ids = records_text(views, room, self._occasion)
            self._conversation.mark_delivered(view for view in views if view.record.id in ids)
            self._add(text and lead + text)

    def _add(self, text: str) -> None:
        if text:
            self._parts.append(text)
            self._room -= len(text) + 1

    def _undelivered(self, views: list[View]) -> list[View]:
        return [view for view in views if view.record.id not in self._conversation.delivered]
