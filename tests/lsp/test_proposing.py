from support.attempts import CACHING, PASTED, TITLE, scan


def test_a_dead_end_that_is_proposed_with_its_code_guards_once_verified(editor, shop):
    tried = editor.command("propose", kind="deadend", title=TITLE, at=["src/pay.py"], code=CACHING)
    assert "It will recognise 8 lines" in tried["note"]
    shop.run("verify", tried["id"])
    assert scan(shop, "src/auth.py", PASTED)
