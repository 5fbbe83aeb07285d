"""What a reviewer is told about a branch."""

import pytest
from markdown_it import MarkdownIt

from support.attempts import PASTED
from waypost.operations.check import impact

PAY = "src/pay.py"
WHY = "A fresh key charged customers twice."


@pytest.fixture
def branch(shop):
    """A branch off `main`, which has a decision pinned to `Gateway.charge`."""
    shop.id = shop.add("decision", "Keep the key", "--at", f"{PAY}::Gateway.charge", "--body", WHY)
    shop.card_path = f".waypost/cards/{shop.id}.md"
    shop.commit()
    return shop


def start(repo):
    repo.commit()
    repo.git("switch", "--quiet", "--create", "topic")


def touched(repo):
    found = impact(repo.open(), "main").records
    return [(each.view.record.title, *(effect.how for effect in each.effects)) for each in found]


def test_with_nothing_touched_it_is_one_line(branch):
    branch.replace(PAY, "/refunds", "/v2/refunds")
    assert branch.run("impact").stdout == "No record touched; 1 file changed.\n"
    assert branch.run("impact", "--format", "markdown").stdout.count("\n") == 1


def test_a_reversal_shows_however_its_card_is_treated(branch):
    start(branch)
    branch.replace(PAY, "card.idempotency_key", "fresh_key()")
    assert touched(branch) == [("Keep the key", "code-changed")]
    branch.run("verify", branch.id)
    branch.commit()
    assert touched(branch) == [("Keep the key", "confirmed", "code-changed")]
    branch.run("retire", branch.id, "--reason", "Keys are free now")
    assert touched(branch) == [("Keep the key", "withdrawn", "code-changed")]
    branch.write(branch.card_path, "no frontmatter")
    assert "Its card can no longer be read." in branch.run("impact", "--since", "main").stdout
    (branch.root / branch.card_path).unlink()
    branch.commit()
    for clone in (branch, branch.clone("ci")):
        [record] = clone.json("impact", "--since", "HEAD~2")["records"]
        assert (record["body"], record["touched_as"]) == (WHY, ["deleted", "code-changed"])
        assert record["touched"][1] == f"its code changed at {PAY}:2-8 (Gateway.charge)"


def test_what_was_stale_before_is_not_this_changes_doing(branch):
    branch.replace(PAY, "card.idempotency_key", "fresh_key()")
    start(branch)
    branch.write(PAY, "import os\n" + branch.read(PAY))
    assert touched(branch) == []


def test_code_that_moves_and_then_goes(branch):
    start(branch)
    branch.git("mv", PAY, "src/billing.py")
    assert touched(branch) == [("Keep the key", "code-moved")]
    branch.commit()
    branch.git("rm", "--quiet", "src/billing.py")
    [record] = branch.json("impact")["records"]
    assert record["touched"] == ["its code was removed from src/billing.py:2-8 (Gateway.charge)"]


def test_the_most_important_comes_first(branch):
    branch.card("scoped", "kind: knowledge\ntitle: Scoped\nscope: ['src/**']")
    branch.card("folder", "kind: risk\ntitle: Folder\nat: [src]")
    branch.card("cited-k3f9aw", "kind: knowledge\ntitle: Cited")
    branch.card("edited", "kind: knowledge\ntitle: Never retry")
    branch.card("far", "kind: knowledge\ntitle: Far\nscope: ['docs/**']")
    branch.write("tool.py", "# See cited-k3f9aw\nlimit = 1\n")
    start(branch)
    branch.replace(PAY, "card.idempotency_key", "fresh_key()")
    branch.replace("tool.py", "1", "2")
    branch.card("edited", "kind: knowledge\ntitle: Always retry")
    branch.card("new", f"kind: decision\ntitle: New\nat: [{PAY}]")
    branch.card("idea", "kind: decision\ntitle: Idea\nstatus: candidate")
    assert touched(branch) == [
        ("Keep the key", "code-changed"),
        ("Always retry", "edited"),
        ("New", "added"),
        ("Cited", "cited"),
        ("Folder", "in-scope"),
        ("Scoped", "in-scope"),
    ]
    assert 'it said "Never retry"' in branch.run("impact").stdout


