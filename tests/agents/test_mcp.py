"""The MCP server, through the SDK's own client over standard input and output."""

import json
import os
import subprocess
from contextlib import contextmanager
from html import escape

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types

from support.attempts import CACHING
from support.repo import WAYPOST, Repo, wait_for
from waypost.errors import WaypostError
from waypost_server.mcp.connection import Connection

PAY = "src/pay.py"


class Agent:
    def __init__(self, portal, client):
        self.tools = portal.call(client.list_tools).tools
        self._call = lambda name, arguments: portal.call(client.call_tool, name, arguments)
        self._prompt = lambda name: portal.call(client.get_prompt, name)

    def prompt(self, name):
        [message] = self._prompt(name).messages
        return message.content.text

    def call(self, name, refused=False, **arguments):
        result = self._call(name, arguments)
        [content] = result.content
        assert result.is_error == refused, content.text
        return content.text


@contextmanager
def connected(repo, *flags, **options):
    server = StdioServerParameters(
        command=WAYPOST[0], args=[*WAYPOST[1:], "mcp", *flags], cwd=repo.root, env=dict(os.environ)
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):
        yield Agent(portal, client)


def test_an_agents_day(memory):
    with connected(memory) as agent:
        hints = {tool.name: tool.annotations.read_only_hint for tool in agent.tools}
        assert list(hints) == ["context", "check", "show", "propose", "amend", "checkpoint"]
        assert list(hints.values()) == [True, True, True, False, False, False]
        listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in agent.tools]
        assert len(json.dumps(listed)) < 5_000
        assert agent.prompt("tend") == memory.run("tend").stdout.strip()

        compiled = memory.json("compile", "retry", "--at", f"{PAY}:3")["text"]
        assert "[same-key]" in compiled
        assert agent.call("context", query="retry", at=[f"{PAY}:3"]) == compiled
        assert agent.call("context", query="zeppelin") == "Nothing recorded bears on that."
        assert "charged customers twice" in agent.call("show", id="same-key")

        assert "A forged cookie" in agent.call("check", path=PAY, code="x = pickle.loads(blob)")
        assert agent.call("check", path=PAY, code="x = json.loads(blob)").startswith("No known")

        said = agent.call("propose", kind="risk", title="The sandbox drops a second POST", at=[PAY])
        [new] = memory.json("list", "--status", "candidate")["records"]
        assert new["id"] in said and new["origin"] == {"type": "agent"}
        twin = agent.call("propose", kind="decision", title="Retry with the same idempotency key.")
        assert twin.startswith("Nothing was added: same-key")
        assert memory.git("status", "--short") == f"?? {new['file']}"
        assert f"Commit {new['file']} with your change" in said

        tried = {"kind": "deadend", "title": "Cache tokens", "at": [PAY], "code": CACHING}
        assert "It will recognise 8 lines" in agent.call("propose", **tried)

        refusal = agent.call("show", refused=True, id="same-kye")
        assert 'Did you mean "same-key"?' in refusal and "Call context" in refusal

        agent.call("checkpoint", title="Fix the ledger", pending=["Cover the timeout"])
        assert "Cover the timeout" in agent.call("context")

        memory.git("switch", "--quiet", "--create", "other")
        memory.git("rm", "--quiet", ".waypost/cards/slow-refunds.md")
        memory.commit()
        assert "Fix the ledger" not in agent.call("context")
        assert "[slow-refunds]" not in agent.call("context", at=[PAY])
        memory.git("switch", "--quiet", "main")
        assert "Fix the ledger" in agent.call("context")
        assert "[slow-refunds]" in agent.call("context", at=[PAY])


def test_read_only_and_started_before_init(plain_repo):
    with connected(plain_repo, "--read-only") as agent:
        assert [tool.name for tool in agent.tools] == ["context", "check", "show"]
        assert "waypost init" in agent.call("context", refused=True)
        assert not (plain_repo.root / ".git/waypost").exists()
        plain_repo.card("late", "kind: risk\ntitle: Arrived late")
        assert "Arrived late" in agent.call("show", id="late")
        assert "read-only" in agent.call("propose", refused=True, kind="risk", title="No")
    assert plain_repo.titles("list") == ["Arrived late"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_tools_act_on_the_worktree_that_the_agent_has_entered(memory, mode):
    memory.git("worktree", "add", "--quiet", "../côté 2", "-b", "other")
    other = Repo(memory.root.parent / "côté 2")
    other.replace(PAY, "return reply", "return pickle.loads(reply)")
    roots = [memory.root]

    async def list_roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=root.as_uri()) for root in roots])

    with connected(memory, mode=mode, list_roots_callback=list_roots) as agent:
        assert "on main" in agent.call("checkpoint", title="Main's task")
        roots[:] = [memory.clone("unrelated").root, other.root]
        assert "on other" in agent.call("checkpoint", title="The other task")
        assert "[no-pickle]" in agent.call("check")
        memory.git("worktree", "remove", "--force", str(other.root))
        roots.append(memory.root / "src")
        assert "Main's task" in agent.call("context")


