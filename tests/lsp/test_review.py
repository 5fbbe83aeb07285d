from support.lsp import at, becomes, span

PAY = "src/pay.py"
RETRY = "Decision: Retry with the same key"
NAME = '"Retry with the same key"'


def test_changed_code_needs_review_once_saved_until_it_is_still_true(editor, shop):
    changed = shop.read(PAY).replace("range(3)", "range(30)")
    editor.edit(PAY, changed)
    assert editor.lenses(PAY) == [f"2 {RETRY}"]

    editor.save(PAY, changed)
    assert editor.lenses(PAY) == [f"2 {RETRY} · needs review"]
    assert "**Needs review:** the code at src/pay.py::Gateway.charge" in editor.hover(PAY, 3)

    editor.answers = ["what changed", "Still true"]
    editor.click(PAY, 2)
    assert "+        for attempt in range(30):" in editor.shown().read_text()
    editor.click(PAY, 2)
    becomes(lambda: editor.lenses(PAY), [f"2 {RETRY}"])


def test_code_actions_do_whatever_the_lens_does(editor, shop, retry):
    editor.save(PAY, shop.read(PAY).replace("range(3)", "range(30)"))

    assert list(editor.actions(PAY, span(2), triggerKind=2)) == [
        f"Open the decision {NAME}",
        f"See why {NAME} needs review",
        f"Confirm that {NAME} is still true",
        f"Retire {NAME}",
    ]
    editor.act(PAY, span(2), "Retire")

    assert shop.json("show", retry)["status"] == "retired"
    assert editor.messages() == [f"Retired the decision {NAME}."]


def test_a_lost_pin_shows_at_the_top_until_it_is_moved(editor, shop, retry):
    lines = shop.read(PAY).splitlines(keepends=True)
    editor.save(PAY, "".join([lines[0], "    timeout = 3\n\n", *lines[9:]]))
    becomes(lambda: editor.lenses(PAY), [f"1 {RETRY} · needs review: its code is gone"])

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
