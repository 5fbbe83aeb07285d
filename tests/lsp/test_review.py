import pytest

from support.lsp import PAGES, Refusal, at, becomes, span

PAY = "src/pay.py"
RETRY = "Decision: Retry with the same key"
NAME = '"Retry with the same key"'


def test_changed_code_needs_review_once_saved_until_it_is_still_true(editor, shop):
    changed = shop.read(PAY).replace("card.idempotency_key", "new_key()")
    editor.edit(PAY, changed)
    assert editor.lenses(PAY) == [f"2 {RETRY}"]

    editor.save(PAY, changed)
    assert editor.lenses(PAY) == [f"2 Needs review · {RETRY}"]
    assert "**Needs review:** the code at src/pay.py::Gateway.charge" in editor.hover(PAY, 3)

    editor.answers = ["what changed", "Still true"]
    editor.click(PAY, 2)
    assert "+        key = new_key()" in editor.shown().read_text()
    editor.click(PAY, 2)
    becomes(lambda: editor.lenses(PAY), [f"2 {RETRY}"])


def test_code_actions_do_whatever_the_lens_does(editor, shop, retry):
    editor.save(PAY, shop.read(PAY).replace("range(3)", "range(30)"))

    assert list(editor.actions(PAY, span(2), triggerKind=2)) == [
        f"Open the decision {NAME}",
        f"See what changed under {NAME}",
        f"Confirm that {NAME} is still true",
        f"Retire {NAME}",
    ]
    editor.act(PAY, span(2), "Retire")

    assert shop.json("show", retry)["status"] == "retired"
    assert editor.messages() == [f"Retired the decision {NAME}."]


def test_a_lost_pin_shows_at_the_top_until_it_is_moved(editor, shop, retry):
    lines = shop.read(PAY).splitlines(keepends=True)
    editor.save(PAY, "".join([lines[0], "    timeout = 3\n\n", *lines[9:]]))
    becomes(lambda: editor.lenses(PAY), [f"1 Needs review: its code is gone · {RETRY}"])

    editor.act(PAY, span(4), "Move the pin")

    becomes(lambda: editor.lenses(PAY), [f"4 {RETRY}"])
    assert [pin["place"] for pin in shop.json("show", retry)["pins"]] == [f"{PAY}::Gateway.refund"]


def test_a_lens_goes_with_its_code_to_another_file(editor, shop):
    lines = shop.read(PAY).splitlines(keepends=True)
    shop.write("src/cards.py", "".join(["class Cards:\n", "    timeout = 3\n\n", *lines[1:8]]))
    editor.open("src/cards.py")
    editor.save(PAY, "".join([lines[0], *lines[9:]]))

    becomes(lambda: editor.lenses("src/cards.py"), [f"4 {RETRY}"])
    becomes(lambda: editor.lenses(PAY), [])


def test_a_light_bulb_shows_only_where_there_is_something_to_do(editor):
    assert editor.actions(PAY, span(4), triggerKind=2) == {}
    assert editor.actions(PAY, span(4), only=["source.organizeImports"]) == {}
    word = {"start": at(4, 8), "end": at(4, 20)}
    assert "Record a decision about this code" in editor.actions(PAY, word, triggerKind=2)


def test_the_inbox_is_worked_through_with_questions(editor, shop):
    keep = shop.json("add", "knowledge", "Refunds take a day")["id"]
    drop = shop.json("add", "knowledge", "The moon is cheese")["id"]

    editor.answers = ["Refunds", "Verify", "Reject"]
    editor.act(PAY, span(10), "Review")
    editor.act(PAY, span(10), "Review")
    editor.act(PAY, span(10), "Review")

    assert [shop.json("show", id)["status"] for id in (keep, drop)] == ["verified", "rejected"]
    assert editor.messages()[-1] == "Waypost's inbox is empty."


def test_an_editor_that_cannot_ask_gets_the_inbox_as_a_page_with_actions(editor, shop):
    shop.run("add", "decision", "Bill monthly")
    id = shop.json("add", "knowledge", "Refunds take a day")["id"]
    editor.answers = None

    editor.act(PAY, span(10), "Review")
    page = editor.shown()
    line = page.read_text().split("\n").index("## Knowledge: Refunds take a day") + 1
    editor.act(page, span(line + 1), "Verify")

    assert shop.json("show", id)["status"] == "verified"
    assert shop.titles("list", "--status", "candidate") == ["Bill monthly"]


