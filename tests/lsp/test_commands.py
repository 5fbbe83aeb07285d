import re
from pathlib import Path

import pytest

from support.lsp import Refusal, span

PAY = "src/pay.py"


def ids(answer):
    return [record["id"] for record in answer["records"]]


def test_compile_context_returns_the_manifest_or_opens_it(editor, shop, retry):
    shop.run("add", "decision", "Retry for ever", "--at", PAY)

    manifest = editor.command("compileContext", PAY, query="retry", range=span(3), maxChars=900.0)
    assert [item["id"] for item in manifest["selected"]] == [retry]
    assert manifest["budget"]["max_chars"] == 900
    assert editor.all("window/showDocument") == []

    editor.act(PAY, span(3), "Compile context")
    assert "A new key charged twice." in editor.shown().read_text()
    assert shop.root not in editor.shown().parents
    assert shop.git("status", "--porcelain") == ""


def test_reading_agrees_with_the_command_line(editor, shop, retry):
    other = shop.add("knowledge", "Gateways remember keys", "--at", f"{PAY}:10")
    shop.run("link", retry, "depends-on", other)
    shop.run("add", "risk", "Keys may collide")

    assert editor.command("list") == shop.json("list")
    assert editor.command("why", PAY, range=span(3)) == shop.json("why", f"{PAY}:3")
    assert ids(editor.command("search", query="keys")) == ids(shop.json("search", "keys"))
    assert ids(editor.command("list", kind="knowledge", status="verified")) == [other]
    assert editor.command("show", id=retry[-6:]).items() >= shop.json("show", retry).items()
    assert editor.command("graph", id=other)["edges"] == [
        {"source": retry, "relation": "depends-on", "target": other, "dangling": False}
    ]
    editor.command("retire", id=other, reason="Not any more")
    assert (
        editor.command("status", root=str(shop.root)).items()
        >= {
            "root": str(shop.root),
            "verified": 1,
            "candidates": 1,
            "needs_review": 1,
            "needs_review_high": 1,
            "problems": 0,
            "degraded": [],
        }.items()
    )


def test_a_checkpoint_is_resumed(editor, shop):
    saved = editor.command("checkpoint", title="Fix the retries", pending=["Add a <test>"])

    assert saved.items() >= editor.command("resume").items()
    assert saved["task"] == shop.json("resume")["task"]
    assert "## Pending\n\n- [ ] Add a `<test>`" in saved["markdown"]


def test_workspace_symbols_find_records_as_their_words_are_typed(editor, retry):
    def found(query):
        symbols = editor.request("workspace/symbol", query=query)
        return [(symbol["name"], symbol["location"]["uri"]) for symbol in symbols]

    record = ("Decision: Retry with the same key", editor.uri(f".waypost/cards/{retry}.md"))
    assert found("ret sam") == found("charged twice") == found("") == [record]
    assert found("zebra") == []


def test_bad_arguments_are_refused_clearly(editor, retry):
    for name, given, code, words in [
        ("verify", {}, "usage", "needs `id`"),
        ("verify", {"id": retry[:-3] + "zzzz"}, "unknown-id", f'Did you mean "{retry}"?'),
        ("reject", {"id": retry}, "illegal-transition", "its status is verified"),
        ("compileContext", {"maxChars": "many"}, "usage", "`maxChars` must be a whole number"),
        ("compileContext", {"at": ["../x"]}, "outside-root", "outside the project"),
        ("why", {"uri": editor.uri(PAY), "range": {"start": 1}}, "usage", "an LSP range"),
        ("why", {"uri": "untitled:Untitled-1"}, "not-a-file", "Save it"),
        ("add", {"kind": "decison", "title": "So"}, "bad-kind", 'Did you mean "decision"?'),
    ]:
        with pytest.raises(Refusal, match=re.escape(words)) as refusal:
            editor.command(name, **given)
        assert (refusal.value.number, refusal.value.code) == (-32803, code)

    with pytest.raises(Refusal, match="takes one object"):
        editor.run({"command": "waypost.search", "arguments": ["retry"]})
    with pytest.raises(Refusal):
        editor.request("textDocument/hover", position="nowhere")
    assert ids(editor.run({"command": "waypost.list", "arguments": [[]]})) == [retry]
    assert editor.messages() == []
    assert editor.command("verify", id="nothing", show=True) is None
    assert 'No record "nothing"' in editor.messages()[0]


def test_the_manual_lists_exactly_the_commands_there_are(editor):
    manual = (Path(__file__).parents[2] / "docs/lsp.md").read_text(encoding="utf-8")

    advertised = editor.capabilities["executeCommandProvider"]["commands"]
    assert set(re.findall(r"`(waypost\.\w+)`", manual)) == {
        name for name in advertised if not name.startswith("waypost.internal.")
    }
