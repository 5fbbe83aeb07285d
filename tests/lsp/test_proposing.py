from support.attempts import CACHING, PASTED, TITLE, scan


def test_a_dead_end_that_is_proposed_with_its_code_guards_once_verified(editor, shop):
    tried = editor.command("propose", kind="deadend", title=TITLE, at=["src/pay.py"], code=CACHING)
    assert "It will recognise 8 lines" in tried["note"]
    shop.run("verify", tried["id"])
    assert scan(shop, "src/auth.py", PASTED)


def test_a_proposal_is_judged_from_its_file_and_gets_a_lens_only_then(editor, shop):
    editor.command("propose", kind="risk", title="Refunds repeat", at=["src/pay.py:10"])
    rows = editor.command("internal.inFile", "src/pay.py")["rows"]
    assert rows[-1]["caption"] == "Risk · proposed in this change"
    assert len(editor.lenses("src/pay.py")) == 1

    editor.press(editor.page("why", "src/pay.py"), "Verify")

    assert editor.lenses("src/pay.py")[1:] == ["10 Risk: Refunds repeat"]
