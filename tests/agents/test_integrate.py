"""`waypost integrate`: a host's settings gain Waypost and lose nothing."""

import json
import random
import re
import shutil
import subprocess
import tomllib

import pytest

from waypost.errors import InputError
from waypost_server.hooks.hosts import HOSTS
from waypost_server.integrations.changes import plan
from waypost_server.integrations.jsonc import JsonDocument
from waypost_server.integrations.status import Installed, installed

THEIR_HOOKS = (
    '{"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}]}'
)
THEIRS = {
    ".claude/settings.json": (
        f'{{\n\t"model": "é",\n\t"hooks": {THEIR_HOOKS},\n'
        '\t"permissions": {\n\t\t"ask": [\n\t\t\t"Bash(git push *)"\n\t\t]\n\t}\n}'
    ),
    ".mcp.json": '{"mcpServers":{"db":{"command":"db"}}}\n',
    ".codex/hooks.json": f'{{\n  "hooks": {THEIR_HOOKS}\n}}\n',
    ".codex/config.toml": '# Ours\n[mcp_servers.db]\ncommand = "db"  # keep\n\n[tui]\nx = 1\n',
    ".cursor/hooks.json": '{\n  "version": 1,\n  "hooks": {"stop": [{"command": "x"}]}\n}\n',
    ".gemini/settings.json": '{\n    // Ours\n    "theme": "dark" // at night\n}\n',
    "opencode.json": '{\n  // Ours\n  "permission": {"bash": "deny"}\n}\n',
    ".vscode/settings.json": '{\n  "a.b": "http://x", /* c */\n  "c": [1,],\n}\n',
    ".vscode/mcp.json": '{\n  "servers": {\n    // none yet\n  }\n}\n',
}


def make(repo, host, **options):
    for change in plan(repo.root, host, **options):
        change.make(repo.root)


def files(repo):
    found = (path for path in repo.root.rglob("*") if ".git" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in found}


def test_show_apply_repeat_and_remove(repo):
    repo.write("CLAUDE.md", "Ours")
    before = files(repo)
    shown = repo.run("integrate", "claude").stdout
    assert (
        '+            "command": "waypost hook claude; exit 0",' in shown and "AGENTS.md" in shown
    )
    assert files(repo) == before

    applied = repo.json("integrate", "claude", "--apply")["changes"]
    assert [change["path"] for change in applied] == [".claude/settings.json", ".mcp.json"]
    assert all(change["diff"] in shown for change in applied)
    settings = json.loads(repo.read(".claude/settings.json"))
    assert "Bash(waypost verify *)" in settings["permissions"]["ask"]
    assert repo.json("integrate", "claude", "--apply")["changes"] == []

    repo.run("integrate", "claude", "--remove")
    assert files(repo) == before


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("saved", [None, "utf-8", "utf-8-sig", "utf-16"])
def test_removing_gives_back_every_byte(repo, host, saved):
    for path, text in THEIRS.items() if saved else ():
        repo.write(path, text.replace("\n", "\n" if saved == "utf-8" else "\r\n").encode(saved))
    before = files(repo)
    assert installed(repo.root) == []
    make(repo, host)
    assert installed(repo.root) == [Installed(host, True, True, None)]
    assert plan(repo.root, host) == []
    assert not any(repo.root.name.encode() + b"/" in (data or b"") for data in files(repo).values())
    make(repo, host, remove=True)
    assert files(repo) == before


@pytest.mark.parametrize("host", HOSTS)
def test_mixed_line_ends_are_kept(repo, host, rounds):
    chance = random.Random(host)
    for _ in range(rounds(5)):
        for path, text in THEIRS.items():
            repo.write(path, re.sub("\n", lambda _: chance.choice(["\n", "\r\n"]), text).encode())
        before = files(repo)
        make(repo, host)
        make(repo, host, remove=True)
        assert files(repo) == before


def test_a_server_entry_that_two_hosts_read_stays_until_both_are_removed(repo):
    make(repo, "claude"), make(repo, "copilot")
    make(repo, "claude", remove=True)
    assert installed(repo.root) == [Installed("copilot", True, True, None)]
    make(repo, "copilot", remove=True)
    assert not (repo.root / ".mcp.json").exists()


@pytest.mark.parametrize("host", HOSTS)
def test_the_diff_is_the_exact_change(repo, host):
    for path, text in THEIRS.items():
        repo.write(path, text.encode())
    changes = plan(repo.root, host)
    patch = "".join(change.diff() for change in changes).encode()
    subprocess.run(
        ["git", "-c", "core.autocrlf=false", "apply"], input=patch, cwd=repo.root, check=True
    )
    assert [repo.read(change.file.path) for change in changes] == [
        change.text for change in changes
    ]