def test_reject_and_retire_are_undone_from_their_message(start, shop, retry):
    card = shop.read(f".waypost/cards/{retry}.md")
    candidate = shop.json("add", "knowledge", "Refunds take a day")["id"]
    editor = start(shop, capabilities={"window": {"showMessage": {}}})
    editor.answers = ["Undo", "Undo"]

    editor.command("retire", id=retry, reason="A slip", show=True)
    becomes(editor.messages, [f"Brought back the decision {NAME}. It is in force."])
    editor.command("reject", id=candidate, show=True)
    becomes(lambda: len(editor.messages()), 2)

    assert shop.read(f".waypost/cards/{retry}.md") == card
    assert shop.json("show", candidate)["status"] == "candidate"
    with pytest.raises(Refusal, match="nothing to undo"):
        editor.command("internal.undo", id=retry)


def test_undoing_the_rejection_of_a_mined_dead_end_lets_the_team_see_it_again(editor, shop):
    shop.card("tried", "kind: deadend\ntitle: Tried\nstatus: candidate\norigin: {type: revert}")
    shop.commit()
    editor.command("reject", id="tried")
    assert "tried" in shop.read(".waypost/dismissed")

    editor.command("internal.undo")

    assert shop.git("status", "--porcelain") == ""


def test_still_true_is_about_the_code_on_screen(start, shop, retry):
    editor = start(shop, options=PAGES)
    editor.open(PAY)
    original = shop.read(PAY)
    editor.save(PAY, original.replace("range(3)", "range(30)"))
    on_screen = "import os\n" + original.replace("range(3)", "range(300)")
    editor.edit(PAY, on_screen)

    editor.act(PAY, span(3), "See what changed")
    [change] = editor.all("waypost/changes")[-1]["changes"]
    assert (change["uri"], change["before"]) == (editor.uri(PAY), f"import os\n{original}")
    editor.act(PAY, span(3), "Confirm")
    assert "once you save" in editor.messages()[-1]

    editor.save(PAY, on_screen)
    becomes(lambda: editor.lenses(PAY), [f"3 {RETRY}"])


def test_a_lost_pin_is_moved_from_any_file_or_confirmed_as_its_whole_file(start, shop, retry):
    other = shop.add("risk", "Refunds can repeat", "--at", f"{PAY}::Gateway.refund")
    shop.write(PAY, "TIMEOUT = 3\n")
    shop.write("queue.py", "def submit(payment):\n    return payment\n")
    editor = start(shop)
    editor.open("queue.py")

    becomes(lambda: f"Move the pin of {NAME} here" in editor.actions("queue.py", span(1)), True)
    editor.act("queue.py", span(1), f"Move the pin of {NAME}")
    editor.command("verify", id=other, show=True)

    assert editor.lenses("queue.py") == [f"1 {RETRY}"]
    assert editor.messages()[-1].endswith("so the record now pins its file.")


def test_a_place_that_leads_nowhere_is_not_offered_for_confirming(editor, shop):
    shop.card("typo", f"kind: risk\ntitle: Typo\nat: {PAY}::Gateway.nothing")

    offered = [offer["label"] for offer in editor.page("record", id="typo")["offers"]]

    assert offered == ["Retire", "Edit"]


def test_minor_changes_are_quiet_and_are_confirmed_together(editor, shop):
    shop.add("risk", "Refunds can repeat", "--at", f"{PAY}::Gateway.refund")
    typed = shop.read(PAY).replace("amount):", "amount: int):").replace("_id):", "_id: str):")
    editor.save(PAY, typed)
    becomes(
        lambda: editor.lenses(PAY),
        [f"2 Minor change · {RETRY}", "10 Minor change · Risk: Refunds can repeat"],
    )

    editor.act(PAY, span(1), "Review")
    page = editor.shown()
    assert "Nothing to review." in page.read_text()
    editor.act(page, span(page.read_text().count("\n")), "Confirm every record")

    assert editor.messages() == ["Confirmed 2 records with minor changes."]
    assert editor.lenses(PAY) == [f"2 {RETRY}", "10 Risk: Refunds can repeat"]
