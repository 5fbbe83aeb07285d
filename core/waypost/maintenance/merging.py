"""Adding one journal to another. Nothing is lost, and where both have a thing the newer wins."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from waypost.records.index import authority, ties
from waypost.store import chain
from waypost.store.chain import Event
from waypost.text.digests import digest
from waypost.work import state
from waypost.work.branches import Branches, living_branches

_WORK = "work:"


def identity(event: Event) -> str:
    """The same for an event in any journal, though a merge gives notes and tasks other names."""
    subject, data = event.subject, event.data
    if event.type == state.NOTE:
        subject, data = "", data | {"id": ""}
    elif event.type == state.CHECKPOINT:
        subject, data = "", data["task"] | {"context": ""}
    return digest(json.dumps([event.time, event.type, subject, data], sort_keys=True), 12).hex()


def record_of(event: Event) -> str | None:
    """The id of the record that an event is about."""
    if event.type == authority.SAVED:
        return event.subject.partition(":")[2]
    return event.data.get("id") if event.type.startswith("record.") else None


def lacking(ours: Sequence[Event], theirs: Sequence[Event], branches: Branches) -> list[Event]:
    """The events to append to ours."""
    keys = {event.key for event in ours if event.key}
    theirs = [e for e in _on_our_branches(ours, theirs, branches) if e.type != chain.ERASED]
    own, new = _by_thing(ours), list[Event]()
    for thing, events in _by_thing(theirs).items():
        if thing[0].startswith(_WORK):
            new += _work(own[thing], events)
        elif thing[1] is None or is_newer(events, own[thing]):
            known = set(map(identity, own[thing]))
            new += [event for event in events if identity(event) not in known]
    return [event for event in new if event.key not in keys]


def is_newer(theirs: Sequence[Event], ours: Sequence[Event]) -> bool:
    """Of two histories of one thing. Times are to the second, so descent is asked first."""
    if not ours:
        return True
    if identity(theirs[-1]) in map(identity, ours):
        return False
    return identity(ours[-1]) in map(identity, theirs) or theirs[-1].time > ours[-1].time


def _by_thing(events: Iterable[Event]) -> defaultdict[tuple[str, str | None], list[Event]]:
    """By subject, and where the last event is a thing's state, by that thing too."""
    things = defaultdict(list)
    for event in events:
        has_state = event.type in (authority.SAVED, ties.HELD)
        thing = record_of(event) if has_state else event.data.get("key")
        things[event.subject, thing].append(event)
    return things


def _on_our_branches(
    ours: Sequence[Event], theirs: Sequence[Event], branches: Branches
) -> list[Event]:
    """Another clone files a branch's work under another key. Here it joins its namesake."""
    subjects = {event.subject for event in ours}
    keys = {}
    for key, name in living_branches(theirs).items():
        here = branches.named(name).key
        if _WORK + key not in subjects and _WORK + here in subjects:
            keys[_WORK + key] = _WORK + here
    return [
        event._replace(subject=keys.get(event.subject, event.subject))
        for event in theirs
        if _WORK + event.data.get("key", "") not in keys
    ]


def _work(ours: list[Event], theirs: list[Event]) -> list[Event]:
    """One branch's notes and checkpoints. Both sides may have given a new note the same number."""
    known = {identity(event): event for event in ours}
    notes = state.fold(ours).notes
    number = max((int(id[1:]) for id in notes), default=0)
    contexts = _contexts(ours, theirs)
    ids: dict[str, str] = {}
    new = []
    for event in theirs:
        data, twin = event.data, known.get(identity(event))
        if event.type == state.NOTE and twin:
            ids[data["id"]] = twin.data["id"]
        elif event.type == state.NOTE:
            number = max(number + 1, int(data["id"][1:]))
            ids[data["id"]] = f"n{number}"
            new.append(event._replace(data=data | {"id": f"n{number}"}))
        elif event.type == state.RESOLVED and (id := ids.get(data["id"])):
            is_resolved = id in notes and notes[id].state == "resolved"
            new += [] if is_resolved else [event._replace(data={"id": id})]
        elif (
            event.type == state.CHECKPOINT
            and not twin
            and (context := contexts.get(data["task"]["context"]))
        ):
            absorbs = [ids[id] for id in data["absorbs"] if id in ids]
            task = data["task"] | {"context": context}
            new.append(event._replace(data=data | {"task": task, "absorbs": absorbs}))
    last, added = (_checkpoints(side)[-1:] for side in (ours, new))
    if last and added and not is_newer(_checkpoints(theirs), last):  # `resume` shows the last
        new.append(last[0]._replace(data=last[0].data | {"absorbs": []}, key=None))
    return new


def _contexts(ours: list[Event], theirs: list[Event]) -> dict[str, str]:
    """Where each of their tasks goes. One of which we have a later state goes nowhere."""
    known, taken = set(map(identity, ours)), set(state.fold(ours).tasks)
    contexts = {}
    for context, task in state.fold(theirs).tasks.items():
        own, other = _checkpoints(ours, context), _checkpoints(theirs, context)
        if identity(other[-1]) in known:
            continue
        mine = state.task_from(own[-1]) if own else task
        is_descended = own and identity(own[-1]) in map(identity, other)
        if mine.title != task.title and not is_descended and not task.closed:
            names = (f"{context}-{number}" for number in count(2))
            contexts[context] = next(name for name in names if name not in taken)
            taken.add(contexts[context])
        elif is_descended or (mine.title == task.title and is_newer(other, own)):
            contexts[context] = context
    return contexts


def _checkpoints(events: Iterable[Event], context: str | None = None) -> list[Event]:
    found = (event for event in events if event.type == state.CHECKPOINT)
    return [event for event in found if context in (None, event.data["task"]["context"])]
