"""`review`: one inbox, answered with one key at a terminal and listed otherwise."""

from collections.abc import Callable, Iterator

from waypost.errors import InputError
from waypost.privacy.display import count
from waypost.records.json import record_json
from waypost.records.review import Item, evidence
from waypost_server.cli import cards, terminal
from waypost_server.cli.command import Call, Reply, command
from waypost_server.cli.terminal import bold, dim, green, red

_SHOWN_DIFF_LINES = 40
_QUIT = ("q", "\x04", "\x1b", "")

Answer = tuple[str, Callable[[], object]]  # its name, and what it does


@command(examples=["waypost review", "waypost review --json"])
def review(call: Call) -> Reply:
    """This branch's come first, each with its reason and what changed."""
    items = call.project.inbox()
    if items and call.may_ask:
        return _go_through(call, items)
    diffs = [evidence(item.view, call.project.locator) for item in items]
    records = [
        record_json(item.view)
        | {"reasons": list(item.reasons), "changes": found, "on_this_branch": item.on_this_branch}
        for item, found in zip(items, diffs, strict=True)
    ]
    lines = (
        line
        for item, found in zip(items, diffs, strict=True)
        for line in (*_described(item, found), f"  {dim(_commands(item))}", "")
    )
    return Reply({"records": records}, lines if items else "Nothing to review.")


def _go_through(call: Call, items: list[Item]) -> Reply:
    left = len(items)
    for number, item in enumerate(items, 1):
        shown = _described(item, evidence(item.view, call.project.locator))
        terminal.say("\n".join([dim(f"{number} of {len(items)}"), *shown]))
        outcome = _answered(_answers(call, item))
        if outcome is None:
            break
        left -= outcome
    return Reply(None, f"{count(left, 'record')} left to review." if left else "All reviewed.")


def _answered(answers: dict[str, Answer]) -> bool | None:
    """Whether the item was dealt with. None to stop."""
    keys = {key: name for key, (name, _) in answers.items()} | {"s": "skip", "q": "quit"}
    while True:
        terminal.say(
            "  ".join(f"{bold(f'[{key}]')} {name}" for key, name in keys.items()) + " ", end=""
        )
        while (key := terminal.read_key()) not in (*keys, *_QUIT):
            pass
        terminal.say(green(keys.get(key, "quit")) + "\n")
        if key not in answers:
            return False if key == "s" else None
        try:
            answers[key][1]()
        except InputError as error:
            terminal.say(f"{red('error:')} {error.message}")
        else:
            return True


def _answers(call: Call, item: Item) -> dict[str, Answer]:
    lifecycle, entry = call.project.lifecycle, item.view.entry

    def verify() -> None:
        for notice in lifecycle.verify([entry]).notices:
            terminal.warn(notice)

    def move() -> None:
        call.project.recorder.pin(entry, call.place(terminal.ask("Move it to:")), move=True)

    if not item.view.flags:
        return {"v": ("verify", verify), "r": ("reject", lambda: lifecycle.reject([entry]))}
    movable = any(flag.code.startswith("pin-") for flag in item.view.flags)
    return {
        "v": ("still true", verify),
        **({"m": ("move the pin", move)} if movable else {}),
        "r": ("retire", lambda: lifecycle.retire(entry)),
    }


def _described(item: Item, diffs: list[str]) -> Iterator[str]:
    yield from cards.with_body(item.view)
    if not item.view.flags:
        yield f"  {dim(f'Why it is here: {item.reasons[0]}')}"
    for diff in diffs:
        lines = diff.rstrip("\n").split("\n")
        for line in lines[:_SHOWN_DIFF_LINES]:
            yield "    " + {"+": green, "-": red}.get(line[:1], dim)(line)
        if len(lines) > _SHOWN_DIFF_LINES:
            yield dim(f"    and {count(len(lines) - _SHOWN_DIFF_LINES, 'more line')}")


def _commands(item: Item) -> str:
    id = item.view.record.id
    if item.view.flags:
        return f"Still true: `waypost verify {id}`. Or `pin ID PLACE --move`, or `retire ID`."
    return f"Accept it with `waypost verify {id}`, or `reject` it."
