"""Capturing, and the anchors that cards keep for ever."""

import random
import re
from base64 import b64encode
from pathlib import Path

import pytest

from waypost.errors import InputError
from waypost.text.source import SourceText
from waypost.values.pin import Pin, parse_place


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ("src/pya.py", 'Did you mean "src/pay.py"?'),
        ("src/pay.py::chrage", 'No symbol "chrage" in src/pay.py. Did you mean "charge"?'),
        ("src/pay.py:9-12", "src/pay.py has 11 lines"),
        ("two.py::run", 'Choose one: "two.py::A.run" or "two.py::B.run".'),
        ("A.java::run", 'Choose one: "A.java:2" or "A.java:3".'),
        ("notes.txt::run", "reads no symbols in files of this type"),
        ("logo.png:1", "is a binary file"),
        ("big.log:1", "is over 2 MB"),
        ("src:1", "is a folder"),
    ],
)
def test_a_bad_place_is_refused_with_advice(shop, pinned, place, message):
    shop.write("two.py", "class A:\n  def run(): ...\nclass B:\n  def run(): ...\n")
    shop.write("A.java", "class A {\nvoid run() {}\nvoid run(int n) {}\n}\n")
    shop.write("notes.txt", "run\n")
    shop.write("logo.png", b"\x89PNG\0\0\0")
    shop.write("big.log", b"line\n" * 500_000)
    with pytest.raises(InputError, match=re.escape(message)):
        pinned.pin(place)


def test_an_anchor_is_one_short_plain_line(repo):
    source = SourceText("random.py", Path(random.__file__).read_text(encoding="utf-8"))
    locator = repo.open().locator
    places = [f":{start}-{start + size}" for start in range(1, 400, 9) for size in (0, 6, 400)]
    for place in ("", "::Random", *places):
        anchor = locator.capture(parse_place(f"random.py{place}"), source).anchor
        assert re.fullmatch(r"[pf]1 [0-9a-f]{14} ([0-9a-f.-]+ )?[A-Za-z0-9+/]+", anchor)
        assert len(anchor) <= 580


@pytest.mark.parametrize(
    "anchor", ["p9 from the future", "p1", "p1 zz 1-2 AAAA", "p1 0123456789abcd 2-3 AA", "é" * 900]
)
def test_an_anchor_that_cannot_be_read_is_a_bare_place(shop, pinned, anchor):
    pinned.pins = [Pin(parse_place(f"src/pay.py{place}"), anchor) for place in (":2-3", "::refund")]
    assert pinned.now() == "src/pay.py:2-3 intact, src/pay.py:10-11 refund intact"


def test_a_place_edited_by_hand_wins_over_its_old_anchor(shop, pinned):
    pinned.pins = [
        pinned.pin(f"src/pay.py{old}")._replace(place=parse_place(f"src/pay.py{new}"))
        for old, new in ((":2-3", ":4-5"), ("::charge", "::refund"))
    ]
    assert pinned.now() == "src/pay.py:4-5 intact, src/pay.py:10-11 refund intact"


def test_damaged_anchors_never_crash(shop, pinned):
    rng = random.Random(1)
    sound = [pinned.pin(f"src/pay.py{place}") for place in (":3-5", "::charge", "")]
    for pin in sound * 60:
        anchor = list(pin.anchor)
        for _ in range(rng.randint(1, 12)):
            anchor[rng.randrange(3, min(len(anchor), 90))] = rng.choice(
                b64encode(rng.randbytes(3)).decode()
            )
        pinned.pins.append(pin._replace(anchor="".join(anchor)))
    shop.write("src/pay.py", "import os\n" + shop.read("src/pay.py").replace("charge(", "take("))
    for _ in range(2):
        for placed in pinned.locator().locate(pinned.pins):
            assert placed.start is None or 1 <= placed.start <= placed.end <= 12
        shop.git("mv", "--force", "-k", "src/pay.py", "moved.py")


def test_a_pin_on_a_blank_line_or_a_brace_holds_on_to_the_code_beside_it(pinned, repo):
    text = "int a() {\n  if (x) {\n    run();\n  }\n}\n\nint b() {\n}\n"
    pinned.pin("a.c:5", {"a.c": text})
    pinned.pin("a.c:6")
    repo.write("a.c", f"int x;\n{text}")
    assert pinned.now() == "a.c:6-6 intact, a.c:7-7 intact"
