"""What is worked out from a few dirty lines is what the whole text would give."""

import random

from waypost.pins import buffer as following
from waypost.text.dirty import dirty_hunks, shifted
from waypost.text.line_diff import Hunk
from waypost.text.source import SourceText
from waypost.text.typed import TypedText
from waypost.values.pin import PinState, Placement


def program(functions):
    """Lines that repeat, as in real code, and a blank one at the end, as an editor has it."""
    body = "def step_{0}(row):\n    total = row.size * {0}\n    if total:\n        log(row)\n"
    return "".join(f"{body}    return total + offset_{{0}}\n\n".format(n) for n in range(functions))


def edit(rng, lines, serial):
    at = rng.randrange(len(lines))
    match rng.choice("kkkidpm"):
        case "k":
            lines[at] += rng.choice("xyé ")
        case "i":
            lines.insert(at, f"    added_{serial} = 1")
        case "d":
            del lines[at : at + 1]
        case "p":
            lines[at:at] = [f"    pasted_{serial}_{n}()" for n in range(rng.randint(2, 300))]
        case "m":
            lines[at : at + 6] = [f"    {line}" for line in lines[at : at + 6]]


def test_lines_outside_the_hunks_are_the_same_in_any_two_texts(rounds):
    rng = random.Random(1)
    for serial in range(rounds(150)):
        saved = rng.choice(["", "x", "x\n" * 3_000, program(3), program(200), program(60) * 3])
        lines = saved.split("\n")
        for _ in range(rng.randint(0, 6)):
            edit(rng, lines := lines or [""], serial)
            if rng.random() < 0.2:
                first, last = sorted(rng.choices(range(len(lines) + 1), k=2))
                lines = [*lines[first:last], *lines[:first], *lines[last:]]
        old, new = SourceText("a.py", saved), SourceText("a.py", "\n".join(lines))
        hunks, rebuilt = dirty_hunks(saved, new), list(old.lines)
        for was, now in reversed(hunks):
            rebuilt[was.start : was.stop] = new.lines[now.start : now.stop]
        assert rebuilt == new.lines
        for at in rng.choices(range(len(old.lines)), k=20) if old.lines else ():
            now = shifted(at, hunks)
            assert now is None or new.lines[now] == old.lines[at]


def test_edits_far_apart_leave_the_lines_between_them_alone():
    saved = program(1_000) * 4
    lines = saved.split("\n")
    for at in (23_000, 12_500, 40):
        lines.insert(at, "    typed = 1")
    hunks = dirty_hunks(saved, SourceText("a.py", "\n".join(lines)))
    assert [hunk.new for hunk in hunks] == [range(at, at + 1) for at in (40, 12_501, 23_002)]


def test_pins_followed_key_by_key_are_where_a_diff_of_the_whole_file_puts_them(rounds, monkeypatch):
    rng, saved = random.Random(2), SourceText("a.py", program(250))
    pins = [Placement(PinState.INTACT, "a.py", 6 * n + 1, 6 * n + 5) for n in range(250)]

    def whole(_, buffer):
        return [Hunk(range(len(saved.lines)), range(len(buffer.lines)))]

    for _ in range(rounds(8)):
        lines, typed = saved.text.split("\n"), None
        for serial in range(15):
            edit(rng, lines, serial)
            typed = TypedText("a.py", lines, typed)
            followed = following.follow(pins, saved, typed)
            with monkeypatch.context() as fresh:
                fresh.setattr(following, "dirty_hunks", whole)
                assert followed == following.follow(pins, saved, SourceText("a.py", typed.text))
        assert followed != pins
