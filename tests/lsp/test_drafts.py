"""Nothing that a person types is thrown away."""

import pytest

from support.lsp import LENSES, PAGES, becomes, span
from support.repo import wait_for

PAY = "src/pay.py"
REASON = "A new key charged twice.\n\nSo keep it:\n\n```python\nkey = card.key\n```"


@pytest.fixture
def editor(start, shop):
    editor = start(shop, options=PAGES)
    editor.open(PAY)
    return editor


def write(draft, title, body=""):
    draft.write_text(draft.read_text().replace("title: \n", f"title: {title}\n") + body)


def unfinished(editor):
    return [draft["title"] for draft in editor.command("internal.inbox")["drafts"]]


def test_a_reason_keeps_its_paragraphs_and_a_title_needs_no_quotes(editor, shop):
    editor.act(PAY, span(2, 8), "Record a decision")
    title = '"Retry": with the same key #12'

    write(editor.draft(), title, REASON)

    becomes(editor.messages, [f'Recorded the decision "{title}".'])
    [record] = shop.json("list")["records"]
    assert (record["title"], record["body"]) == (title, REASON)
    assert [pin["place"] for pin in record["pins"]] == [f"{PAY}::Gateway.charge"]
    editor.close(editor.draft())
    becomes(editor.draft().exists, False)


@pytest.mark.parametrize(
    ("command", "title", "reason", "refusal"),
    [
        ("add", "Long " * 120, "Why not.", "the limit is 500"),
        ("abandon", "In floats", "", "reason"),
    ],
    ids=["long title", "no reason"],
)
def test_a_refused_one_liner_goes_on_in_a_draft(editor, command, title, reason, refusal):
    editor.answers = [title, reason]

    assert editor.command(command, PAY, kind="decision", range=span(3, 5), quick=True) is None

    assert refusal in editor.messages()[-1]
    assert title.strip() in editor.draft().read_text()
    assert reason in editor.draft().read_text()


def test_an_interrupted_question_leaves_a_draft_that_outlives_the_server(start, editor, shop):
    editor.answers = ["Keep the key", {"typed": "A new one char"}]
    editor.command("add", PAY, kind="decision", range=span(2), quick=True)
    assert "kept as a draft" in editor.all("waypost/offer")[-1]["message"]
    editor.quit()
    assert shop.titles("list") == []

    later = start(shop, options=PAGES)
    assert unfinished(later) == ["Keep the key"]
    later.press(later.page("inbox"), "Continue writing")
    later.draft().write_text(later.draft().read_text().replace("one char", "one charged twice."))

    becomes(lambda: shop.titles("why", f"{PAY}:3"), ["Keep the key"])
    assert shop.json("list")["records"][0]["body"] == "A new one charged twice."
    assert unfinished(later) == []
    assert shop.git("status", "--porcelain").count("\n") == 0, "only the card is new"


def test_another_editor_knows_that_a_draft_was_stored_and_into_what(start, editor, shop):
    editor.command("add", PAY, kind="risk")
    write(editor.draft(), "Keys collide")
    wait_for(editor.messages)
    editor.process.kill()

    other = start(shop, options=PAGES)
    assert unfinished(other) == []
    write(editor.draft(), "", "Once a year.")
    other.command("internal.storeDraft", editor.draft())

    assert other.messages() == ['Updated the risk "Keys collide".']


def test_any_other_question_starts_with_what_was_typed_before(editor, shop):
    id = shop.add("decision", "Keep the key")
    editor.answers = [{"typed": "The gateway chang"}, "The gateway changed."]

    for _ in range(2):
        editor.command("retire", id=id, show=True)

    assert [q.get("value") for q in editor.all("waypost/prompt")] == [None, "The gateway chang"]
    assert shop.json("show", id)["status_reason"] == "The gateway changed."


def test_a_candidate_is_edited_before_it_is_verified(editor, shop):
    id = shop.json("add", "knowledge", "Refunds are slow", "--at", f"{PAY}::Gateway.refund")["id"]
    editor.press(editor.page("record", id=id), "Edit")
    draft = editor.draft()
    assert "anchors" not in draft.read_text()

    draft.write_text(draft.read_text().replace("are slow", "take a day") + "Or two.")

    becomes(editor.messages, ['Updated the knowledge "Refunds take a day".'])
    record = shop.json("show", id)
    assert (record["status"], record["body"]) == ("candidate", "Or two.")
    assert record["pins"][0]["state"] == "intact"


def test_a_draft_does_not_silently_overwrite_a_later_change(editor, shop):
    id = shop.json("add", "knowledge", "Refunds are slow")["id"]
    editor.command("internal.edit", id=id)
    shop.run("edit", id, "--body", "Theirs.")

    write(editor.draft(), "", "Mine.")
    assert "has changed since" in wait_for(editor.messages)[0]
    assert shop.json("show", id)["body"] == "Theirs."

    write(editor.draft(), "", " Really.")
    becomes(lambda: shop.json("show", id)["body"], "Mine. Really.")


def test_an_editor_that_saves_by_itself_records_only_when_told(start, shop):
    editor = start(shop, options=PAGES | {"autosaves": True})
    editor.command("add", PAY, kind="risk")
    write(editor.draft(), "Half a ti")
    editor.quit()
    assert shop.titles("list") == []

    later = start(shop, options=PAGES | {"autosaves": True})
    assert later.command("internal.storeDraft", editor.draft()) == {"stored": True}
    assert shop.titles("list") == ["Half a ti"]


def test_a_page_in_a_plain_editor_is_read_only_and_leads_to_the_draft(start, shop):
    id = shop.json("add", "knowledge", "Refunds are slow")["id"]
    editor = start(shop, capabilities=LENSES)
    editor.command("open", ids=[id])
    page = editor.shown()

    assert page.stat().st_mode & 0o222 == 0
    editor.act(page, span(1), "Edit")
    assert "title: Refunds are slow\n" in editor.shown().read_text()


def test_no_message_names_a_flag(editor):
    editor.command("abandon", PAY, title="Try --force", reason="No.", show=True)

    [said] = editor.messages()
    assert said.startswith('Recorded the dead end "Try --force". No code has changed')
    assert said.count("--") == 1
