"""Clients that are within LSP's rules, though unlike the usual ones."""

import pytest

from support.lsp import LENSES, Editor, Refusal, at, span

PAY = "src/pay.py"
RETRY = "Decision: Retry with the same key"


@pytest.mark.parametrize("version", [2, None])
def test_a_null_field_counts_as_absent(editor, shop, version):
    change = {"range": None, "rangeLength": None, "text": f"import os\n\n{shop.read(PAY)}"}
    document = {"uri": editor.uri(PAY), "version": version}

    editor.notify("textDocument/didChange", textDocument=document, contentChanges=[change])

    assert editor.lenses(PAY) == [f"4 {RETRY}"]
    assert editor.about("hover", PAY, position=at(4), workDoneToken=None)
    assert editor.actions(PAY, span(4), only=None, triggerKind=None)


def test_values_from_a_later_version_of_the_protocol_are_passed_over(start, shop, retry):
    later = {
        "general": {"positionEncodings": ["utf-64", "utf-16"]},
        "textDocument": {
            "codeLens": {},
            "hover": {"contentFormat": ["asciidoc", "markdown"]},
            "completion": {"completionItemKind": {"valueSet": [1, 99]}},
            "publishDiagnostics": {"tagSupport": {"valueSet": [1, 99]}},
            "foldingRange": None,
        },
        "workspace": {
            "symbol": {"symbolKind": {"valueSet": [99]}},
            "workspaceEdit": {"resourceOperations": ["copy"], "failureHandling": "retry"},
        },
    }
    editor = start(shop, capabilities=LENSES | later)
    editor.open(PAY)
    foreign = {"range": span(2), "message": "Odd", "severity": 9, "tags": [7], "code": None}

    assert RETRY in editor.hover(PAY, 2)
    assert editor.actions(PAY, span(2), triggerKind=9, diagnostics=[foreign])
    assert editor.actions(PAY, span(2), only=["notebook.later"]) == {}
    assert editor.about("completion", PAY, position=at(2), context={"triggerKind": 9}) is None


def test_requests_out_of_turn_are_refused(shop):
    editor = Editor(shop.root, initialize=False)

    def refusal(method, **params):
        with pytest.raises(Refusal) as refused:
            editor.request(method, **params)
        return refused.value.number

    editor.open(PAY)
    assert refusal("workspace/symbol", query="") == -32002
    editor.request("initialize", processId=None, rootUri=None, capabilities={})
    assert refusal("initialize", processId=None, capabilities={}) == -32600
    editor.request("shutdown")
    assert refusal("workspace/symbol", query="") == -32600
    editor.notify("exit")

    assert editor.process.wait(30) == 0
    editor.quit()


def test_an_exit_without_a_shutdown_is_a_failure(editor):
    editor.notify("exit")

    assert editor.process.wait(30) == 1
