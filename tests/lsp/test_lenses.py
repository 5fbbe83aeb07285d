import pytest

from support.lsp import NO_LENSES, at, becomes, span
from support.repo import wait_for

PAY = "src/pay.py"
RETRY = "Decision: Retry with the same key"


def test_a_lens_follows_unsaved_edits_and_opens_its_page(editor, shop, retry):
    assert editor.lenses(PAY) == [f"2 {RETRY}"]

    editor.edit(PAY, "import os\n\n\n", at(1))
    assert editor.lenses(PAY) == [f"5 {RETRY}"]
    editor.click(PAY, 5)

    assert editor.shown().read_text().startswith(f"# {RETRY}\n")
    assert editor.all("window/showDocument")[0]["selection"]


def test_records_on_one_line_share_a_lens_that_offers_a_choice(editor, shop):
    shop.add("knowledge", "Amounts are in cents", "--at", f"{PAY}:2-8")
    dead = shop.add("deadend", "A key for each attempt", "--at", f"{PAY}:2-4")
    becomes(lambda: editor.lenses(PAY), ["2 Dead end: A key for each attempt · +2 more"])

    editor.answers = ["each attempt"]
    editor.click(PAY, 2)
    assert editor.asked[0][1:] == [
        "Dead end: A key for each attempt",
        RETRY,
        "Knowledge: Amounts are in cents",
    ]
    assert editor.shown().stem == dead

    editor.answers = None
    editor.click(PAY, 2)
    assert "## Knowledge: Amounts are in cents" in editor.shown().read_text()

    editor.save(PAY, shop.read(PAY).replace("card.idempotency_key", "new_key()"))
    assert editor.lenses(PAY) == [f"2 Needs review · {RETRY} · +2 more"]


def test_the_editor_is_told_when_another_process_changes_the_store(editor, shop, retry):
    assert editor.lenses(PAY) == [f"2 {RETRY}"]

    shop.replace(f".waypost/cards/{retry}.md", "Retry with", "Always retry with")

    wait_for(lambda: editor.all("workspace/codeLens/refresh"))
    assert editor.lenses(PAY) == ["2 Decision: Always retry with the same key"]
    shop.run("retire", retry)
    becomes(lambda: editor.lenses(PAY), [])


def test_only_verified_records_show_and_a_private_one_opens_as_a_page(start, shop):
    shop.run("add", "decision", "Only proposed", "--at", f"{PAY}:2")
    shop.add("knowledge", "Mine alone", "--private", "--body", "A note.", "--at", f"{PAY}:10")
    editor = start(shop)
    editor.open(PAY)

    assert editor.lenses(PAY) == ["10 Knowledge: Mine alone"]
    editor.click(PAY, 10)
    page = editor.shown()
    assert "A note." in page.read_text()
    assert shop.root not in page.parents
    editor.quit()
    assert not page.exists()


def test_an_editor_without_lenses_gets_inlay_hints(start, shop, retry):
    editor = start(shop, capabilities=NO_LENSES)
    editor.open(PAY)

    [hint] = editor.about("inlayHint", PAY, range=span(1, 11))
    assert (hint["label"], hint["position"]) == (RETRY, at(2, 35))
    assert editor.about("inlayHint", PAY, range=span(9, 11)) == []
    shop.replace(PAY, "card.idempotency_key", "new_key()")
    wait_for(lambda: editor.all("workspace/inlayHint/refresh"))
    [hint] = editor.about("inlayHint", PAY, range=span(1, 11))
    assert hint["label"] == f"Needs review · {RETRY}"


def test_an_editor_with_lenses_gets_no_hints(editor):
    assert "inlayHintProvider" not in editor.capabilities


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 4), ("utf-16", 2), ("utf-32", 1)])
def test_positions_are_in_the_editors_encoding(start, repo, encoding, width):
    repo.write("notes.txt", "a😀b\r\n\fpage\u2028break\r\n😀 the pinned line\r\n".encode())
    repo.card("line", "kind: decision\ntitle: Here\nat: notes.txt:3")
    repo.run("verify", "line")
    editor = start(repo, capabilities={"general": {"positionEncodings": [encoding]}})
    editor.open("notes.txt")

    editor.edit("notes.txt", "\r\n", at(1, 1 + width))
    editor.edit("notes.txt", "", at(2, 0), at(2, 1))
    editor.edit("notes.txt", "  ", at(4))

    assert editor.capabilities["positionEncoding"] == encoding
    [lens] = editor.about("codeLens", "notes.txt")
    assert lens["range"] == {"start": at(4, 2), "end": at(4, 18 + width)}
