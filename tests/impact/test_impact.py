"""What a reviewer is told about a branch."""

import pytest
from markdown_it import MarkdownIt

from support.attempts import PASTED, checker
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


def test_what_leaves_nothing_to_decide_is_one_line_or_one_closed_section(branch):
    branch.card("scoped", "kind: knowledge\ntitle: Scoped\nscope: ['src/**']")
    start(branch)
    branch.replace(PAY, "        for attempt", '        log("charging")\n        for attempt')
    assert branch.run("impact").stdout == (
        "Nothing to review; 1 record with a minor change, 1 in scope; 1 file changed. "
        'Minor: "Keep the key". --all lists them.\n'
    )
    assert "It applies to src/pay.py." in branch.run("impact", "--all").stdout
    branch.replace(PAY, "card.idempotency_key", "fresh_key()")
    assert [record["folded"] for record in branch.json("impact")["records"]] == [False, True]
    shown, closed = branch.run("impact", "--format", "markdown").stdout.split("<details>")
    assert "is now `key = fresh_key()`" in shown and "Scoped" not in shown
    assert closed.startswith("<summary>1 record in scope</summary>") and "Scoped" in closed


def test_lines_that_were_replaced_before_are_not_this_changes_doing(repo):
    def manifest(version, overrides):
        tools = "".join(f'  "{name}": "^{len(name)}.2.0",\n' for name in ("lint", "mock", "watch"))
        repo.write(
            "package.json",
            f'{{\n "version": "{version}",\n{tools} "overrides": {{\n{overrides}\n }}\n}}\n',
        )

    manifest("1.0.0", '  "glob@1": ">=1.1.12",\n  "glob@2": ">=2.0.2"')
    repo.add("decision", "Glob is overridden", "--at", "package.json:6-9")
    repo.commit()
    manifest("1.0.0", '  "box": ">=0.3.3"')
    assert len(impact(repo.open()).to_decide) == 1
    start(repo)
    manifest("1.0.1", '  "box": ">=0.3.3"')
    assert touched(repo) == []


def test_a_proposal_is_shown_whole_with_what_merging_does(branch):
    branch.card("eval", "kind: deadend\ntitle: Evaluate input\npatterns: ['eval($A)']")
    branch.commit()
    clone = branch.clone("work")
    body = "First paragraph.\n\n" + "A long reason. " * 60 + "\n\nAsk @last."
    new = clone.json(
        "add", "risk", "Refunds repeat", "--propose", "--body", body, "--when", "double refund",
        "--at", f"{PAY}::Gateway.refund",
    )["id"]  # fmt: skip
    clone.run("retire", "eval", "--propose", "--reason", "Input is signed now")
    clone.write("rules.py", "eval(text)\n")
    clone.commit()
    records = clone.json("impact", "--since", "origin/main")["records"]
    assert [(r["id"], r["touched_as"]) for r in records] == [
        ("eval", ["deadend-back", "proposed"]),
        (new, ["proposed"]),
    ]
    for format in ("text", "markdown"):
        said = clone.run("impact", "--since", "origin/main", "--format", format).stdout
        for part in (
            "Merging puts it in force. To decline, delete",
            "Input is signed now. Merging retires it. To decline, revert",
            "A long reason. " * 59,
            "Ask @last.",
            "When: double refund",
        ):
            assert part in " ".join(said.replace("`", "").split())
    [finding] = checker(clone).changes(since="origin/main").findings
    assert "`waypost retire eval` or writes an allow comment" in finding.message


def test_an_unconfirmed_dead_end_warns_and_fails_no_check(repo):
    front = (
        "kind: deadend\ntitle: Eval\npatterns: ['eval($A)']\nstatus: candidate\non-merge: verified"
    )
    repo.card("eval", front)
    repo.commit()
    repo.write("rules.py", "eval(text)\n")
    [finding] = repo.json("check", "--fail-on", "deadend")["findings"]
    assert finding["unconfirmed"] and "no main line" in finding["message"]


def test_a_formatters_pass_over_a_record_is_folded_and_a_new_wording_is_quoted(branch):
    branch.card("list", "kind: decision\ntitle: Limits", "We set:\n* _three_ tries\n* 'no' delay\n")
    start(branch)
    branch.card("list", "kind: decision\ntitle: Limits", 'We set:\n\n- *three* tries\n- "no" delay')
    assert impact(branch.open()).to_decide == []
    branch.replace(".waypost/cards/list.md", '"no"', "a long")
    assert "'no' delay\"." in branch.run("impact").stdout


def test_deleting_a_pinned_file_or_folder_is_for_the_reviewer_to_decide(shop):
    shop.write("jobs/nightly.py", "def reconcile(ledger):\n    return ledger.balance()\n")
    shop.add("risk", "Jobs overlap", "--at", "jobs")
    shop.add("risk", "One job is slow", "--at", "jobs/nightly.py")
    start(shop)
    shop.git("rm", "--quiet", "-r", "jobs")
    assert [t.effects[0].how for t in impact(shop.open()).to_decide] == ["code-removed"] * 2
    assert len(checker(shop).changes().findings) == 2
