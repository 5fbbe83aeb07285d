"""A write lands on the project, branch, task and code that the person saw, or nowhere."""

import pytest

from support.attempts import CACHING
from support.lsp import LENSES, PAGES, at, becomes, span
from support.repo import Repo

PAY = "src/pay.py"
ABOVE = "".join(f"LIMIT_{number} = {number}\n" for number in range(6))
BY_HAND = PAGES | {"autosaves": True}


@pytest.fixture
def editor(start, shop):
    editor = start(shop, options=BY_HAND)
    editor.open(PAY)
    return editor


def fill(draft, title, body=""):
    draft.write_text(draft.read_text().replace("title: \n", f"title: {title}\n") + body)
    return draft


def stored(editor, draft):
    return editor.command("internal.storeDraft", draft)["stored"]


def pins(repo):
    return [pin["place"] for record in repo.json("list")["records"] for pin in record["pins"]]


def test_a_why_page_stays_on_its_code_while_lines_are_typed_above(editor, shop):
    page = editor.page("why", PAY, range=span(3))
    quoted = shop.read(PAY).split("\n")[2].strip()

    editor.edit(PAY, ABOVE, at(1))
    again = editor.command("internal.page", **page["address"])
    for _ in range(2):
        editor.press(page, "Record as knowledge")

    assert quoted in again["markdown"]
    assert again["title"] == "Why pay.py:9"
    assert pins(shop) == [f"{PAY}:9"], "once, for a double click"

    editor.edit(PAY, "", at(9), at(10))
    editor.press(again, "Record as a decision")
    assert editor.messages()[-1] == f"The code that was at {PAY}:3 is no longer there."
    assert len(pins(shop)) == 1


def test_every_line_is_found_again_after_an_edit_above_it(editor, shop):
    lines = [n for n, line in enumerate(shop.read(PAY).split("\n"), 1) if line.strip()]
    past_the_end = editor.page("why", PAY, range=span(lines[-1] + 1))["address"]
    addresses = [editor.page("why", PAY, range=span(line))["address"] for line in lines]

    editor.edit(PAY, ABOVE, at(1))

    titles = [editor.command("internal.page", **address)["title"] for address in addresses]
    assert titles == [f"Why pay.py:{line + 6}" for line in lines]
    assert editor.command("internal.page", **past_the_end)["title"] == titles[-1]


def test_a_draft_follows_its_code_through_edits_and_a_restart(start, editor, shop):
    editor.command("add", PAY, kind="knowledge", range=span(3), tags=["keys"])
    draft = editor.draft()
    editor.save(PAY, ABOVE + shop.read(PAY))
    editor.quit()

    later = start(shop, options=BY_HAND)
    draft.write_text(draft.read_text().replace("when: []", "when: [a double charge]"))
    assert stored(later, fill(draft, "The key is the card's"))
    assert stored(later, fill(draft, "", "And a second save keeps the pin."))

    [record] = shop.json("list")["records"]
    assert (record["when"], record["tags"]) == (["a double charge"], ["keys"])
    assert "optional" not in shop.read(record["file"])
    assert pins(shop) == [f"{PAY}:9"]


def test_a_draft_whose_code_is_gone_is_kept_and_may_pin_the_file(editor, shop):
    editor.command("add", PAY, kind="knowledge", range=span(10))
    editor.save(PAY, shop.read(PAY).partition("    def refund")[0])

    assert not stored(editor, fill(editor.draft(), "Refunds are slow"))
    assert "is no longer there" in editor.offered()["message"]
    assert pins(shop) == []

    editor.press(editor.offered(), "Pin its file instead")
    assert pins(shop) == [PAY]


@pytest.mark.parametrize("whole", [False, True], ids=["unsaved selection", "all changes"])
def test_a_dead_end_keeps_its_attempt_through_a_revert_and_a_restart(start, editor, shop, whole):
    before = shop.read(PAY)
    if whole:
        editor.save(PAY, CACHING + before)
        editor.command("abandon")
    else:
        editor.edit(PAY, CACHING, at(1))
        editor.command("abandon", PAY, range=span(1, CACHING.count("\n")))
    editor.save(PAY, before)
    editor.quit()
    beside = b"".join(file.read_bytes() for file in editor.draft().parent.iterdir())
    assert max(CACHING.split("\n"), key=len).strip().encode() not in beside

    later = start(shop, options=BY_HAND)
    assert stored(later, fill(editor.draft(), "Cache tokens", "It leaks."))

    assert len(later.command("check", "src/auth.py", text=CACHING)["findings"]) == 1
    assert pins(shop) == [PAY], "and no pin on innocent lines"


