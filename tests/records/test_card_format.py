import random

import pytest

from waypost.errors import InputError
from waypost.records.card import frontmatter, reader, validate
from waypost.records.card.frontmatter import Malformed
from waypost.records.card.writer import render
from waypost.values.pin import Pin, Place, parse_place
from waypost.values.record import Link, Origin, Record

CARD = """---
kind: decision
title: Crème brûlée needs a torch
tags: [kitchen, no]
at:
  - src/oven.py:3-9
---
Grills burn it.
"""

AWKWARD = [
    *("no", "1.10", "0123", "12:30", "~", "null", "fix #12", "a: b", "- x", "[a]", "{a}", "*x"),
    *("&x", "!x", "'", '"', "\\", "---", "a,b", "%x", "@x", "`x`", "? x", "x:", "缓存", "😀", "|"),
    *("\u2028", "\x85", "\ufeff", "\t", "\n", "<<<<<<< HEAD", " ", "é", "\ufffe", "#", ">", "\xa0"),
]


def read(text):
    return reader.parse("id", text).record


def fault(text):
    with pytest.raises(Malformed) as raised:
        read(text)
    return raised.value


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_card_reads_the_same_however_it_was_saved(encoding, newline):
    assert reader.read("id", CARD.replace("\n", newline).encode(encoding)).record == read(CARD)


def test_kind_and_title_are_enough():
    assert read("---\nkind: risk\ntitle: Clock skew\n---") == Record("id", "risk", "Clock skew")


def test_letter_case_and_loose_lists_are_accepted():
    record = read(
        "\n---\nKind:\xa0Dead End\nTITLE: Fix #12 twice\nStatus: Retired\ntags: a, b\n---\n"
    )
    assert record[1:5] == ("deadend", "Fix #12 twice", "", "retired")
    assert record.tags == ("a", "b")


def test_unknown_keys_kinds_relations_and_comments_survive_a_rewrite():
    kept = "inspired-by: [older-idea]\nreview:\n  by: {team: pay}  # yearly\n# ask before changing"
    text = render(read(f"---\nkind: recipe\n{kept}\ntitle: T\n---\n"))
    assert kept in text
    assert "kind: recipe" in text
    assert render(read(text)) == text


