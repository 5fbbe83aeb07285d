"""What a person is offered to do. Buttons, menus, lenses and code actions all draw on this."""

from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types

from waypost.errors import Notice
from waypost.present.records import TITLE_CHARS, called, named
from waypost.values.record import Authority, FlagCode, Problem, Record, View
from waypost.values.review import Action, allowed_actions


class Offer(NamedTuple):
    """A command, ready to run."""

    label: str  # for a button, where it is plain what it acts on
    command: str  # after `waypost.`
    arguments: Mapping[str, object] = {}
    title: str = ""  # for a menu that holds other things too, if the label would not do

    def given(self, **arguments: object) -> "Offer":
        return self._replace(arguments={**self.arguments, **arguments})

    def to_command(self, root: Path, *, is_button: bool = False) -> types.Command:
        given = {"root": root.as_uri(), **self.arguments, "show": True}
        title = self.label if is_button else self.title or self.label
        return types.Command(title, f"waypost.{self.command}", None, [given])

    def to_json(self, root: Path) -> dict[str, Any]:
        ready = self.to_command(root)
        names = {"label": self.label, "title": ready.title}
        return names | {"command": ready.command, "arguments": ready.arguments}


def page(label: str, name: str, title: str = "", **arguments: object) -> Offer:
    return Offer(label, "internal.page", {"page": name, **arguments}, title)


def opening(record: Record) -> Offer:
    return page("Open", "record", f"Open {called(record, TITLE_CHARS)}", id=record.id)


def going_to(path: str, line: int | None) -> Offer:
    return Offer(f"Go to {path}", "internal.goTo", {"path": path, "line": line})


def undoing(record: Record) -> Offer:
    return Offer("Undo", "internal.undo", {"id": record.id}, f"Bring {named(record)} back")


def running(*words: str) -> Offer:
    """A command line, whose output is shown."""
    label = " ".join(takewhile(lambda word: word == words[0] or word.startswith("-"), words))
    return Offer(f"Run {label}", "internal.run", {"words": words})


def mending(problem: Problem) -> Offer:
    return going_to(problem.path, problem.line)._replace(label=f"Go to line {problem.line}")


TEND = page("Brief an agent", "tend", "Brief an agent to bring the records up to date")
DOCTOR, REPAIR = running("doctor"), running("doctor", "--fix")
CONFIRM_LOW = Offer(
    "All still true", "internal.confirmLow", title="Confirm every record with a minor change"
)


def seeing_changes(view: View) -> dict[str, Offer]:
    title = f"See what changed under {named(view.record)}"
    offer = Offer("See what changed", "internal.changes", {"id": view.record.id}, title)
    return {"changes": offer} if any(flag.is_about_a_pin for flag in view.flags) else {}


def verdicts(view: View) -> dict[str, Offer]:
    """The ways to judge a record that would work now, by name, the likeliest first."""
    name, id = named(view.record), {"id": view.record.id}
    confirm = Offer("Still true", "verify", id, f"Confirm that {name} is still true")
    if has_lost_pin(view):
        title = f"{confirm.title} without its code"
        confirm = confirm._replace(label="Still true without its code", title=title)
    offers = {
        Action.VERIFY: Offer("Verify", "verify", id, f"Verify {name}"),
        Action.REJECT: Offer("Reject", "reject", id, f"Reject {name}"),
        Action.CONFIRM: confirm,
        Action.RETIRE: Offer("Retire", "retire", id, f"Retire {name}"),
    }
    return {action.value: offers[action] for action in allowed_actions(view) if action in offers}


def all_for(view: View, *, can_select: bool, can_undo: bool) -> dict[str, Offer]:
    """Everything that can be done with a record.

    A client that `can_select` adds the person's selection to an offer that has `here`.
    """
    name, id, allowed = named(view.record), {"id": view.record.id}, allowed_actions(view)
    offers = seeing_changes(view) | verdicts(view)
    if can_select and Action.MOVE_PIN in allowed:
        title = f"Move the pin of {name} to the selection"
        offers["move"] = Offer("Move pin to selection", "movePin", id | {"here": True}, title)
    if Action.REVIVE in allowed and view.entry.authority != Authority.SOURCE:
        again = Offer("Propose again", "internal.revive", id, f"Propose {name} again")
        offers |= {"undo": undoing(view.record)} if can_undo else {"revive": again}
    offers["edit"] = Offer("Edit", "internal.edit", id, f"Edit {name}")
    if view.linked:
        offers["graph"] = page("Graph", "graph", f"Show the links of {name}", id=view.record.id)
    if not view.flags and (retire := offers.pop(Action.RETIRE, None)):
        offers[Action.RETIRE] = retire  # last, since nothing suggests it
    return offers


def in_own_file(view: View, *, can_undo: bool) -> list[Offer]:
    """What can be done from a record's card or ADR, which is already open to be edited."""
    offers = all_for(view, can_select=False, can_undo=can_undo)
    return [offer for name, offer in offers.items() if name != "edit"]


def has_lost_pin(view: View) -> bool:
    return any(flag.code == FlagCode.PIN_LOST for flag in view.flags)


def for_hints(notice: Notice) -> list[Offer]:
    """A button for each next step that is a command."""
    return [_taking(hint.command) for hint in notice.hints if hint.command]


def _taking(command: tuple[str, ...]) -> Offer:
    match command:
        case ("init",):
            return Offer("Initialize", "internal.initialize")
        case ("verify", "--low"):
            return CONFIRM_LOW
        case ("verify", id) if not id.startswith("-"):
            return Offer("Verify", "verify", {"id": id})
        case ("share", id):
            return Offer("Share", "internal.share", {"id": id})
        case ("revive", id):
            return Offer("Propose again", "internal.revive", {"id": id})
        case ("show", id):
            return page("Open", "record", id=id)
        case ("list",) | ("show",):
            return page("All records", "browse")
        case ("tend",):
            return TEND
        case ("integrate", host, *_):
            return page("Set it up", "agent", host=host)
        case ("review",):
            return page("Review", "inbox")
        case ("resume",) | ("note",):
            return page("Resume", "task")
    return running(*command)
