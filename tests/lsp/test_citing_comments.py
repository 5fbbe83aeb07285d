from support.lsp import at

PAY = "src/pay.py"


def test_a_citation_gets_a_lens_and_a_hover_as_it_is_typed(start, shop):
    shop.card("poll-the-bank", "kind: decision\ntitle: Poll\nstatus: superseded")
    shop.card("push", "kind: decision\ntitle: Push\nsupersedes: [poll-the-bank]", "It is quicker.")
    editor = start(shop)
    editor.open(PAY)
    assert editor.lenses(PAY) == []

    editor.edit(PAY, "    # poll-the-bank\n", at(10))
    assert editor.lenses(PAY) == ["10 Decision: Push · supersedes what the comment cites"]
    assert "which this supersedes" in editor.hover(PAY, 12)


def test_a_saved_citation_moves_with_its_code_and_goes_with_its_comment(start, shop):
    shop.card("push", "kind: decision\ntitle: Push")
    shop.replace(PAY, "    def refund", "    # .waypost/cards/push.md\n    def refund")
    editor = start(shop)
    editor.open(PAY)
    editor.edit(PAY, "import os\n\n", at(1))
    assert editor.lenses(PAY) == ["12 Decision: Push"]
    editor.edit(PAY, "", at(12), at(13))
    assert editor.lenses(PAY) == []
