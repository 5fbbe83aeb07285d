"""Every adapter gives the same answer, because each only calls an operation."""

import ast
import re
from pathlib import Path

import pytest

import waypost
from support.attempts import CACHED, PLAIN, REASON, TITLE
from support.lsp import Editor, span
from waypost_server.mcp.connection import Connection

PAY = "src/pay.py"
ROOT = Path(__file__).parent.parent


class CommandLine:
    def __init__(self, repo):
        self.repo = repo

    def why(self, line):
        return [r["id"] for r in self.repo.json("why", f"{PAY}:{line}")["records"]]

    def search(self, query):
        return [r["id"] for r in self.repo.json("search", query)["records"]]

    def compile(self, query):
        return self.repo.json("compile", query)["text"]

    def check(self, path, text):
        assert self.repo.read(path) == text
        return [f["id"] for f in self.repo.json("check", status=1)["findings"]]

    def close(self):
        pass


class Api:
    def __init__(self, repo):
        self.project = waypost.open_project(repo.root)

    def why(self, line):
        return [record.id for record in self.project.why(f"{PAY}:{line}")]

    def search(self, query):
        return [record.id for record in self.project.search(query)]

    def compile(self, query):
        return self.project.compile(query).text

    def check(self, path, text):
        return [finding.id for finding in self.project.check(path, text)]

    def close(self):
        pass


class LanguageServer:
    def __init__(self, repo):
        self.editor = Editor(repo.root)
        self.close = self.editor.quit

    def why(self, line):
        return [r["id"] for r in self.editor.command("why", PAY, range=span(line))["records"]]

    def search(self, query):
        return [r["id"] for r in self.editor.command("search", query=query)["records"]]

    def compile(self, query):
        return self.editor.command("compileContext", query=query)["text"]

    def check(self, path, text):
        return [f["id"] for f in self.editor.command("check", path, text=text)["findings"]]


class Mcp:
    """It answers in text, and has one tool for `why`, `search` and `compile`."""

    def __init__(self, repo):
        self.connection = Connection(repo.root, read_only=True)
        self.close = self.connection.close

    def why(self, line):
        return self._ids("context", at=[f"{PAY}:{line}"])[:1]

    def search(self, query):
        return self._ids("context", query=query)

    def compile(self, query):
        return self.connection.call("context", {"query": query})

    def check(self, path, text):
        return self._ids("check", path=path, code=text)

    def _ids(self, tool, **arguments):
        return re.findall(r"\[([\w-]+)\]", self.connection.call(tool, arguments))


@pytest.fixture
def ids(shop):
    shop.write("auth.py", PLAIN)
    shop.commit()
    return {
        "charge": shop.add("decision", "Retry with one key", "--at", f"{PAY}::Gateway.charge"),
        "refund": shop.add("decision", "Slow to settle", "--at", f"{PAY}::Gateway.refund"),
    }


@pytest.fixture(params=[CommandLine, Api, LanguageServer, Mcp])
def adapter(request, shop, ids):
    opened = request.param(shop)
    yield opened
    opened.close()


def test_the_same_questions_get_the_same_answers(shop, ids, adapter):
    assert adapter.why(10) == [ids["refund"]]
    assert adapter.search("retry key") == [ids["charge"]]
    assert adapter.compile("retry key") == shop.json("compile", "retry key")["text"]

    shop.write("auth.py", CACHED)
    dead_end = shop.json("abandon", TITLE, "--reason", REASON, "--verified")["id"]
    assert adapter.check("auth.py", shop.read("auth.py")) == [dead_end]

    shop.replace(PAY, "def charge", "def collect_dues")
    assert adapter.search("collect_dues") == [ids["charge"]]


def test_the_cursor_is_read_in_the_unsaved_text(shop, ids):
    server = LanguageServer(shop)
    try:
        server.editor.open(PAY, "import os\n" * 7 + shop.read(PAY))
        assert server.why(10) == [ids["charge"]]
        assert server.why(17) == [ids["refund"]]
        assert server.why(3) == []
        compiled = server.editor.command("compileContext", PAY, range=span(17))
        assert compiled["selected"][0]["id"] == ids["refund"]
        assert f"pinned at {PAY}:10" in compiled["selected"][0]["reasons"]
    finally:
        server.close()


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
