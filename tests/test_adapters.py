"""Every adapter gives the same answer, because each only calls an operation."""

import ast
import re
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest

import waypost
from support.attempts import CACHED, PLAIN, REASON, TITLE
from support.lsp import PAGES, Editor, span
from support.repo import wait_for
from waypost_server.mcp.connection import Connection

PAY = "src/pay.py"
ROOT = Path(__file__).parent.parent


class Question(NamedTuple):
    """How each adapter asks it. The command line's JSON is what the others are held to."""

    cli: tuple
    lsp: tuple  # a command and its arguments
    about: tuple = ()  # the field of the answer that lists records, and the ids that it must have
    api: object = None  # from a project to those records
    mcp: tuple = ()  # a tool and its arguments; its text names those records
    own_fields: tuple = ()  # those that the two are documented to give differently


QUESTIONS = {
    "why": Question(
        ("why", f"{PAY}:10"),
        ("why", {"path": PAY, "range": span(10)}),
        ("records", ["settle"]),
        lambda project: project.why(f"{PAY}:10"),
        ("context", {"at": [f"{PAY}:10"]}),
    ),
    "why, where a dead end is back": Question(
        ("why", "auth.py"),
        ("why", {"path": "auth.py"}),
        ("findings", ["cache"]),
        lambda project: project.why("auth.py"),
    ),
    "search": Question(
        ("search", "retry key", "--limit", "1"),
        ("search", {"query": "retry key", "limit": 1}),
        ("records", ["retry"]),
        lambda project: project.search("retry key", limit=1),
        ("context", {"query": "retry key"}),
    ),
    "search by today's name of the code": Question(
        ("search", "collect_dues"),
        ("search", {"query": "collect_dues"}),
        ("records", ["retry", "dedupes"]),
        lambda project: project.search("collect_dues"),
    ),
    "compile": Question(
        ("compile", "slow to settle", "--max-tokens", "300", "--scope", "src/**"),
        ("compileContext", {"query": "slow to settle", "maxTokens": 300, "scope": "src/**"}),
        ("selected", ["settle"]),
        lambda project: project.compile("slow to settle", max_tokens=300, scope="src/**").records,
        ("context", {"query": "slow to settle", "max_tokens": 300, "scope": "src/**"}),
    ),
    "check": Question(
        ("check", "auth.py"),
        ("check", {"path": "auth.py"}),
        ("findings", ["cache"]),
        lambda project: project.check("auth.py", (project.root / "auth.py").read_text()),
        ("check", {"path": "auth.py"}),
    ),
    "show": Question(("show", "retry", "--history"), ("show", {"id": "retry", "history": True})),
    "list": Question(
        ("list", "--tag", "money", "--at", "src"),
        ("list", {"tags": ["money"], "at": ["src"]}),
        ("records", ["retry"]),
    ),
    "review": Question(("review",), ("review", {}), ("records", ["idea"])),
    "graph": Question(("graph", "retry"), ("graph", {"id": "retry"})),
    "resume": Question(("resume", "--context", "side"), ("resume", {"context": "side"})),
    "status": Question(("status",), ("status", {}), own_fields=("problems", "activity")),
}


def ids(found):
    return [one["id"] if isinstance(one, dict) else one.id for one in found]


@pytest.fixture
def story(shop):
    """Linked decisions, one on renamed code; a dead end that is back; a candidate; two tasks."""
    shop.write("auth.py", PLAIN)
    shop.card("dedupes", "kind: knowledge\ntitle: The gateway dedupes")
    shop.card("idea", "kind: risk\ntitle: Invoices may repeat\nstatus: candidate")
    shop.card("settle", f"kind: decision\ntitle: Slow to settle\nat: [{PAY}::Gateway.refund]")
    retry = f"title: Retry with one key\nat: [{PAY}::Gateway.charge]\ndepends-on: [dedupes]"
    shop.card("retry", f"kind: decision\ntags: [money]\n{retry}")
    shop.run("verify", "retry", "settle")
    shop.commit()
    shop.write("auth.py", CACHED)
    made = shop.json("abandon", TITLE, "--reason", REASON, "--verified")
    shop.write(".waypost/cards/cache.md", shop.read(made["file"]))
    shop.run("forget", made["id"])
    shop.replace(PAY, "def charge", "def collect_dues")
    shop.run("checkpoint", "Side work", "--context", "side")
    shop.run("checkpoint", "Main work")


@pytest.fixture
def editor(shop, story):
    opened = Editor(shop.root, options=PAGES)
    yield opened
    opened.quit()


