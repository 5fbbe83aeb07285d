"""A comment that cites a record pins it to the code that the comment belongs to."""

from textwrap import dedent

import pytest

from agents.stand_ins import Claude, hook_command
from waypost.pins.comments import Comments
from waypost.text.source import SourceText

PAY = "src/pay.py"


def adr(repo, name, title, status="Accepted", folder="docs/adr"):
    repo.write(f"{folder}/{name}.md", f"# {title}\n\n## Status\n\n{status}\n\n## Decision\n\nDo.\n")


@pytest.fixture
def decided(shop):
    adr(shop, "0003-poll", "Poll", "Superseded by [38](0038-queue.md)")
    adr(shop, "0004-shard", "Shard", "Proposed")
    adr(shop, "0005-cents", "Cents")
    adr(shop, "0038-queue", "Queue")
    adr(shop, "0005-hooks", "Hooks", folder="web/docs/adr")
    shop.write(".waypost/config.toml", '[adr]\nfolders = ["docs/adr", "web/docs/adr"]\n')
    shop.card("read-only", "kind: knowledge\ntitle: Replica")
    shop.card("risk.two_regions", "kind: risk\ntitle: Regions")
    shop.card("keys-k3f9ab", "kind: deadend\ntitle: Keys")
    return shop


def test_what_counts_as_a_citation(decided):
    views = decided.open().views
    cases = {
        ("a.py", "x = 1  # ADR-0038"): ["Queue"],
        ("a.py", "# Per ADR 38."): ["Queue"],
        ("a.py", "# ADRs 005 and 038"): ["Cents", "Queue"],
        ("a.go", "// (ADR-005/038)"): ["Cents", "Queue"],
        ("a.go", "f(/* adr-38 */ 1)"): ["Queue"],
        ("a.tf", "# docs/adr/0038-queue.md#decision"): ["Queue"],
        ("a.v", "  // https://example.com/shop/blob/main/docs/adr/0038-queue.md"): ["Queue"],
        ("a.py", "# keys-k3f9ab is why"): ["Keys"],
        ("a.py", "# As risk.two_regions says"): ["Regions"],
        ("a.py", "# See read-only."): ["Replica"],
        ("a.py", "# .waypost/cards/read-only.md"): ["Replica"],
        ("web/a.ts", "// ADR-5"): ["Hooks"],
        ("web/a.ts", "// docs/adr/0005-cents.md"): ["Cents"],
        ("a.py", "# ADR-3"): ["Queue"],
        ("a.py", "# ADR-4 is only proposed, and there is no ADR-380"): [],
        ("a.py", 'x = "# ADR-38"'): [],
        ("a.py", "ADR_38 = 1  # a constant"): [],
        ("a.c", "// adr 38 of the bus"): [],
        ("a.py", "# The replica is read-only here"): [],
        ("a.py", "# https://example.com/other/docs/adr-038-streams.md"): [],
        ("a.py", "# waypost: allow keys-k3f9ab it is a test"): [],
        ("README.md", "We follow ADR-0038."): [],
        (".env", "# ADR-0038"): [],
    }
    for (path, text), titles in cases.items():
        assert [v.record.title for v in views.cited_in(SourceText(path, text))] == titles, text


@pytest.mark.parametrize(
    ("path", "text", "place"),
    [
        ("a.py", "a = 1\nif a:  # HERE\n    b()\nc()", ":2-3"),
        ("a.py", "a = 1\n\n# Why.\n# HERE\n@cached\ndef f():\n    b()\n\n    c()\nd()", ":3-9"),
        ("a.py", "def f():\n    a()\n    # HERE\n    b()\n    c()\n\n    d()", ":3-5"),
        (
            "a.py",
            'a = 1\ndef f(\n    x,\n):\n    """Do.\n\n    HERE\n    """\n    b()\nc()',
            ":2-9",
        ),
        ("a.py", "def f():\n    a()\n    # HERE\n\ndef g():\n    b()", ":2-3"),
        ("a.py", '"""HERE"""\ndef f():\n    a()', ""),
        ("a.go", "// HERE\npackage a\n\nvar b = 1", ""),
        ("a.go", "// HERE\n\nfunc f() {\n}", ""),
        ("a.ts", "/**\n * HERE\n */\nfunction f() {\n  a()\n}\nb()", ":1-6"),
        ("a.yml", "a: 1\n# HERE\nb:\n  c: 2\nd:\n  e: 3", ":2-4"),
        ("a.v", "wire a;\n// HERE\nassign b = a;\n\nwire c;", ":2-3"),
    ],
)
def test_the_code_that_a_comment_belongs_to(path, text, place):
    source = SourceText(path, dedent(text))
    [at] = (n for n, line in enumerate(source.lines) if "HERE" in line)
    assert str(Comments(source).subject(at)) == path + place


def test_why_and_compile_give_the_record_at_that_code_alone(decided):
    decided.replace(PAY, "    def refund", "    # See ADR-0038.\n    def refund")
    assert decided.titles("why", f"{PAY}::refund") == ["Queue"]
    assert decided.titles("why", f"{PAY}:3") == []
    assert "Decision: Queue\n  at src/pay.py:10-12" in decided.run("compile", "--at", PAY).stdout
    assert not decided.json("show", "adr-0038")["pins"]


def test_an_agent_hears_of_the_successor(decided):
    decided.replace(PAY, "    def refund", "    # See ADR-0003.\n    def refund")
    decided.run("status")
    agent = Claude(decided)
    agent.command = hook_command("entry.DEADLINE_SECONDS = 60")
    assert not agent.read(PAY, 2, 4).context
    told = agent.propose(PAY, "/refunds", "/v2/refunds").context
    assert "Decision: Queue" in told and "src/pay.py:10 cites adr-0003-poll" in told