def test_a_dead_end_that_is_back_shows_though_its_card_is_deleted(branch):
    branch.write("auth.py", PASTED)
    id = branch.json("abandon", "Cache tokens", "--reason", "It leaks.", "--verified")["id"]
    (branch.root / "auth.py").unlink()
    start(branch)
    branch.write("auth.py", PASTED)
    (branch.root / f".waypost/cards/{id}.md").unlink()
    branch.commit()
    clone = branch.clone("ci")
    clone.git("branch", "main", "origin/main")
    assert touched(clone)[0][:3] == ("Cache tokens", "deadend-back", "deleted")


def test_an_adr_is_judged_as_it_stood(branch):
    adr = "# {0}. Use {1}\n\n## Status\n\nAccepted\n\n## Decision\n\nWe use {1} in `src/pay.py`.\n"
    branch.write("docs/adr/0001-use-rest.md", adr.format(1, "REST"))
    branch.write("docs/adr/0002-use-json.md", adr.format(2, "JSON"))
    branch.run("config", "adr.folders", "docs/adr")
    start(branch)
    branch.replace("docs/adr/0001-use-rest.md", "Accepted", "Deprecated")
    assert touched(branch) == [("Use REST", "withdrawn")]
    (branch.root / "docs/adr/0001-use-rest.md").unlink()
    branch.replace(PAY, "/refunds", "/v2/refunds")
    assert touched(branch) == [("Use REST", "deleted", "in-scope"), ("Use JSON", "in-scope")]


def test_a_fix_is_named_when_its_lines_go_and_not_when_they_move(shop):
    guard = '        if not charge_id:\n            raise ValueError("a refund needs a charge")\n'
    shop.replace(PAY, "charge_id):\n", f"charge_id):\n{guard}")
    fix = shop.commit("Fix empty refunds\n\nThe gateway refunds everything for an empty id.")
    shop.replace(PAY, "did not answer", "has not answered")
    shop.commit("Fix a typo")
    shop.git("mv", PAY, "src/billing.py")
    assert shop.json("impact")["fixes"] == []
    shop.commit()
    shop.replace("src/billing.py", guard, "")
    shop.replace("src/billing.py", "has not answered", "is down")
    [named] = shop.json("impact")["fixes"]
    assert (named["commit"], named["places"]) == (fix, ["src/billing.py:11-12"])
    assert "refunds everything" in shop.run("impact", "--format", "markdown").stdout


def test_markdown_is_bounded_and_peoples_text_stays_text(branch):
    hostile = (
        "@everyone (@a/b) `@c`@d #12 GH-3 <img src=x> ![a](b) [c](http://d) www.e.org **f** _g_ "
        "&#64;h \\`@i` :+1: $x$ ~~j~~ | !4 /close"
    )
    branch.add("decision", hostile, "--body", f"1. {hostile}", "--scope", "src/**")
    branch.add("decision", "My secret doubt", "--private", "--scope", "src/**")
    for number in range(150):
        branch.card(f"r{number}", f"kind: risk\ntitle: Risk {number}\nscope: ['src/**']", WHY * 5)
    start(branch)
    branch.replace(PAY, "/refunds", "/v2/refunds")
    said = branch.run("impact", "--since", "main", "--format", "markdown").stdout
    assert len(said) < 20_000 and "more records left out" in said
    assert "secret doubt" not in said
    blocks = MarkdownIt("commonmark").enable("strikethrough").parse(said)
    inline = [token for block in blocks for token in block.children or ()]
    kinds = {token.type.removesuffix("_open").removesuffix("_close") for token in inline}
    assert kinds == {"text", "code_inline", "strong", "hardbreak"}
    assert not any(block.type.startswith("ordered") for block in blocks)
    assert [block.content.strip() for block in blocks if block.type == "html_block"] == [
        "<details><summary>Waypost: Nothing to review; 151 records in scope; 1 file changed."
        "</summary>",
        "</details>",
    ]
    prose = " ".join(token.content for token in inline if token.type == "text")
    assert [mark for mark in ("@", "#", "GH-", "www", "http", "$", "/close") if mark in prose] == []
    assert "@everyone" in [token.content for token in inline]


def test_bad_requests_are_refused(branch):
    assert branch.error("impact", "--since", "nowhere")["code"] == "unknown-revision"
    assert branch.error("impact", "--format", "markdown")["code"] == "usage"
