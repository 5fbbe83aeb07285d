"""`review`: one inbox, answered with one key at a terminal and listed otherwise."""

from collections.abc import Callable, Iterator

from waypost.errors import InputError
from waypost.notices import collected_notices
from waypost.operations import edit, govern, show
from waypost.operations.review import attempt_diff, code_changes, inbox, lacks_reason
from waypost.plural import count
from waypost.present.proposals import how_to_decline, what_merging_does
from waypost.values.record import Authority, Priority, Status
from waypost.values.review import Action, InboxItem, allowed_actions
from waypost_server.cli import cards, terminal
from waypost_server.cli.cards import coloured, in_brief
from waypost_server.cli.command import Call, Reply, command
from waypost_server.cli.commands.edit import in_editor
from waypost_server.cli.terminal import bold, dim, green, red, yellow

_SHOWN_DIFF_LINES = 40
_QUIT = ("q", "\x04", "\x1b", "")

Choice = tuple[str, Callable[[], object]]  # its name, and what it does


@command(examples=["waypost review", "waypost review --json"])
def review(call: Call) -> Reply:
    """What needs review comes first, then candidates, minor changes and near-duplicates."""
    found = inbox(call.project, with_changes=call.json)
    items = found.items + found.duplicates
    if items and call.may_ask:
        return _go_through(call, items)
    diffs = (code_changes(call.project, item.view, code_only=True) for item in items)
    lines = (
        line
        for item, changes in zip(items, diffs, strict=True)
        for line in (*_described(call, item, changes), f"  {dim(_commands(item))}", "")
    )
    return Reply(found.to_json(), lines if items else "Nothing to review.")


def _go_through(call: Call, items: list[InboxItem]) -> Reply:
    left = len(items)
    confirmed: set[str] = set()  # together with an earlier item
    for number, item in enumerate(items, 1):
        if item.view.record.id in confirmed:
            left -= 1
            continue
        diffs = code_changes(call.project, item.view, code_only=True)
        terminal.say("\n".join([dim(f"{number} of {len(items)}"), *_described(call, item, diffs)]))
        answers = _answers(call, item) | _together(call, items[number - 1 :], confirmed)
        outcome = _answered(answers, _aids(call, item))
        if outcome is None:
            break
        if outcome:
            left -= 1
    return Reply(None, f"{count(left, 'record')} left to review." if left else "All reviewed.")


def _together(call: Call, ahead: list[InboxItem], confirmed: set[str]) -> dict[str, Choice]:
    """At a minor change, one key confirms it with those that follow. Any skipped stay flagged."""
    ids = [item.view.record.id for item in ahead if item.view.priority == Priority.LOW]
    if ahead[0].view.priority != Priority.LOW or len(ids) == 1:
        return {}

    def confirm() -> None:
        govern.verify(call.project, ids)
        confirmed.update(ids)

    return {"a": (f"all {len(ids)} minor changes still true", confirm)}


def _answered(answers: dict[str, Choice], aids: dict[str, Choice]) -> bool | None:
    """Whether the item was dealt with. None to stop. After one of the `aids`, it asks again."""
    choices = answers | aids
    keys = {key: name for key, (name, _) in choices.items()} | {"s": "skip", "q": "quit"}
    while True:
        terminal.say(
            "  ".join(f"{bold(f'[{key}]')} {name}" for key, name in keys.items()) + " ", end=""
        )
        while (key := terminal.read_key()) not in (*keys, *_QUIT):
            pass
        terminal.say(green(keys.get(key, "quit")) + "\n")
        if key not in choices:
            return False if key == "s" else None
        try:
            choices[key][1]()
        except InputError as error:
            terminal.say(f"{red('error:')} {error.message}")
        else:
            if key in answers:
                return True