def test_every_adapter_gives_the_same_answer(shop, editor, subtests):
    project = waypost.open_project(shop.root)
    with closing(Connection(shop.root, read_only=True)) as mcp:
        for name, question in QUESTIONS.items():
            with subtests.test(name):
                answer = shop.json(*question.cli, status=int(name == "check"))
                command, arguments = question.lsp
                in_editor = editor.command(command, **arguments)
                shared = answer.keys() - {"warnings", *question.own_fields}
                assert {key: in_editor[key] for key in shared} == {k: answer[k] for k in shared}
                if question.about:
                    field, expected = question.about
                    assert ids(answer[field]) == expected
                if question.api:
                    assert ids(question.api(project)) == expected
                if question.mcp:
                    assert re.findall(r"\[([\w-]+)\]", mcp.call(*question.mcp)).count(expected[0])


def test_every_adapter_writes_the_same_dead_end_and_task(shop, editor):
    def proposed(title):
        [record] = (r for r in shop.json("list")["records"] if r["title"] == title)
        return [record[field] for field in ("kind", "status", "origin", "patterns", "errors")]

    def saved(context):
        task = shop.json("resume", "--context", context)["task"]
        return [task[field] for field in ("title", "decisions", "risks", "files")]

    dead_end = {"kind": "deadend", "pattern": "pickle.loads($X)", "error": "UnpicklingError: bad"}
    task = {"title": "Refunds", "decisions": ["One queue"], "risks": ["Late"], "files": [PAY]}
    waypost.open_project(shop.root).propose(title="Pickled sessions", **dead_end)
    editor.command("propose", title="Binary cookies", **dead_end)
    editor.command("checkpoint", context="lsp", **task)
    with closing(Connection(shop.root, read_only=False)) as mcp:
        mcp.call("propose", {"title": "Marshalled carts", **dead_end})
        mcp.call("checkpoint", {"context": "mcp", **task})
    flags = ("--decision", "One queue", "--risk", "Late", "--file", PAY)
    shop.run("checkpoint", "Refunds", *flags, "--context", "cli")

    assert (
        proposed("Pickled sessions") == proposed("Binary cookies") == proposed("Marshalled carts")
    )
    assert proposed("Binary cookies")[3:] == [[dead_end["pattern"]], [dead_end["error"]]]
    assert saved("cli") == saved("lsp") == saved("mcp") == list(task.values())


def test_the_cursor_is_read_in_the_unsaved_text(shop, story, editor):
    def why(line):
        return ids(editor.command("why", PAY, range=span(line))["records"])

    editor.open(PAY, "import os\n" * 7 + shop.read(PAY))
    assert (why(10), why(17), why(3)) == (["retry"], ["settle"], [])
    compiled = editor.command("compileContext", PAY, range=span(17))
    assert compiled["selected"][0]["id"] == "settle"
    assert f"pinned at {PAY}:10" in compiled["selected"][0]["reasons"]


def test_a_refusal_is_the_same_everywhere_and_its_next_step_is_a_button(shop, story, editor):
    refusal = shop.error("show", "nothing-like-it")
    assert refusal["hints"][0]["command"] == ["list"]
    with pytest.raises(waypost.WaypostError) as raised:
        waypost.open_project(shop.root).get("nothing-like-it")
    assert (raised.value.code, raised.value.message) == (refusal["code"], refusal["message"])

    editor.command("show", id="nothing-like-it", show=True)
    [said] = wait_for(lambda: editor.all("waypost/offer"))
    assert refusal["cause"] in said["message"]
    editor.press(said, "All records")
    assert "Slow to settle" in wait_for(lambda: editor.all("waypost/page"))[-1]["markdown"]


def test_review_offers_only_what_an_adr_allows(shop):
    shop.write(
        "docs/adr/0001-retry.md",
        "# 1. Retry\n\n## Status\n\nAccepted\n\n## Decision\n\nThree times.",
    )
    shop.run("init", "--adr", "docs/adr")
    [adr] = [r["id"] for r in shop.json("list")["records"] if r["home"] == "source"]
    shop.run("pin", adr, f"{PAY}::Gateway.charge")
    shop.replace(PAY, "range(3)", "range(9)")
    [offer] = [line for line in shop.run("review").stdout.split("\n") if "Still true" in line]
    assert "--move" in offer and "retire" not in offer


def test_adapters_reach_for_no_service_of_a_project():
    """import-linter sees imports, and not `project.catalog`."""
    used = set()
    for file in [*(ROOT / "server").rglob("*.py"), ROOT / "core/waypost/api.py"]:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Attribute):
                owner = ast.unparse(node.value)
                if re.search(r"(^|\.)_?project$", owner) and owner != "found.project":
                    used.add(node.attr)
    assert used == {"root", "warnings"}