def test_a_branch_switch_in_the_middle_of_a_checkpoint_overwrites_nothing(editor, shop):
    shop.run("checkpoint", "On main")
    shop.git("switch", "--create", "other")
    shop.run("checkpoint", "On other")
    editor.answers = ["Half done", lambda: shop.git("switch", "main") or "Add jitter"]

    editor.command("internal.checkpoint", show=True)

    assert "meant for other, but you are now on main" in editor.offered()["message"]
    editor.press(editor.offered(), "Continue writing")
    assert not stored(editor, editor.draft())
    task = shop.json("resume")["task"]
    assert (task["title"], task["progress"]) == ("On main", "")

    shop.git("switch", "other")
    assert stored(editor, editor.draft())
    task = shop.json("resume")["task"]
    assert (task["progress"], task["pending"]) == ("Half done", ["Add jitter"])


def test_a_page_or_a_draft_never_reaches_the_task_that_took_its_place(editor, shop):
    shop.run("checkpoint", "First", "--pending", "Test")
    page = editor.page("task")
    editor.press(page, "Edit")
    draft = fill(editor.draft(), "", "- [ ] Ship\n")
    shop.run("checkpoint", "--close")
    shop.run("checkpoint", "Second", "--pending", "Test")

    for label in ("Tick", "Close task", "Checkpoint"):
        editor.press(page, label)
    assert not stored(editor, draft)

    assert editor.messages() == [editor.messages()[0]] * 3
    assert 'The task "First" has been closed' in editor.messages()[0]
    editor.press(editor.offered(), "Start it as a new task on main")
    resumed = shop.json("resume")
    tasks = {task["title"]: task["pending"] for task in (resumed["task"], *resumed["other_tasks"])}
    assert tasks == {"First": ["Test", "Ship"], "Second": ["Test"]}


def test_a_plain_editor_is_told_of_the_switch_and_finds_the_way_on_in_the_draft(start, shop):
    editor = start(shop, capabilities=LENSES)
    editor.command("add", PAY, kind="risk")
    shop.git("switch", "--create", "other")

    draft = fill(editor.shown(), "Keys collide")
    becomes(lambda: list(editor.actions(draft, span(1))), ["Record it on other"])
    assert pins(shop) == []

    editor.act(draft, span(1), "Record it")
    assert pins(shop) == [PAY]


def test_a_double_click_on_reject_says_one_thing(editor, shop):
    page = editor.page("record", id=shop.json("add", "risk", "Mondays")["id"])

    for _ in range(2):
        editor.press(page, "Reject")

    assert (len(editor.all("waypost/offer")), editor.messages()) == (1, [])


def test_a_broken_card_says_so_and_leads_to_its_line(editor, shop):
    id = shop.add("decision", "Keep the key")
    card = f".waypost/cards/{id}.md"
    shop.replace(card, "status: verified", "status: verfied")
    line = shop.read(card).split("\n").index("status: verfied")
    broken = shop.read(card)

    page = editor.page("record", id=id)
    assert page["title"] == "This card is broken"
    assert "Keep the key" not in page["markdown"]
    [row] = editor.command("internal.inbox")["broken"]
    editor.press(page, "Go to line")
    editor.run(row["offers"]["open"])
    editor.command("internal.edit", id=id)
    editor.command("retire", id=id, reason="", show=True)

    shown = [(p["uri"], p["selection"]["start"]["line"]) for p in editor.all("window/showDocument")]
    assert shown == [(editor.uri(card), line)] * 3
    assert shop.read(card) == broken


def test_no_command_falls_back_to_another_root(start, shop, tmp_path):
    site = Repo(tmp_path / "site")
    site.git("init", "--quiet")
    menu = site.write("menu.py", "def menu():\n    return []\n")
    id = shop.add("decision", "Keep the key", "--at", f"{PAY}:3")
    editor = start(shop, site, options=PAGES)

    editor.command("internal.checkpoint", menu, words="Draw the menu", show=True)
    assert shop.json("resume")["task"] is None
    editor.press(editor.offered(), "Initialize")
    assert (site.root / ".waypost").is_dir()

    editor.command("movePin", menu, id=id, root=str(shop.root), here=True, show=True)
    assert "but the selection is not" in editor.messages()[-1]
