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