def _aids(call: Call, item: InboxItem) -> dict[str, Choice]:
    """The keys that help to judge an item, and settle nothing."""
    view = item.view

    def edit_card() -> None:
        terminal.say("\n".join(cards.with_body(in_editor(call, view.record.id).view)))

    aids: dict[str, Choice] = {}
    if view.entry.authority != Authority.SOURCE:
        aids["e"] = ("edit", edit_card)
    tried = attempt_diff(call.project, view) if view.record.status == Status.CANDIDATE else None
    if whole := tried.whole if tried else "".join(code_changes(call.project, view)):
        aids["d"] = ("whole diff", lambda: terminal.say("\n".join(coloured(whole))))
    return aids


def _answers(call: Call, item: InboxItem) -> dict[str, Choice]:
    project, id = call.project, item.view.record.id
    if twin := item.twin:
        return {
            "m": (f"merge it into {twin}", lambda: govern.supersede(project, [id], [twin])),
            "k": ("keep both", lambda: edit.link(project, id, "related", twin)),
        }

    def verify() -> None:
        with collected_notices() as notices:
            govern.verify(project, [id])
        for notice in notices:
            terminal.warn(str(notice))

    def accept() -> None:
        [view] = show.get_many(project, [id])  # it may have been edited since it was listed
        if lacks_reason(view) and (why := terminal.ask("Why did it fail? (Enter if unknown)")):
            edit.edit(project, id, edit.NewValues(body=f"{why}\n\n{view.record.body}".strip()))
        verify()

    def move() -> None:
        edit.pin(project, id, call.place(terminal.ask("Move it to:")), move=True)

    offered: dict[Action, tuple[str, Choice]] = {
        Action.VERIFY: ("v", ("verify", accept)),
        Action.REJECT: ("r", ("reject", lambda: govern.reject(project, [id]))),
        Action.CONFIRM: ("v", ("still true", verify)),
        Action.MOVE_PIN: ("m", ("move the pin", move)),
        Action.RETIRE: ("r", ("retire", lambda: govern.retire(project, [id]))),
    }
    return dict(offered[action] for action in allowed_actions(item.view) if action in offered)


def _described(call: Call, item: InboxItem, diffs: list[str]) -> Iterator[str]:
    yield from cards.with_body(item.view)
    if not item.view.flags:
        yield f"  {dim(f'Why it is here: {item.reasons[0]}')}"
    if item.view.record.status == Status.CANDIDATE:
        if lacks_reason(item.view):
            yield f"  {yellow('It does not say why it failed.')}"
        yield from in_brief(attempt_diff(call.project, item.view))
    for diff in diffs:
        lines = diff.rstrip("\n").split("\n")
        yield from coloured("\n".join(lines[:_SHOWN_DIFF_LINES]))
        if len(lines) > _SHOWN_DIFF_LINES:
            yield dim(f"    and {count(len(lines) - _SHOWN_DIFF_LINES, 'more line')}")


def _commands(item: InboxItem) -> str:
    id, actions = item.view.record.id, allowed_actions(item.view)
    if twin := item.twin:
        merge, keep = f"supersede {id} --by {twin}", f"link {id} related {twin}"
        return f"Merge them with `waypost {merge}`, or keep both with `waypost {keep}`."
    if (entry := item.view.entry).is_proposed:
        at_once = f"`waypost verify {id}` accepts it at once."
        return f"{what_merging_does(entry)} {at_once} {how_to_decline(entry)}"
    if item.view.priority == Priority.LOW:
        return f"Still true: `waypost verify {id}`, or `verify --low` for all minor changes."
    if Action.CONFIRM not in actions:
        return f"Accept it with `waypost verify {id}`, or `reject` it."
    commands = {Action.MOVE_PIN: "`pin ID PLACE --move`", Action.RETIRE: "`retire ID`"}
    others = ", or ".join(commands[action] for action in actions if action in commands)
    confirm = f"Still true: `waypost verify {id}`."
    return f"{confirm} Or {others}." if others else confirm