def test_each_host_gets_its_own_shape_and_timeout_unit(repo):
    for path, text in THEIRS.items():
        repo.write(path, text.encode())
    for host in HOSTS:
        make(repo, host)

    def read(path):
        return JsonDocument(repo.read(path)).value

    theirs, ours = json.loads(repo.read(".claude/settings.json"))["hooks"]["PreToolUse"]
    assert [theirs] == json.loads(THEIR_HOOKS)["PreToolUse"]
    assert (
        ours["matcher"] == "Edit|MultiEdit|Write|NotebookEdit" and ours["hooks"][0]["timeout"] == 3
    )
    assert read(".gemini/settings.json")["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"] == 3000
    assert read(".cursor/hooks.json")["hooks"]["stop"][1]["command"].startswith(
        "waypost hook cursor"
    )
    assert read(".github/hooks/waypost.json")["hooks"]["Stop"][0]["type"] == "command"
    assert read(".vscode/mcp.json")["servers"]["waypost"]["args"][-1] == "mcp"
    servers = tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]
    server = {"command": "waypost", "args": ["mcp"], "env_vars": ["WAYPOST_HOME"]}
    assert servers == {"db": {"command": "db"}, "waypost": server}
    [(rule, approved)] = read(".vscode/settings.json")["chat.tools.terminal.autoApprove"].items()
    assert approved is False and re.search(rule[1:-1], "waypost -C x add risk R --verified")
    assert re.search(rule[1:-1], "waypost edit x") and re.search(rule[1:-1], "waypost --json pin")
    assert not re.search(rule[1:-1], "waypost why config.py")


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("host", sorted(HOSTS.keys() - {"opencode"}))
def test_no_hook_fails_where_waypost_is_not_installed(repo, host):
    [hook] = set(re.findall(r'"command": "(waypost hook .*)"', plan(repo.root, host)[0].text))
    command = [shutil.which("bash"), "-c", hook]
    done = subprocess.run(command, env={"PATH": str(repo.root)}, capture_output=True)
    assert b"not found" in done.stderr and done.returncode == 0


def test_a_hook_or_server_that_was_adjusted_is_kept_and_can_be_removed(repo):
    handlers = [{"command": "uv run waypost hook claude"}, {"command": "lint"}]
    repo.write(".claude/settings.json", json.dumps({"hooks": {"Stop": [{"hooks": handlers}]}}))
    repo.write(".mcp.json", '{"mcpServers": {"waypost": {"args": ["mcp", "--read-only"]}}}')
    assert "Some hooks are missing" in installed(repo.root)[0].problem
    make(repo, "claude")
    assert json.loads(repo.read(".claude/settings.json"))["hooks"]["Stop"] == [{"hooks": handlers}]
    assert "--read-only" in repo.read(".mcp.json")
    make(repo, "claude", remove=True)
    assert json.loads(repo.read(".claude/settings.json")) == {
        "hooks": {"Stop": [{"hooks": handlers[1:]}]}
    }


@pytest.mark.parametrize(
    "text",
    ['mcp_servers = {db = {command = "db"}}\n', 'mcp_servers.db.command = "db"\n', 'model = "o"'],
)
def test_other_ways_to_write_toml(repo, text):
    repo.write(".codex/config.toml", text)
    make(repo, "codex")
    assert tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]["waypost"]["args"] == [
        "mcp"
    ]
    make(repo, "codex", remove=True)
    assert tomllib.loads(repo.read(".codex/config.toml")) == tomllib.loads(text)


@pytest.mark.parametrize(
    ("host", "path", "text", "said"),
    [
        ("claude", ".mcp.json", '{"mcpServers": {\n', "line 2"),
        ("claude", ".mcp.json", "{} // Claude Code reads no comments", "Extra data"),
        ("claude", ".mcp.json", "[]", "not a JSON object"),
        ("claude", ".mcp.json", '{"a": 1, "a": 2}', "twice"),
        (
            "claude",
            ".claude/settings.json",
            '{"hooks": {"Stop": {}}}',
            '"hooks.Stop" is not an array',
        ),
        ("gemini", ".gemini/settings.json", '{"a": 1,, }', "line 1"),
        ("gemini", ".gemini/settings.json", '{"a": ' + "[" * 50_000, "nested too deeply"),
        ("opencode", ".opencode/plugins/waypost.js", "// Mine", "Waypost did not write it"),
        ("codex", ".codex/config.toml", "model = ", "Invalid value"),
        ("codex", ".codex/config.toml", "mcp_servers = 3", "not a table"),
    ],
    ids=range(10),
)
def test_a_malformed_file_is_refused(repo, host, path, text, said):
    repo.write(path, text)
    with pytest.raises(InputError, match=f"Cannot read {path}: .*{said}"):
        plan(repo.root, host)


def test_a_refusal_leaves_every_file_untouched(repo):
    repo.write(".mcp.json", '{"waypost": ')
    before = files(repo)
    assert repo.error("integrate", "claude", "--apply")["code"] == "bad-host-settings"
    assert 'Did you mean "claude"?' in repo.error("integrate", "cluade")["message"]
    assert files(repo) == before
    assert "Cannot read .mcp.json" in installed(repo.root)[0].problem


def test_a_linked_folder_is_not_written_through(repo, tmp_path):
    (tmp_path / "home").mkdir()
    (repo.root / ".claude").symlink_to(tmp_path / "home")
    assert repo.error("integrate", "claude", "--apply")["code"] == "symlink"
    assert not any((tmp_path / "home").iterdir())


def test_any_layout_keeps_its_values_and_comments(rounds):
    chance = random.Random(8)
    gaps = ["", " ", "\n", "\n  ", " /* , ] */ ", " // } ,\n"]
    for _ in range(rounds(1_000)):
        numbers = list(range(chance.randint(0, 3)))
        tokens = ["{", '"a"', ":", "[", *(t for n in numbers for t in (str(n), ",")), "]", "}"]
        if numbers and chance.random() < 0.6:
            del tokens[-3]
        text = "".join(token + chance.choice(gaps) for token in tokens)
        document = JsonDocument(text)
        document.add(("a",), None, {"b": [9]})
        values = [*numbers, {"b": [9]}]
        while values:
            assert document.value == {"a": values}, text
            document.remove(("a", at := chance.randrange(len(values))))
            del values[at]
        assert document.value == {"a": []}
        assert re.findall(r"/\*|//", document.text) == re.findall(r"/\*|//", text)
