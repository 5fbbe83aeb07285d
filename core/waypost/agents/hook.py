"""What an agent is told at each moment: little, once, and only what bears on what it is doing."""

import os
import time
from functools import cached_property

from waypost import limits
from waypost.agents import doubts
from waypost.agents.conversation import Conversation, digest, file_key, name_of
from waypost.agents.conversations import Conversations
from waypost.agents.delivery import EDIT, ERROR, UNASKED_CHARS, Delivery
from waypost.agents.edits import EditedFile, edited_files, read_places
from waypost.agents.nearby import records_at, with_lost_pins_confirmed
from waypost.errors import StoreError
from waypost.layout import IGNORE, find_layout
from waypost.present.excerpts import Occasion
from waypost.project import Project
from waypost.text.source import SourceText
from waypost.values.event import Answer, HookEvent
from waypost.values.record import Kind, View

_DENIAL_CHARS = 2_200
# Placing the pins of a changed file takes up to 2 ms for each 1,000 characters.
_LARGE_FILE_CHARS = 20_000
# Up to this size it is still done in the answer, if the edit is to pinned code.
_PLACED_FILE_CHARS = 150_000
# A host that loads two of our files reports a compaction twice, and gives it no id. Two real ones
# take a model longer than this.
_SAME_RESTART_SECONDS = 10
_GOES_THROUGH = "\nThe edit was stopped this once. The same edit again will go through."


