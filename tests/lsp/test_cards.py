import pytest

from support.lsp import at, becomes, path_of, span

PAY = "src/pay.py"
CARD = ".waypost/cards/new.md"


@pytest.fixture
def cursor(editor):
    """Types frontmatter into a new card, and gives the position of its `|`."""
    editor.open(CARD, "")

    def typed(fields):
        before = f"---\n{fields}".partition("|")[0].split("\n")
        editor.edit(CARD, f"---\n{fields.replace('|', '')}\n---\nkind: in the body\n")
        return at(len(before), len(before[-1]))

    return typed


def test_completion_knows_each_field(editor, cursor, retry):
    def offers(fields):
        items = editor.about("completion", CARD, position=cursor(fields))["items"]
        return [item["textEdit"]["newText"] for item in items]

    assert {"title: ", "depends-on: "} <= set(offers("dep|"))
    assert {"decision", "deadend"} <= set(offers("kind: de|"))
    assert offers("depends-on: [other, same-k|]") == offers("related:\n  - |") == [retry]
    assert offers("at: |") == ["src/"]
    assert offers("at:\n  - README\n  - src/p|") == [PAY]
    assert f"{PAY}::Gateway.refund" in offers(f"at: [{PAY}::|]")
    assert offers("at: ../|") == offers("title: A|") == []

    [item] = editor.about("completion", CARD, position=cursor("related: [a, ret|]"))["items"]
    assert item["textEdit"]["range"] == {"start": at(2, 13), "end": at(2, 16)}
    assert editor.about("completion", CARD, position=at(4, 6)) is None
    assert editor.about("completion", PAY, position=at(2)) is None


def test_definition_leads_to_pinned_code_and_linked_cards(editor, cursor, shop, retry):
    def target(card, position):
        found = editor.about("definition", card, position=position)
        return found and (path_of(found["uri"]), found["range"]["start"]["line"] + 1)

    own = f".waypost/cards/{retry}.md"
    assert target(CARD, cursor(f"depends-on: [x, |{retry}]")) == (shop.root / own, 1)
    assert target(CARD, cursor(f"at: {PAY}::Gate|way.refund")) == (shop.root / PAY, 10)
    assert target(CARD, cursor("at: ../|secret")) is None

    shop.write(PAY, "import os\n\n" + shop.read(PAY).replace("def charge", "def capture"))
    editor.open(own)
    line = shop.read(own).split("\n").index("at:") + 2
    assert target(own, at(line, 8)) == (shop.root / PAY, 4)


def test_a_card_is_validated_as_it_is_typed(editor, cursor, retry):
    def faults():
        return [fault.partition(". ")[0] for fault in editor.diagnostics(CARD)]

    cursor("kind: decision\ntitle: So\ntags: [open")
    becomes(faults, ["4 error Waypost skips this card"])

    cursor(f"kind: decision\ntitle: So\nat: {PAY}::Gateway.chrage\nrelated: [{retry}, zzz]")
    becomes(faults, [f'4 warning No symbol "Gateway.chrage" in {PAY}', '5 warning No record "zzz"'])

    cursor(f"kind: decision\ntitle: So\nat: {PAY}::Gateway.charge")
    becomes(faults, [])


def test_a_candidates_card_offers_to_verify_it(start, shop):
    shop.card("new", "kind: decision\ntitle: Bill monthly\nstatus: candidate")
    editor = start(shop)
    editor.open(CARD)

    editor.act(CARD, span(1), "Verify")

    assert "status: verified" in shop.read(CARD)
