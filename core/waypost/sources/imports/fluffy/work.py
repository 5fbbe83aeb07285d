"""fluffy-context's tasks and notes. Each stays with the branch that it was made on."""

import json
from hashlib import sha256

import attrs

from waypost.privacy.ignore import IgnoreRules
from waypost.records import ids
from waypost.records.card import validate
from waypost.sources.imports.batch import Batch, ImportedWork, unreadable
from waypost.sources.imports.fluffy.items import Items
from waypost.sources.imports.folder import Folder
from waypost.sources.parsing.loose import structure
from waypost.sources.parsing.prose import paragraphs, utc_time
from waypost.values.work import DEFAULT_CONTEXT, NOTE_KINDS, Note, Task


@attrs.frozen
class _Context:
    id: str
    title: str = ""
    branch: str | None = None
    status: str = "active"
    current_snapshot_id: str = ""
    updated_at: str = ""

    @property
    def name(self) -> str:
        """A name for the task.

        Its id may be long and its title shared with another, so the name has some of each.
        """
        return ids.mint("task", ids.slug(validate.text(self.title), 24), self.id)


@attrs.frozen
class _Snapshot:
    parent_snapshot_id: str = ""
    content_hash: str = ""
    content: dict[str, object] = attrs.Factory(dict)
    patch: dict[str, object] = attrs.Factory(dict)


@attrs.frozen
class _State:
    objective: str = ""
    progress_summary: str = ""
    last_error: str = ""
    completed: tuple[str, ...] = ()
    pending_tasks: tuple[str, ...] = ()
    decisions: tuple[str, ...] = ()
    risks: tuple[str, ...] = ()
    related_files: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    validation_refs: tuple[str, ...] = ()
    open_questions: tuple[str, ...] = ()


@attrs.frozen
class _Note:
    note_id: str
    message: str
    kind: str = "observation"
    status: str = "open"
    context_id: str = ""
    absorbed_by_snapshot_id: str = ""
    created_at: str = ""


def read_work(folder: Folder, items: Items, ignore: IgnoreRules, batch: Batch) -> None:
    contexts: dict[str, _Context] = {}
    tasks = []
    for name in folder.files("context.json", under="contexts"):
        with batch.item(where := folder.where(name)):
            context = structure(folder.json(name), _Context)
            contexts[context.id] = context
            _require_kept(context)
            state = _rebuilt(folder, name.rpartition("/")[0], context, batch)
            key = f"fluffy-context:{context.id}:{context.current_snapshot_id}"
            task = _task(context, state, ignore)
            task = task._replace(files=tuple(map(folder.from_root, task.files)))
            tasks.append((task.time, ImportedWork(where, key, task, context.branch)))
    batch.work += [work for _, work in sorted(tasks, key=lambda pair: pair[0])]
    for where, data in items.of("notes.json", "note"):
        with batch.item(where):
            note = structure(data, _Note)
            batch.work.append(_note(where, note, contexts.get(note.context_id)))


def _require_kept(context: _Context) -> None:
    if context.status.lower() == "deleted":
        raise unreadable("Its context was deleted.")


def _rebuilt(folder: Folder, task_folder: str, context: _Context, batch: Batch) -> _State:
    """The baseline with each later patch applied. A patch replaces whole fields."""
    chain: dict[str, _Snapshot] = {}
    id = context.current_snapshot_id
    while id:
        name = f"{task_folder}/snaps/{id}.json"
        if id in chain or not folder.has(name):
            fault = "its own ancestor" if id in chain else "missing"
            raise unreadable(f"Its snapshot {id[:80]} is {fault}.")
        chain[id] = structure(folder.json(name), _Snapshot)
        id = "" if chain[id].content else chain[id].parent_snapshot_id
    state: dict[str, object] = {}
    for snapshot in reversed(chain.values()):
        state |= snapshot.content or snapshot.patch
    compact = json.dumps(state, ensure_ascii=False, separators=(",", ":"))
    stated = chain[context.current_snapshot_id].content_hash if chain else ""
    if stated not in ("", sha256(compact.encode(errors="replace")).hexdigest()):
        batch.warn(folder.where(task_folder), "Its last snapshot does not match its hash.")
    return structure(state, _State)


def _task(context: _Context, state: _State, ignore: IgnoreRules) -> Task:
    return Task(
        context=context.name,
        title=context.title,
        progress=paragraphs(state.objective and f"Goal: {state.objective}", state.progress_summary),
        done=(*state.completed, *(f"Checked: {text}" for text in state.validation_refs)),
        pending=(*state.pending_tasks, *(f"Answer: {text}" for text in state.open_questions)),
        decisions=state.decisions,
        risks=(*state.risks, *(f"Constraint: {text}" for text in state.constraints)),
        error=state.last_error,
        files=tuple(path for path in state.related_files if not ignore.ignores(path)),
        closed=context.status.lower() == "archived",
        time=utc_time(context.updated_at),
    )


def _note(where: str, given: _Note, context: _Context | None) -> ImportedWork:
    if context:
        _require_kept(context)
    still = "absorbed" if given.absorbed_by_snapshot_id else "open"
    note = Note(
        id="",
        kind=given.kind if given.kind.lower() in NOTE_KINDS else "observation",
        text=given.message,
        context=context.name if context else DEFAULT_CONTEXT,
        time=utc_time(given.created_at),
        state="resolved" if given.status.lower() == "resolved" else still,
    )
    return ImportedWork(
        where, f"fluffy-context:{given.note_id}", note, context.branch if context else None
    )
