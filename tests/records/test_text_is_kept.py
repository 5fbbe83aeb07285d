"""A command changes only what it was asked to, and a card is read as written or reported."""

import codecs
import random

import pytest

from waypost.errors import InputError
from waypost.operations import drafts, edit, govern, show
from waypost.operations.edit import NewValues
from waypost.operations.typing_help import problems_of
from waypost.records.card import reader, validate
from waypost.records.card.frontmatter import Malformed
from waypost.records.card.revision import revised
from waypost.values.pin import Pin, Place
from waypost.values.record import Link

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
CARD = f"""
---
# Ask the payments team first.
Title:   'Retry   with the same key'
kind: decision   # not a risk
created: 2026/3/2 10:00
owner: {{team: pay}}
at:
    # the only caller
    - ./src/pay.py::Gateway.charge  # see the loop
errors: [401 for {TOKEN}]
tags: payments, retries  # sorted
origin: {{type: agent, model: small}}
---

    indented \x1b[1m\u202e and {TOKEN}\t

"""
PATH = ".waypost/cards/c.md"


def card(head):
    return reader.parse("c", f"---\n{head}\n---\n")


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("first.\n", "first.\r\n").encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    ],
)
def test_an_edit_changes_its_own_line_and_no_other_byte(shop, saved):
    file = shop.write(PATH, saved(CARD))
    edit.edit(shop.open(), "c", NewValues(tags=["payments", "keys"]))
    assert file.read_bytes() == saved(CARD.replace("payments, retries", "[payments, keys]"))


def test_other_commands_only_add_their_own_lines(shop):
    shop.write(PATH, CARD.encode())
    other, project = shop.add("risk", "Outage"), shop.open()
    edit.pin(project, "c", Place("src/pay.py", "Gateway.refund"))
    edit.link(project, "c", "related", other)
    edit.edit(project, "c", NewValues(errors=["401 for [REDACTED]", "Timeout"]))
    govern.verify(project, ["c"])
    govern.retire(project, "c", "Replaced")
    text = shop.read(PATH)
    gone = [line for line in CARD.split("\n") if line not in text.split("\n")]
    assert gone == [f"errors: [401 for {TOKEN}]"]
    assert f'  - "401 for {TOKEN}"\n  - Timeout\n' in text
    assert "see the loop\n    - src/pay.py::Gateway.refund\n" in text
    stores = b"".join(f.read_bytes() for f in (shop.root / ".git").rglob("*.mdb"))
    assert stores
    assert TOKEN.encode() not in stores


def test_the_editor_gets_the_card_as_written_and_saves_it_as_typed(shop):
    shop.write(PATH, f"---\nkind: risk # why\ntitle: T\n---\n{TOKEN}\n".encode())
    project = shop.open()
    opened = edit.open_card(project, "c")
    typed = opened.text.replace("# why", "# because")
    edit.save_card(project, opened, typed)
    assert shop.read(PATH) == f"---\nkind: risk # because\ntitle: T\n---\n{TOKEN}\n"
    edit.save_card(project, edit.open_card(project, "c"), typed.replace(": T", f": {TOKEN}x"))
    assert shop.read(PATH) == typed.replace(": T", ': "[REDACTED]"')


LAYOUTS = [
    CARD,
    "---\n{kind: risk,\n title: T, tags: [a]}\n---",
    "---\n  kind: risk\n  title: >\n    Folded\n\n  tags:\n  - a\n  -\n  - b\n...\nBody",
    "---\nkind: risk\ntitle: F #1\ntags: [a,\n  # why\n  b]\nat:\nerrors:\n- |\n  x\n  # y\n---\n",
]


def test_any_change_to_any_layout_reads_back(rounds):
    rng = random.Random(1)
    words = ["a", "b", "no", "x: y", "#1", "payments"]
    changes = {
        "title": lambda: rng.choice(words),
        "body": lambda: rng.choice(["", "---\nText"]),
        "status_reason": lambda: rng.choice(["", *words]),
        "tags": lambda: tuple(rng.sample(words, rng.randint(0, 3))),
        "errors": lambda: tuple(rng.sample([*words, "x\n# y"], rng.randint(0, 3))),
        "pins": lambda: tuple(Pin(Place(p), "d1") for p in rng.sample("ab", rng.randint(0, 2))),
        "links": lambda: tuple(Link("related", id) for id in rng.sample("ab", rng.randint(0, 2))),
    }
    for text in LAYOUTS * rounds(25):
        for name in rng.choices(list(changes), k=4):
            record = reader.parse("c", text).record
            wanted = validate.storable(record._replace(**{name: changes[name]()}))
            text = revised(text, wanted)
            assert reader.parse("c", text).record._replace(unknown="") == wanted._replace(
                unknown=""
            )


