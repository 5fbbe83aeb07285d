"""Checkpoints and notes: private, and bound to one branch."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from waypost import limits
from waypost.errors import InputError, command_hint, did_you_mean
from waypost.notices import warn_of_secrets
from waypost.privacy.display import one_line
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.store.chain import Event, NewEvent
from waypost.store.journal import Journal
from waypost.values.work import DEFAULT_CONTEXT, NOTE_KINDS, Note, Task, TaskUpdate
from waypost.work import state
from waypost.work.branches import Branch, Branches
from waypost.work.state import Work, current_work

MAX_FILES = 100
_MAX_ABSORBED = 20


class Checkpointed(NamedTuple):
    task: Task
    changed: bool


class Tasks:
    def __init__(
        self,
        journal: Journal,
        cache: Cache,
        branches: Branches,
        tree: Worktree,
        flagged: Callable[[], list[str]],
    ) -> None:
        self._journal = journal
        self._cache = cache
        self._branches = branches
        self._tree = tree
        self._flagged = flagged

    def events(self, branch: Branch | None = None, last: int | None = None) -> list[Event]:
        return self._journal.about(_subject(branch or self._branches.current()), last)

    def history(self, branch: Branch | None = None) -> Work:
        """Everything, closed and resolved included. It reads every event of the branch."""
        return self._without_ignored(state.fold(self.events(branch)))

    def work(self, branch: Branch | None = None, *, context: str | None = None) -> Work:
        """The open tasks and notes, and the last of each; and `context`'s task, however old."""
        subject = _subject(branch or self._branches.current())
        work = self._without_ignored(current_work(subject, self._journal, self._cache))
        return work if context is None or context in work.tasks else self.history(branch)

    def open_tasks(self) -> list[Task]:
        return self.work().open_tasks()

    def notes(self) -> list[Note]:
        return self.work().open_notes()

    def branch(self, reference: str) -> Branch:
        """A branch that has work state, though it or its worktree may be gone.

        `NAME~1` is the branch that had the name before that one.
        """
        name, _, back = reference.partition("~")
        known = self._branches.known()
        namesakes = dict.fromkeys([self._branches.named(name), *reversed(known)])
        found = [b for b in namesakes if b.name == name and self.events(b, last=1)]
        if (back or "0").isdecimal() and int(back or 0) < len(found):
            return found[int(back or 0)]
        advice = did_you_mean(name, {b.name for b in known} - {name}, "Check the branch's name.")
        message = f'No checkpoint or note on a branch "{reference}".'
        raise InputError("unknown-branch", message, advice)

    def checkpoint(self, update: TaskUpdate, context: str = DEFAULT_CONTEXT) -> Checkpointed:
        from waypost.repo.git.refs import head_commit
        from waypost.work.baseline import take_baseline

        context = _line(context) or DEFAULT_CONTEXT
        given = _cleaned(update)
        baseline, commit = take_baseline(self._tree, self._flagged()), head_commit(self._tree.git)
        with self._journal.writing():
            work = self.work(context=context if update.close else None)
            old = work.tasks.get(context, Task(context))
            notes = [n for n in work.notes.values() if (n.state, n.context) == ("open", context)]
            if update.close and context not in work.tasks:
                raise no_task(context, work)
            task = (Task(context) if old.closed and not update.close else old)._replace(**given)
            files = (*task.files, *baseline["files"]) if update.files is None else task.files
            task = task._replace(
                files=self._allowed(files),
                absorbed=(*task.absorbed, *(note.text for note in notes))[-_MAX_ABSORBED:],
                closed=update.close,
            )
            if not (given or notes or update.close or (old.time and not old.closed)):
                advice = 'Give a title, as in `waypost checkpoint "Fix the retries"`.'
                raise InputError("usage", "There is no open task to update.", advice)
            is_same_code = (commit, baseline) == (old.commit, work.baselines.get(context))
            if task == old and is_same_code and not notes:
                return Checkpointed(old, False)
            task = task._replace(time="", commit=commit)
            data = {"task": task.to_json(), "baseline": baseline, "absorbs": [n.id for n in notes]}
            self._append(state.CHECKPOINT, data)
            return Checkpointed(self.work().tasks[context], True)

    def amend(self, context: str, change: Callable[[Task], TaskUpdate]) -> Checkpointed:
        """Reword an open task. It is no new checkpoint, so what has changed since stays."""
        with self._journal.writing():
            work = self.work()
            old = work.tasks.get(context)
            if old is None or old.closed:
                raise no_task(context, work)
            task = old._replace(**_cleaned(change(old)))
            if task != old:
                data = {"task": task.to_json(), "baseline": work.baselines[context], "absorbs": []}
                self._append(state.CHECKPOINT, data)
            return Checkpointed(task, task != old)

    def reopen(self, context: str, title: str) -> Task:
        """Take back a closing. What had changed since the checkpoint before it shows again."""
        with self._journal.writing():
            saves = (event for event in self.events() if event.type == state.CHECKPOINT)
            own = [event for event in saves if event.data["task"]["context"] == context]
            tasks = [state.task_from(event) for event in own]
            if not (tasks[1:] and tasks[-1].closed and tasks[-1].title == title):
                cause = f'"{title}" is open already, or another task has taken its place.'
                raise InputError("illegal-transition", cause)
            task = tasks[-1]._replace(closed=False, time=tasks[-2].time, commit=tasks[-2].commit)
            data = {"task": task.to_json(), "baseline": own[-2].data["baseline"], "absorbs": []}
            self._append(state.CHECKPOINT, data)
            return task

    def note(self, text: str, kind: str = "observation", context: str = DEFAULT_CONTEXT) -> Note:
        """The same open note is not taken twice."""
        note = _checked(Note("", kind, text, context))
        with self._journal.writing():
            work = self.work()
            alike = (n for n in work.notes.values() if n.text == note.text)
            if known := next((n for n in alike if n._replace(id="", time="") == note), None):
                return known
            note = note._replace(id=_next_note_id(work))
            return note._replace(time=self._append(state.NOTE, note._asdict()).time)

    def resolve(self, id: str) -> Note:
        with self._journal.writing():
            wanted = "n" + id.strip().lower().removeprefix("n")
            note = self.work().notes.get(wanted) or self.history().notes.get(wanted)
            if note is None:
                advice = command_hint("{} lists the open ones.", "note")
                raise InputError("unknown-id", f'No note "{id}" on this branch.', advice)
            if note.state != "resolved":
                self._append(state.RESOLVED, {"id": note.id})
        return note._replace(state="resolved")

    def has_adopted(self, key: str) -> bool:
        return self._journal.has(f"adopted:{key}")

    def adopt(self, key: str, item: Task | Note, branch: str | None = None) -> bool:
        """Store another tool's task or note as it is, once for each key. It goes to the current
        branch, or stays under the name of the other one that it was made on."""
        with self._journal.writing():
            if self.has_adopted(key):
                return False
            data: dict[str, Any]
            if isinstance(item, Note):
                id = _next_note_id(self.work(self._branches.claim(branch)))
                type, data = state.NOTE, _checked(item)._replace(id=id)._asdict()
            else:
                given = _cleaned(TaskUpdate(*item[1:9]))
                task = item._replace(**given)._replace(context=_line(item.context))
                task = task._replace(files=self._allowed(task.files), absorbed=(), commit=None)
                type, data = (
                    state.CHECKPOINT,
                    {"task": task.to_json(), "baseline": {}, "absorbs": []},
                )
            self._append(type, data, f"adopted:{key}", branch)
            return True

    def _append(
        self, type: str, data: dict[str, Any], key: str | None = None, name: str | None = None
    ) -> Event:
        branch = self._branches.claim(name)
        self._branches.introduce(branch)
        event = self._journal.append(NewEvent(type, _subject(branch), data, key))
        assert event, "the caller has looked for its key"
        return event

    def _without_ignored(self, work: Work) -> Work:
        """Ignore rules apply again when work is read."""
        for context, task in work.tasks.items():
            work.tasks[context] = task._replace(files=self._allowed(task.files))
        return work

    def _allowed(self, files: Sequence[str]) -> tuple[str, ...]:
        kept = (path for path in dict.fromkeys(files) if not self._tree.ignore.ignores(path))
        return tuple(kept)[:MAX_FILES]