@pytest.mark.parametrize(
    ("head", "line", "says"),
    [
        ("kind: risk", 1, "needs a `title`"),
        ("kind: risk\ntitle: a: b", 3, "not valid YAML"),
        ('kind: risk\ntitle: "open\ntags: [a]', 3, "not valid YAML"),
        ("kind: risk\ntitle: a\ntitle: b", 4, "given twice"),
        ("kind: risk\ntitle: a\nstatus: verifed", 4, 'Did you mean "verified"'),
        ("kind: risk\ntitle: a\ncreated: 01/02/2024", 4, "2026-03-02"),
        ("kind: risk\ntitle: a\nat:\n  - a.py\n  - ../../etc/passwd", 6, "outside the project"),
        ("kind: risk\ntitle: a\nat: [/etc/passwd]", 4, "outside the project"),
        ("kind: risk\ntitle: a\nrelated: [../x]", 4, "not a usable id"),
        ("kind: risk\ntitle: a\nx: &a [1]\ny: *a", 4, "aliases are not allowed"),
        ("kind: risk\ntitle: a\nx: " + "[" * 50_000, 4, "nest"),
        ("kind: risk\n<<<<<<< HEAD\ntitle: a\n=======\ntitle: b\n>>>>>>> x", 3, "merge conflict"),
        ("kind: risk\ntitle: a\nscope: ['*a*a*a*a*a*a*b']", 4, "wildcards"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_fault_is_named_with_its_line(head, line, says):
    found = fault(f"---\n{head}\n---\n")
    assert (found.line, says in found.message) == (line, True), found.message


def test_editing_a_place_by_hand_drops_its_old_hashes():
    text = render(Record("id", "risk", "T", pins=(Pin(Place("a.py", None, 1, 2), "p1 abc"),)))
    assert read(text).pins[0].anchor == "p1 abc"
    assert read(text.replace("a.py:1-2", "b.py:1-2")).pins[0].anchor == ""


def test_any_text_survives_being_written_and_read(rounds):
    rng = random.Random(1)

    def text():
        return "".join(rng.choices(AWKWARD, k=rng.randint(1, 4)))

    for _ in range(rounds(500)):
        draft = Record(
            "id",
            "decision",
            rng.choice(["x", ""]) + text() + rng.choice(["x", ""]),
            body=text() + "\n" + text(),
            tags=(text(), text()),
            patterns=(text(),),
            errors=(text(),),
            links=(Link("related", "1.10"),),
            origin=Origin("import", path=f"x{text()}"),
            status_reason=text(),
        )
        try:
            record = validate.storable(draft)
        except InputError:
            continue  # a title of white space alone
        assert reader.read("id", render(record).encode()).record == record


def test_a_mangled_card_is_read_or_refused_and_never_crashes(rounds):
    rng, outcomes = random.Random(2), set()
    pieces = [*AWKWARD, "\0", "origin: ", "schema: 9", "at: ", "\n  ", "...\n", "scope: [", "]"]
    for _ in range(rounds(3000)):
        data = bytearray(CARD.encode())
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            new = rng.choice(pieces).encode() if rng.random() < 0.9 else rng.randbytes(2)
            data[at : at + rng.randint(0, 6)] = new
        try:
            record = reader.read("id", bytes(data)).record
        except Malformed as found:
            assert found.line >= 1
            outcomes.add("refused")
        else:
            assert read(render(validate.storable(record))).title == record.title
            outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_a_place_is_refused_or_reads_back_from_its_own_text(rounds):
    rng = random.Random(3)
    pieces = [
        "a",
        ".py",
        ":",
        "::",
        "-",
        "1",
        "20",
        "0",
        "/",
        "\\",
        "..",
        " ",
        "é",
        "\0",
        "٣",
        "C:",
    ]
    places = []
    for _ in range(rounds(3000)):
        try:
            places.append(parse_place("".join(rng.choices(pieces, k=rng.randint(0, 7)))))
        except InputError as error:
            assert error.code == "bad-place"
    assert places
    assert [place for place in places if parse_place(str(place)) != place] == []


def test_simple_fields_are_read_just_as_yaml_reads_them(rounds):
    chance = random.Random(5)
    signs = [*" :#-,[]{}'\"\\&*!|>%@`?.~=\t\r\n\0\x7f\x85\xa0\u2028\ufeff\ud800é😀", ": ", "\n  - "]

    def word():
        return chance.choice(["a", "no", "1", "é", "src/a.py", "x_y-z"])

    def text():
        return chance.choice(
            [word(), f"{word()} {word()}", "a.py::B.c", ".ci/run:1-2", "f(a, [b])"]
        )

    def field(key):
        shapes = [f" {text()}", f"\n  - {text()}" * 2, f" [{word()}, {word()}]", " {type: agent}"]
        return f"{key}:{chance.choice(shapes)}\n"

    simple = 0
    for _ in range(rounds(20_000)):
        keys = chance.choices(["title", "at", "tags", "on-merge", "origin", "when", "x"], k=3)
        head = "\n" * chance.randrange(3) + "".join(map(field, keys))
        for _ in range(chance.randrange(3)):
            at = chance.randrange(len(head))
            head = head[:at] + chance.choice(signs) + head[at + chance.randrange(2) :]
        if found := frontmatter.simple_fields(head):
            simple += 1
            assert found == frontmatter.parsed_fields(head, reader.PROSE), head
    assert simple > rounds(20_000) / 5


def test_a_usual_card_is_written_in_simple_fields():
    pins = (Pin(Place("src/pay.py", "Gateway.charge"), "p1 0e96f15b74a4ca 1-9.abc AgA/+"),)
    record = Record("a", "risk", "It's slow", tags=("a", "b"), pins=pins, origin=Origin("agent"))
    assert frontmatter.simple_fields(frontmatter.split(render(record))[0])
