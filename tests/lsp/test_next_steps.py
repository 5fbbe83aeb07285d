"""Whatever a message tells a person to run is a button, and an agent is connected from a page."""

import pytest

from support.lsp import PAGES
from waypost.errors import command_hint, notice
from waypost_server.lsp.offers import for_hints


@pytest.fixture
def editor(start, shop):
    return start(shop, options=PAGES)


def test_every_command_in_a_hint_has_a_button():
    commands = [
        ("init",),
        ("verify", "--merged"),
        ("verify", "x"),
        ("unpin", "x", "a.py"),
        ("new",),
    ]

    buttons = for_hints(notice("No.", *(command_hint("Run {}.", *c) for c in commands), "Wait."))

    labels = ["Initialize", "Run verify --merged", "Verify", "Run unpin", "Run new"]
    assert [button.label for button in buttons] == labels


def test_a_button_runs_its_command_line_and_no_other(editor, shop):
    private = shop.add("knowledge", "Keys last a day", "--private")
    id = shop.json("add", "decision", "Keep the key")["id"]
    shop.run("link", id, "depends-on", private)

    editor.command("internal.run", words=["reject", id], show=True)
    editor.command("verify", id=id, show=True)
    assert editor.offered()["type"] == 1
    editor.press(editor.offered(), "Run unlink")

    record = shop.json("show", id)
    assert (record["status"], record["links"]) == ("candidate", [])
    editor.command("internal.run", words=["doctor"], show=True)
    assert "Traceback" not in str(editor.heard)


def test_an_agent_is_set_up_only_as_the_diff_showed(editor, shop):
    settings = ".claude/settings.json"
    editor.press(editor.page("agent"), "Choose")
    page = editor.all("waypost/page")[-1]
    assert "waypost hook claude" in page["markdown"]
    shop.write(settings, '{"model": "mine"}\n')

    editor.press(page, "Apply")
    assert "have changed since" in editor.messages()[-1]
    assert "waypost" not in shop.read(settings)

    editor.press(editor.page("agent", host="claude"), "Apply")
    assert editor.messages()[-1] == "Claude Code is set up, and its hook answers."
    assert editor.command("internal.agents")[0]["standing"] == "set up"


def test_a_dead_end_with_no_reason_asks_for_one_before_it_is_verified(editor, shop):
    id = shop.json("add", "deadend", "Sum in floats")["id"]
    editor.answers = [None, "It loses cents."]

    editor.command("verify", id=id, show=True)
    assert shop.json("show", id)["status"] == "candidate"
    editor.command("verify", id=id, show=True)

    record = shop.json("show", id)
    assert (record["status"], record["body"]) == ("verified", "It loses cents.")