def test_a_card_with_a_stray_byte_stays_in_force_and_is_never_rewritten(repo):
    data = "---\nkind: decision\ntitle: 使用缓存\n---\n减少负载".encode() + b"\xe9\n"
    file = repo.write(PATH, data)
    listed = repo.run("list")
    assert "使用缓存" in listed.stdout
    assert "c.md:5: Byte 0xE9 is not UTF-8" in listed.stdout + listed.stderr
    with pytest.raises(InputError, match=r"c\.md:5: Byte 0xE9"):
        edit.edit(repo.open(), "c", NewValues(tags=["x"]))
    assert file.read_bytes() == data


@pytest.mark.parametrize("start", [*"!&*#-?:|>%@`'\"[]{},", "!!", "! ", "# ", "- ", "> ", "<<"])
@pytest.mark.parametrize("rest", ["important fix", "=", "a b #12", "a # b"])
def test_a_title_is_read_as_written_or_reported(start, rest):
    try:
        read = card(f"kind: risk\ntitle: {start}{rest}")
    except Malformed as fault:
        assert fault.line == 3
    else:
        assert read.record.title == start + rest or [d.line for d in read.warnings] == [3]


def test_a_number_sign_in_prose_is_text():
    record = card("kind: risk\ntitle: !x y\nstatus-reason: See #4\nerrors:\n  - #7 failed").record
    assert (record.title, record.status_reason, record.errors) == ("!x y", "See #4", ("#7 failed",))


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("att: a.py", 'Did you mean "at"'),
        ("Alias: x", 'Did you mean "aliases"'),
        ("supercedes: [x]", 'Did you mean "supersedes"'),
        ("tags: #pay #retry", "read as a comment"),
        ('scope: "src\\new"', "backslash"),
        ("patterns: [load($A, $B)]", "ends that item"),
    ],
)
def test_a_doubtful_line_is_named(line, says):
    try:
        [(number, message)] = card(f"kind: risk\ntitle: T\n{line}").warnings
    except Malformed as fault:
        number, message = fault.line, fault.message
    assert (number, says in message) == (4, True), message


def test_somebodys_own_keys_kinds_and_comments_raise_no_doubt():
    own = "date: x\nauthor: x\nstate: x\nid: x\nlink: x\nat: a.py # why\ntitle: 'T' # fine"
    assert card(f"kind: recipe\n{own}").warnings == ()


def test_a_mistyped_required_key_is_blamed_on_its_line():
    with pytest.raises(Malformed, match='Did you mean "title"') as raised:
        card("kind: risk\ntitel: T")
    assert raised.value.line == 3


def test_doubts_reach_doctor_and_follow_an_editors_unsaved_text(repo):
    text = repo.card("c", "title: T\nkind: decison").read_text()
    repo.card("later", "schema: 7\nkind: risk\ntitle: Later")
    report = repo.run("doctor").stdout
    assert 'c.md:3: No kind "decison". Did you mean "decision"?' in report
    assert "later.md:2: It has schema 7" in report
    project = repo.open()
    assert [problem.line for problem in problems_of(project, PATH, text)] == [3]
    assert problems_of(project, PATH, text.replace("decison", "decision")) == ()


def test_history_has_the_text_that_each_edit_replaced(repo):
    repo.card("c", "kind: risk\ntitle: Limits", "Typed by hand.")
    repo.run("edit", "c", "--body", "Second.")
    repo.run("edit", "c", "--body", "Third.", "--title", "Quotas", "--tag", "new")
    steps = repo.json("show", "c", "--history")["history"]
    assert [step["replaced"] for step in steps] == [
        {"body": "Typed by hand."},
        {"title": "Limits", "body": "Second."},
    ]
    assert "Typed by hand." in repo.run("show", "c", "--history").stdout


def test_a_stale_view_never_undoes_a_rejection(repo):
    old, id = repo.add("risk", "Old"), repo.json("add", "risk", "Doubtful")["id"]
    project = repo.open()
    project.refresh()
    stale, standing = project.catalog.find(id), project.catalog.find(old)
    repo.run("reject", id)
    with pytest.raises(InputError, match="its status is rejected"):
        project.lifecycle.verify([stale])
    other = repo.add("risk", "Other")
    repo.run("retire", old)
    project.refresh()
    with pytest.raises(InputError, match="is retired and so can replace nothing"):
        project.lifecycle.supersede([project.catalog.find(other)], [standing])


def test_a_draft_that_shows_redacted_text_does_not_save_it_back(repo):
    head = f"kind: risk\n# old note\nowner: a\ndeploy: {TOKEN}\ntitle: T"
    repo.card("c", head, f"Use {TOKEN}\nOld.")
    project = repo.open()
    shown = drafts.draft_of("repo", show.get(project, "c").record)
    typed = shown.replace("Old.", "New.").replace("owner: a", "owner: b")
    drafts.apply_draft(project, "c", drafts.read_draft(typed), None)
    head = head.replace("owner: a\n", "")
    assert repo.read(PATH) == f"---\n{head}\nowner: b\n---\nUse {TOKEN}\nNew.\n"
