"""The text of `tend`: what an agent is asked to do, with the records delimited as data."""

from collections.abc import Callable

from waypost.plural import count
from waypost.present.agent import CLOSING, OPENING, quoted, record_forms
from waypost.present.records import summary
from waypost.privacy.display import one_line
from waypost.values.record import Authority, View
from waypost.values.review import Chores

NOTHING = "Nothing to tend: no record has a high flag, or lacks a place or phrases."

_OPENING = """\
Bring this repository's Waypost records up to date, on a new branch, and end with one pull request.
Read the code before you answer, and skip a record that you are unsure of. Change no code.
Answer with Waypost's MCP tools, or without them with the commands in brackets.
"""
_ASKS = {
    "flagged": """
## Records whose code has changed
- Still true: `amend` with verdict `holds` and a `reason`. If its code is gone, give the new place \
as `at`. [waypost verify ID; waypost pin ID PLACE --move]
- No longer true: `amend` with verdict `obsolete` and a `reason`. For an ADR, change the status in \
its file. [waypost retire ID --propose --reason TEXT]
- True in other words: `propose` with `supersedes`. [waypost add KIND TITLE --body TEXT --at PLACE \
--propose; waypost supersede ID --by NEW --propose]
""",
    "unplaced": """
## Records with no place
`amend` with `at`: the narrowest code that the record explains, as PATH::Class.method or PATH. \
Give none if it is about no particular code. [waypost pin ID PLACE]
If it shows no `when`, also add two or three phrases for the tasks and symptoms to which it \
applies, in words that its title lacks. [waypost edit ID --when TEXT --when TEXT]
""",
    "unphrased": """
## Records with no phrases
`amend` with `when`: two or three short phrases for the tasks and symptoms to which the record \
applies, in words that its title lacks. [waypost edit ID --when TEXT --when TEXT]
""",
}
_SETTLE = "Run `waypost verify --merged`, which settles {}.\n"
_MORE = "Left for the next run: {}.\n"
_ENDING = "Run `waypost check`, commit what changed, and open the pull request."

# One record must not crowd out the others.
_BODY_CHARS, _DIFF_CHARS = 600, 1_200
_FEW = 5


def brief(found: Chores, diffs: Callable[[View], list[str]], max_chars: int) -> tuple[str, Chores]:
    """The text, and the chores that fit in it. Diffs are asked for only while there is room."""
    if not (found.records or found.merged):
        return NOTHING, found
    settle = _SETTLE.format(count(found.merged, "merged card")) if found.merged else ""
    frame = _OPENING + _closing(settle, found.records)
    room = max_chars - len(frame)
    text, asked = _OPENING, Chores([], [], [], found.merged)
    for name, views in _in_turn(found):
        listed = asked.lists[name]
        section = _ASKS[name] + OPENING
        for view in views:
            item = _flagged(view, diffs(view), room) if name == "flagged" else _item(view)
            if len(section + item + CLOSING) >= room:
                break
            section += item
            listed.append(view)
        if listed:
            text += f"{section}{CLOSING}\n"
            room -= len(section + CLOSING) + 1
    return text + _closing(settle, found.records - asked.records), asked


def _in_turn(found: Chores) -> list[tuple[str, list[View]]]:
    """Records that have phrases and no place may never get one, so they must not fill each run."""
    bare = [view for view in found.unplaced if not view.record.when]
    unplaced = bare if found.unphrased and len(found.unplaced) > _FEW else found.unplaced
    return list(found._replace(unplaced=unplaced).lists.items())


def _closing(settle: str, left_out: int) -> str:
    more = _MORE.format(count(left_out, "more record")) if left_out else ""
    return f"\n## Last\n{settle}{more}{_ENDING}"


def _item(view: View) -> str:
    record = view.record
    marks = [f"ADR: {view.entry.path}"] if view.entry.authority == Authority.SOURCE else []
    marks += [one_line(f"when: {'; '.join(record.when)}", 200)] if record.when else []
    is_short = len(record.body) <= _BODY_CHARS
    text = record.body if is_short else summary(record.body, _BODY_CHARS)
    return record_forms(view, marks=marks)[0] + quoted(text)


def _flagged(view: View, diffs: list[str], room: int) -> str:
    """With as much of its diffs as is reasonable."""
    diff, most = quoted("\n".join(diffs)), min(_DIFF_CHARS, room // 4)
    if len(diff) > most:
        rest = f"  (`waypost show {view.record.id}` has the rest)\n"
        diff = diff[: diff.rfind("\n", 0, max(most, 0)) + 1] + rest
    return _item(view) + (f"  what changed:\n{diff}" if diff else "")
