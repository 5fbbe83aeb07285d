"""Pins in a buffer that has not been saved."""

import pytest

from waypost.text.source import SourceText
from waypost.values.pin import Place


@pytest.fixture
def typed(shop, pinned):
    pinned.pin("src/pay.py::Gateway.charge")
    pinned.pin("src/pay.py:5")

    def after(edit):
        buffer = SourceText("src/pay.py", edit(shop.read("src/pay.py")))
        return [(p.start, p.end, p.state) for p in pinned.locator().follow(pinned.pins, buffer)]

    return after


def test_lines_typed_above_and_inside(typed):
    def edit(text):
        return "import os\n" + text.replace("if reply.ok", "log(\n            if reply.ok")

    assert typed(edit) == [(3, 10, "intact"), (6, 6, "intact")]


def test_a_line_being_retyped_keeps_its_pin_and_its_state(typed):
    line = 'reply = self.post("/charges", card=card, amount=amount, key=key)'
    assert typed(lambda text: text.replace(line, "r")) == [(2, 8, "intact"), (5, 5, "intact")]


def test_the_state_is_that_of_the_saved_file(typed, shop):
    shop.replace("src/pay.py", "range(3)", "range(4)")
    assert typed(lambda text: text.replace("range(4)", "range(3)"))[0] == (2, 8, "changed")


def test_a_rewrapped_call(typed):
    wrapped = typed(lambda text: text.replace(", amount=amount, ", ",\n amount=amount,\n "))
    assert wrapped == [(2, 10, "intact"), (5, 7, "intact")]


@pytest.mark.parametrize(
    ("kept", "expected"),
    [
        ([0, 9, 10], [(None, None, "lost")] * 2),
        ([0, 9, 10, *range(1, 9)], [(4, 10, "intact"), (7, 7, "intact")]),
        ([], [(None, None, "lost")] * 2),
    ],
)
def test_cut_and_paste(typed, kept, expected):
    assert typed(lambda text: "".join(text.splitlines(True)[at] for at in kept)) == expected


def test_a_very_long_file(pinned, repo):
    lines = [f"row {number}\n" for number in range(30_000)]
    pinned.pin("rows.txt:20001-20002", {"rows.txt": "".join(lines)})
    buffer = SourceText("rows.txt", "".join([lines[-1], "new\n", *lines[:-1]]))
    [placed] = pinned.locator().follow(pinned.pins, buffer)
    assert (placed.start, placed.end) == (20_003, 20_004)


def test_code_pinned_before_it_is_saved(shop):
    locator = shop.open().locator
    text = shop.read("src/pay.py") + "\ndef audit(ledger):\n    return ledger.balance == 0\n"
    pins = [locator.capture(Place("src/pay.py", "audit"), SourceText("src/pay.py", text))]
    assert locator.locate(pins)[0].state == "lost"
    for above in range(3):
        [placed] = locator.follow(pins, SourceText("src/pay.py", "\n" * above + text))
        assert (placed.state, placed.start) == ("intact", 13 + above)
    assert locator.follow(pins, SourceText("src/pay.py", "x = 1\n"))[0].state == "lost"