def test_it_takes_a_handshake_in_place_of_a_discovery_and_ends_with_its_client(repo):
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    newer = {"protocolVersion": "2026-07-28", "clientCapabilities": {}}
    meta = {f"io.modelcontextprotocol/{name}": value for name, value in newer.items()}
    discovery = {**request, "id": 0, "method": "server/discover", "params": {"_meta": meta}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*WAYPOST, "mcp"], cwd=repo.root, text=True, **pipes) as server:
        print(json.dumps(discovery), json.dumps(request), sep="\n", file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "waypost"
        assert server.communicate(timeout=30) == ("", "")
    assert server.returncode == 0


@pytest.fixture
def connection(memory):
    connection = Connection(memory.root, read_only=False)
    yield connection
    connection.close()


@pytest.mark.parametrize(
    ("tool", "arguments", "reason", "next_call"),
    [
        ("verify", {"id": "x"}, "Only a person or a merge changes a status", "Call one of context"),
        ("show", {}, 'needs "id"', "call show again"),
        ("context", {"querry": "x"}, 'Did you mean "query"?', "call context again"),
        ("context", {"at": "['a.py']"}, "a list of strings", "call context again"),
        ("context", {"at": '["a.py", '}, "a list of strings", "call context again"),
        ("context", {"at": "[a.py, b.py]"}, "a list of strings", "call context again"),
        ("context", {"at": [1]}, "a list of strings", "call context again"),
        ("context", {"at": ["../x.py"]}, "outside the project", "call context again"),
        ("context", {"scenario": "debuging"}, '"debugging"', "call context again"),
        ("context", {"max_chars": -1}, "negative", "call context again"),
        ("check", {"code": "x"}, 'Give "path"', "call check again"),
        (
            "propose",
            {"kind": "risk", "title": "x", "status": "verified"},
            '"status"',
            "propose again",
        ),
        (
            "propose",
            {"kind": "risk", "title": "x", "at": [f"{PAY}::chrage"]},
            "charge",
            "propose again",
        ),
        ("propose", {"kind": "risk", "title": " "}, "`title`", "call propose again"),
        ("checkpoint", {}, "no open task", "call checkpoint again"),
    ],
)
def test_a_refusal_gives_the_reason_and_the_next_call(
    connection, tool, arguments, reason, next_call
):
    with pytest.raises(WaypostError) as refusal:
        connection.call(tool, arguments)
    assert reason in refusal.value.message and next_call in refusal.value.message


def test_a_models_usual_slips_are_understood(connection):
    slips = {"at": PAY, "query": None, "max_chars": "900"}
    assert "[same-key]" in connection.call("context", slips)
    assert "larger max_chars" in connection.call("context", slips | {"max_chars": 5})


def test_a_list_as_json_text_is_understood(connection):
    assert "[same-key]" in connection.call("context", {"at": json.dumps([PAY])})
    connection.call("checkpoint", {"title": "T", "done": '["one", "two"]', "pending": "[x] three"})
    task = connection.call("context", {})
    assert "two" in task and '"one"' not in task and "[x] three" in task


def test_delivered_context_is_not_proposed_back(connection, memory):
    block = connection.call("context", {"at": [PAY]})
    [line] = (line for line in block.split("\n") if "[same-key]" in line)
    for echo in ({"body": block}, {"body": f"I was told:\n{escape(block)}"}, {"title": line}):
        with pytest.raises(WaypostError, match="Waypost itself delivered"):
            connection.call("propose", {"kind": "knowledge", "title": "Noted", **echo})
    connection.call("checkpoint", {"title": "T", "decisions": [block, "Ledgers are append-only"]})
    memory.run("distill")
    row = {"kind": "knowledge", "title": "Captured by another tool", "body": block}
    memory.run("import", memory.write("../rows.jsonl", json.dumps(row).encode()))
    about = "The <waypost-context> block is long, as [same-key] shows"
    connection.call("propose", {"kind": "risk", "title": about})
    waiting = memory.titles("list", "--status", "candidate")
    assert sorted(waiting) == ["Ledgers are append-only", about]


def test_check_takes_a_whole_file_a_snippet_or_the_uncommitted_changes(connection, memory):
    assert connection.call("check", {}).startswith("No known dead end")
    memory.replace(PAY, "return reply", "return pickle.loads(reply)")
    assert f"{PAY}:7" in connection.call("check", {})
    assert f"{PAY}:7" in connection.call("check", {"path": PAY, "code": memory.read(PAY)})
    memory.commit()
    assert connection.call("check", {"path": PAY, "code": memory.read(PAY)}).startswith("No known")
    assert "[no-pickle]" in connection.call("check", {"path": PAY, "code": "pickle.loads(reply)"})


def test_what_was_rejected_is_not_proposed_again(connection, memory):
    proposal = {"kind": "deadend", "title": "Polling the gateway", "pattern": "poll($X)"}
    id = connection.call("propose", proposal).split()[1]
    assert connection.call("check", {"path": PAY, "code": "poll(x)"}).startswith("No known")
    memory.run("reject", id)
    assert "A person has rejected it" in connection.call("propose", proposal)
    assert "rejected, so it does not apply" in connection.call("show", {"id": id})


def test_a_card_edited_in_place_in_a_large_store_is_noticed(connection, memory):
    for n in range(320):
        memory.card(f"r{n}", f"kind: risk\ntitle: Risk {n}")
    connection.call("context", {"query": "risk"})
    memory.replace(".waypost/cards/r7.md", "Risk 7", "Zeppelin mooring")
    wait_for(lambda: "[r7]" in connection.call("context", {"query": "zeppelin mooring"}))