def _next_note_id(work: Work) -> str:
    return f"n{int(next(reversed(work.notes), 'n0')[1:]) + 1}"


def _subject(branch: Branch) -> str:
    return f"work:{branch.key}"


def _text(given: str) -> str:
    from waypost.records.card import validate

    limits.require_within("The text", len(given), limits.NOTE_CHARS, "characters", "Shorten it.")
    warn_of_secrets(given)
    return validate.text(given).strip()


def _line(given: str) -> str:
    return one_line(_text(given))


def _cleaned(update: TaskUpdate) -> dict[str, Any]:
    from waypost.records.card import validate

    given: dict[str, Any] = {}
    for name, value in update._asdict().items():
        if isinstance(value, str):
            given[name] = _line(value) if name == "title" else _text(value)
        elif value is not None and name != "close":
            lines = tuple(filter(None, map(_line, value)))
            # A step may come twice, as "Run the tests" does.
            given[name] = lines if name in ("done", "pending") else validate.items(name, lines)
            most = limits.LIST_ENTRIES
            limits.require_within(f"`{name}`", len(given[name]), most, "entries", "Split it.")
    return given


def _checked(note: Note) -> Note:
    note = note._replace(
        kind=note.kind.strip().lower(),
        text=_text(note.text),
        context=_line(note.context) or DEFAULT_CONTEXT,
    )
    if note.kind not in NOTE_KINDS:
        raise InputError(
            "bad-kind", f'No note kind "{note.kind}".', f"Use {', '.join(NOTE_KINDS)}."
        )
    if not note.text:
        raise InputError("usage", "A note needs some text.")
    return note


def no_task(context: str, work: Work) -> InputError:
    advice = did_you_mean(context, work.tasks) or command_hint("{} shows the open ones.", "resume")
    return InputError("unknown-context", f'No task "{context}" on this branch.', advice)