class HookHandler:
    """Answers one event. Nothing is remembered after `deadline`, a time on the monotonic clock."""

    def __init__(self, project: Project, event: HookEvent, deadline: float) -> None:
        self._project = project
        self._event = event
        self._deadline = deadline
        self._conversations = Conversations(project.layout, project.lock_timeout)
        self._name = name_of(project.layout.worktree_name, event)
        self._conversation = Conversation()
        self._started = time.time_ns()
        self._can_remember = True
        self._occasion = Occasion()
        self.troubles: list[str] = []  # what went wrong, though an answer was still found

    def answer(self) -> Answer:
        # A look at every card of a large store would cost a tool's hook more than all the rest.
        if self._event.moment in ("before-edit", "after-tool"):
            self._project.catalog.sweep_dead_ends()
        elif self._event.moment in ("start", "restart", "prompt"):
            self._project.catalog.refresh()
        if self._event.moment != "before-edit":
            self._record_activity()
        while True:
            answer = self._attempt()
            if time.monotonic() > self._deadline:
                return self._too_late()
            if self._remembered():
                self.troubles += self._project.catalog.degraded
                return answer

    @property
    def has_background_work(self) -> bool:
        return self._event.moment in ("start", "stop") or bool(self._large_files)

    def do_background_work(self) -> None:
        """What is too slow for any answer, and makes later answers quicker or better."""
        for file in self._large_files:
            self._project.views.in_file(file.path, search=False)
        if not self._large_files:
            self._project.views.refresh_moved_pins()
            self._conversations.expire()

    def _too_late(self) -> Answer:
        """Nobody hears this answer. What a start or restart would have said is owed."""
        self.troubles.append("Its answer came too late. If this repeats, run `waypost doctor`.")
        if self._event.moment in ("start", "restart"):
            self._event = self._event._replace(room=0)
            self._attempt()
            while not self._remembered():
                self._attempt()
        return Answer()

    def _attempt(self) -> Answer:
        event = self._event
        self._conversation = conversation = self._recall()
        # A turn's id is shared by its events, and a conversation may be compacted twice in one.
        key = digest(event._replace(host="", cwd="", room=0))
        repeatable = not event.id or event.moment in ("restart", "stop")
        if not repeatable and conversation.has_done(key):
            return Answer()
        if event.moment != "restart":
            conversation.restarted = 0
        answer = self._decide()
        if conversation.changed and not repeatable:
            conversation.first_time(key)
        return answer

    def _decide(self) -> Answer:
        match self._event.moment:
            case "start" | "restart":
                return self._on_start()
            case "prompt":
                return self._on_prompt()
            case "before-edit":
                return self._before_edit()
            case "after-tool":
                return self._after_tool()
            case "stop":
                return self._on_stop()
            case "end":
                return Answer()

    def _on_start(self) -> Answer:
        conversation, now = self._conversation, time.time()
        if self._event.moment == "restart" and now - conversation.restarted > _SAME_RESTART_SECONDS:
            conversation.forget_context()
            conversation.restarted = now
        conversation.owes_briefing = True
        return self._deliver([])

    def _on_prompt(self) -> Answer:
        from waypost.agents.updates import latest_delivered
        from waypost.context.filler import content_words
        from waypost.values.request import Request

        request = Request(
            self._event.text[: limits.QUERY_CHARS],
            max_chars=UNASKED_CHARS,
            without=frozenset(self._conversation.delivered),
            strict=True,
        )
        selected = self._project.compiler.compile(request).selected if request.query.strip() else ()
        views = [found.view for found in selected]
        self._occasion = Occasion(content_words(request.query) if views else ())
        return self._deliver(views + latest_delivered(self._project, self._conversation))

    def _before_edit(self) -> Answer:
        warning = self._dead_ends()
        if warning.denial or warning.notice:
            return warning
        places = [place for file in self._files for place in file.places(made=False)]
        self._occasion = Occasion(paths=[place.path for place in places])
        views = records_at(self._project, places)
        for file in self._files:
            if _LARGE_FILE_CHARS < file.size <= _PLACED_FILE_CHARS and _pins_lines(views, file):
                self._conversation.first_time(digest("pinned", file.path, file.edits))
        return self._deliver(views, warning.context)

    def _dead_ends(self) -> Answer:
        """The denial or advice for an edit that brings back a dead end.

        Each dead end is raised once for each edit, whatever else happens to the file.
        """
        conversation, project = self._conversation, self._project
        findings = []
        for file in self._files:
            found = [f._replace(path=file.path) for f in project.guard.scan(*file.change())]
            edits = [(edit.old, edit.new) for edit in file.edits]
            ids = {finding.id for finding in found}
            new = {id for id in ids if conversation.first_time(digest(id, file.path, edits))}
            findings += [finding for finding in found if finding.id in new]
        if not findings:
            return Answer()
        from waypost.present.agent import explanation

        entries = project.catalog.get_many(finding.id for finding in findings)
        views = project.views.of(entries, search=False)
        # A denial that cannot be remembered would be repeated for ever.
        denies = self._can_remember and project.settings["hooks.deadends"] == "deny"
        denies = denies and any(entry.in_force for entry in entries)
        if not (denies or self._event.room):
            conversation.owed |= {view.record.id: EDIT for view in views}
            return Answer(notice="" if self._can_remember else f"Waypost: {findings[0].message}")
        conversation.mark_delivered(views)
        text = explanation("Waypost: this edit", findings, views, _DENIAL_CHARS)
        return Answer(denial=text + _GOES_THROUGH) if denies else Answer(context=text)

    def _after_tool(self) -> Answer:
        project, event, version = self._project, self._event, self._project.catalog.version
        for entry in project.guard.for_error(event.text) if event.text else ():
            if entry.record.id not in self._conversation.delivered:
                self._conversation.owed[entry.record.id] = ERROR
        places = read_places(project.tree, event)
        placed = [
            file
            for file in self._files
            if file not in self._large_files
            or self._conversation.has_done(digest("pinned", file.path, file.edits))
        ]
        places += [place for file in placed for place in file.places(made=True)]
        self._occasion = Occasion(paths=[place.path for place in places])
        views = with_lost_pins_confirmed(project, records_at(project, places))
        if not event.room:
            return self._deliver(views)
        texts = [file.text or SourceText(file.path, "") for file in placed]
        said = (
            doubts.notice(project, self._conversation, views, texts),
            self._fix_hint() if event.commits else "",
        )
        answer = self._deliver(views, "\n".join(filter(None, said)))
        if len(places) == 1 and places[0].is_whole_file and not event.edits:
            self._note_if_exhausted(places[0].path, views, version)
        return answer

    def _note_if_exhausted(self, path: str, views: list[View], version: str) -> None:
        """Once all of a file's records are delivered, it has no news until something changes."""
        root, conversation = self._project.root, self._conversation
        if not views or os.path.getsize(root / path) > _LARGE_FILE_CHARS:
            return
        for view in views:
            paths = {
                *(pin.place.path for pin in view.record.pins),
                *(p.path for p in view.placements),
            }
            if view.flags or paths - {path} or view.record.id not in conversation.delivered:
                return
        key = file_key(
            str(root / path), str(root / IGNORE), version, time.time_ns() - self._started
        )
        if key and key not in conversation.exhausted:
            conversation.exhausted.append(key)

    def _fix_hint(self) -> str:
        from waypost.agents.fixes import HINT, has_just_fixed

        project, conversation = self._project, self._conversation
        wanted = self._can_remember and project.settings["hooks.fix_hint"]
        if wanted and not conversation.has_done("fix") and has_just_fixed(project.git):
            conversation.first_time("fix")
            return HINT
        return ""

    def _on_stop(self) -> Answer:
        from waypost.agents.activity import reminder

        if self._event.subagent or not self._can_remember:
            return Answer()
        return Answer(notice=reminder(self._project, self._event, self._conversation))

    def _deliver(self, views: list[View], opening: str = "") -> Answer:
        doubts.mark_seen(self._conversation, views)
        delivery = Delivery(self._project, self._conversation, self._event.room, self._occasion)
        return Answer(context=delivery.deliver(views, opening, may_brief=self._may_brief()))

    def _may_brief(self) -> bool:
        """Not before an edit, which must be quick, nor for a file of some other checkout."""
        event = self._event
        if event.moment == "after-tool" and self._conversation.owes_briefing:
            return not os.path.isdir(event.cwd) or find_layout(event.cwd).root == self._project.root
        return event.moment != "before-edit"

    @cached_property
    def _files(self) -> list[EditedFile]:
        return edited_files(self._project.tree, self._event)

    @cached_property
    def _large_files(self) -> list[EditedFile]:
        """The files just edited whose pins would be slow to place again."""
        edited = self._files if self._event.moment == "after-tool" else []
        return [file for file in edited if file.size > _LARGE_FILE_CHARS]

    def _recall(self) -> Conversation:
        return self._conversations.recall(self._name) if self._can_remember else Conversation()

    def _remembered(self) -> bool:
        """Save the conversation. False if the answer must be worked out again."""
        if not (self._can_remember and self._conversation.changed):
            return True
        try:
            return self._conversations.save(self._name, self._conversation)
        except StoreError as error:
            self._cannot_remember(error)
            return False

    def _record_activity(self) -> None:
        if self._event.moment == "after-tool" and not self._files:
            return
        from waypost.agents.activity import record_activity

        try:
            record_activity(self._project, self._event, [file.path for file in self._files])
        except StoreError as error:
            self._cannot_remember(error)

    def _cannot_remember(self, error: StoreError) -> None:
        self._can_remember = False
        self.troubles.append(error.message)


def _pins_lines(views: list[View], file: EditedFile) -> bool:
    """Whether an edit of the file could flag one of the records."""
    flaggable = (view for view in views if view.record.kind != Kind.DEADEND)
    return any(at.path == file.path and at.start for view in flaggable for at in view.placements)
