from textwrap import dedent

from support.lsp import at, becomes, span
from support.repo import wait_for

PAY = "src/pay.py"
ATTEMPT = dedent("""
    def token_for(tenant):
        cached = getattr(_thread_state, "token", None)
        if cached is None or cached.expires_at < time.monotonic() + 30:
            cached = _thread_state.token = identity.issue(tenant, scopes=["charge"])
        return cached.value
""")
WARNING = "warning Dead end: Cache tokens per thread. Leaks across tenants."


def abandoned(shop):
    shop.write("src/auth.py", ATTEMPT)
    reason = ("--reason", "Leaks across tenants.", "--verified")
    id = shop.json("abandon", "Cache tokens per thread", *reason)["id"]
    (shop.root / "src/auth.py").unlink()
    shop.commit("Remember the attempt")
    return id


def test_pinned_dead_ends_and_knowledge_stand_alone_at_set_severities(editor, shop):
    dead = shop.add("deadend", "Batch refunds", "--body", "They time out.", "--at", f"{PAY}:10-11")
    shop.add("knowledge", "Keys last a day", "--at", f"{PAY}:3")
    dead_end, knowledge = "Dead end: Batch refunds. They time out.", "Knowledge: Keys last a day."

    becomes(lambda: editor.diagnostics(PAY), [f"10 information {dead_end}", f"3 hint {knowledge}"])
    first = editor.published(PAY)[0]
    assert (first["source"], first["code"]) == ("waypost", dead)
    assert first["range"] == {"start": at(10, 4), "end": at(10, 32)}
    assert first["codeDescription"]["href"] == editor.uri(f".waypost/cards/{dead}.md")

    shop.run("config", "editor.deadend", "error")
    shop.run("config", "editor.knowledge", "off")
    becomes(lambda: editor.diagnostics(PAY), [f"10 error {dead_end}"])
    editor.close(PAY)
    becomes(lambda: editor.diagnostics(PAY), [])


def test_typing_a_dead_end_again_warns_until_it_is_allowed(start, shop):
    id = abandoned(shop)
    editor = start(shop)
    editor.open(PAY)

    editor.edit(PAY, ATTEMPT.replace("cached", "token"), at(12))
    [warning] = wait_for(lambda: editor.diagnostics(PAY))
    line, _, message = warning.partition(" ")
    assert 13 <= int(line) <= 14
    assert message == WARNING
    assert "Leaks across tenants." in editor.hover(PAY, 15)

    fixes = editor.actions(PAY, span(15), only=["quickfix"])
    name = '"Cache tokens per thread"'
    assert list(fixes) == [f"Open the dead end {name}", f"Allow {name} here", f"Retire {name}"]
    [edit] = fixes[f"Allow {name} here"]["edit"]["changes"][editor.uri(PAY)]
    assert edit["newText"].strip().startswith(f"# waypost: allow {id} ")
    editor.edit(PAY, edit["newText"], edit["range"]["start"])
    becomes(lambda: editor.diagnostics(PAY), [])


def test_a_new_file_warns_until_the_dead_end_is_retired(start, shop):
    abandoned(shop)
    editor = start(shop)
    editor.open("src/not_saved_yet.py", ATTEMPT)
    wait_for(lambda: editor.diagnostics("src/not_saved_yet.py"))

    editor.act("src/not_saved_yet.py", span(4), "Retire")

    becomes(lambda: editor.diagnostics("src/not_saved_yet.py"), [])


def test_code_that_is_committed_warns_no_more(start, shop):
    abandoned(shop)
    shop.write("src/tokens.py", ATTEMPT)
    editor = start(shop)
    editor.open("src/tokens.py")
    wait_for(lambda: editor.diagnostics("src/tokens.py"))

    shop.commit("Take it after all")

    becomes(lambda: editor.diagnostics("src/tokens.py"), [])


def test_a_broken_card_is_one_error_and_blocks_nothing(editor, shop):
    card = ".waypost/cards/broken.md"
    shop.card("broken", "kind: decision\ntitle: Fine\nstatus: sure")

    [error] = wait_for(lambda: editor.diagnostics(card))
    assert error.startswith("4 error ")
    assert 'No status "sure"' in error
    assert editor.lenses(PAY) == ["2 Decision: Retry with the same key"]
    (shop.root / card).unlink()
    becomes(lambda: editor.diagnostics(card), [])
