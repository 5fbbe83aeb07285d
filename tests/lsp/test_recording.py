import pytest

from support.lsp import RICH, Refusal, at, becomes, span
from support.repo import wait_for

PAY = "src/pay.py"
ATTEMPT = """\
def refund_all(gateway, charges):
    with ThreadPoolExecutor(max_workers=64) as pool:
        replies = pool.map(lambda charge: gateway.refund(charge.id), charges, timeout=5)
    return [reply.json()["refund_id"] for reply in replies if reply.status_code == 200]
"""


def places(record):
    return [pin["place"] for pin in record["pins"]]


def test_a_selection_is_pinned_as_its_symbol_or_its_lines(editor, shop):
    def pinned(**where):
        return places(editor.command("add", PAY, kind="knowledge", title="So", **where))

    assert pinned(range=span(9, 11)) == [f"{PAY}::Gateway.refund"]
    assert pinned(range=span(2)) == [f"{PAY}::Gateway.charge"]
    assert pinned(range=span(4, 7)) == [f"{PAY}:4-7"]
    assert pinned(range=span(3)) == [f"{PAY}:3"]
    assert pinned() == [PAY]
    assert places(editor.command("add", kind="risk", title="So", at=[f"{PAY}:8"])) == [f"{PAY}:8"]


def test_code_that_is_not_saved_yet_takes_a_pin(editor, shop):
    editor.edit(PAY, f"\n\n{ATTEMPT}", at(12))

    editor.command("add", PAY, kind="decision", title="Refund in parallel", range=span(14))

    assert editor.lenses(PAY)[1:] == ["14 Decision: Refund in parallel"]
    editor.save(PAY, f"{shop.read(PAY)}\n\n{ATTEMPT}")
    assert editor.lenses(PAY)[1:] == ["14 Decision: Refund in parallel"]


def test_an_editor_that_prompts_is_asked_for_the_words(start, shop):
    editor = start(shop, options=RICH)
    editor.open(PAY)

    editor.answers = ["Never refund twice", None]
    assert editor.act(PAY, span(10, 11), "Record a decision") is None
    editor.answers = ["Refund by charge id", "Cards expire."]
    record = editor.act(PAY, span(10, 11), "Record a decision")

    assert editor.asked[:2] == [["Decision: What was decided?"], ["Why?"]]
    assert (record["status"], record["body"]) == ("verified", "Cards expire.")
    assert shop.titles("list") == ["Refund by charge id"]
    assert editor.lenses(PAY) == ["10 Decision: Refund by charge id"]


def test_an_editor_that_cannot_prompt_gets_a_card_to_fill_in(editor, shop):
    editor.act(PAY, span(10), "Record knowledge")
    draft = editor.shown()
    blank = draft.read_text()
    assert f"  - {PAY}::Gateway.refund\n" in blank

    draft.write_text(blank + "No title yet.")
    assert "needs a `title`" in wait_for(editor.messages)[0]
    draft.write_text(blank.replace("title: ", "title: Refunds are slow") + "A day.")
    becomes(lambda: editor.lenses(PAY)[1:], ["10 Knowledge: Refunds are slow"])

    draft.write_text(blank.replace("title: ", "title: Refunds take a day") + "Or two.")
    editor.quit()
    [record] = shop.json("list", "--kind", "knowledge")["records"]
    assert (record["title"], record["body"]) == ("Refunds take a day", "Or two.")
    assert "Saving records it" not in shop.read(record["file"])


def test_a_selection_that_was_never_saved_becomes_a_dead_end(editor, shop):
    editor.edit(PAY, f"\n\n{ATTEMPT}", at(12))

    words = {"title": "Refund in parallel", "reason": "It trips the rate limit."}
    record = editor.command("abandon", PAY, range=span(14, 17), **words)

    assert (record["kind"], record["status"]) == ("deadend", "verified")
    assert record["note"]
    [finding] = editor.command("check", "src/batch.py", text=ATTEMPT)["findings"]
    assert (finding["rule"], finding["id"]) == ("deadend", record["id"])
    assert editor.command("check", "src/batch.py", text="x = 1\n")["findings"] == []


def test_an_agent_only_proposes_and_never_twice(editor, shop):
    words = {"kind": "knowledge", "title": "Refunds take a day", "at": [f"{PAY}:10"]}
    words["when"] = ["a late refund"]

    first, again = editor.command("propose", **words), editor.command("propose", **words)

    assert (first["status"], first["origin"], first["twin"]) == (
        "candidate",
        {"type": "agent"},
        None,
    )
    assert again["id"] == again["twin"] == first["id"]
    [waiting] = editor.command("review")["records"]
    assert waiting["reasons"] == ["proposed in this change by an agent"]
    assert (waiting["on_merge"], waiting["when"]) == ("verified", ["a late refund"])
    assert first["file"] in first["reply"]
    assert editor.command("propose", kind="risk", title="Mine", private=True)["file"] is None


def test_an_ignored_file_takes_no_pin_and_nobody_is_asked(start, shop):
    shop.write(".env", "KEY=1\n")
    editor = start(shop, options=RICH)
    editor.open(".env")

    with pytest.raises(Refusal) as refusal:
        editor.command("add", ".env", kind="decision", range=span(1))

    assert refusal.value.code == "ignored-path"
    assert editor.asked == []


def test_a_files_unsaved_changes_become_a_dead_end_through_a_card(editor, shop):
    editor.edit(PAY, f"\n\n{ATTEMPT}", at(12))
    editor.act(PAY, span(10), "Record this file's changes")
    editor.edit(PAY, shop.read(PAY))

    draft = editor.shown()
    draft.write_text(draft.read_text().replace("title: ", "title: In parallel") + "Rate limits.")

    assert wait_for(editor.messages)[0].startswith('Recorded the dead end "In parallel". It will')
    assert len(editor.command("check", "src/batch.py", text=ATTEMPT)["findings"]) == 1
