"""`integrate --apply` upgrades the settings that a release wrote, and `doctor` says when to."""

import json
import tomllib
from pathlib import Path

import pytest

from waypost_server.integrations.changes import plan
from waypost_server.integrations.jsonc import JsonDocument

RELEASED = json.loads(Path(__file__).with_name("settings-0.1.json").read_text(encoding="utf-8"))


def as_released(repo, host):
    for path, text in RELEASED[host].items():
        repo.write(path, text.encode())


def meaning(path, text):
    """The order of the rules that ask does not matter."""
    if not path.endswith(".json"):
        return text
    value = JsonDocument(text).value
    value.get("permissions", {}).get("ask", []).sort()
    return value


def advice(repo):
    return [f["message"] for f in repo.json("doctor")["findings"] if "--apply" in f["message"]]


@pytest.mark.parametrize("host", sorted(RELEASED.keys() - {"gemini"}))
def test_an_upgrade_gives_what_a_new_project_gets(repo, host):
    new = {change.file.path: change.text for change in plan(repo.root, host)}
    as_released(repo, host)
    [said] = advice(repo)
    assert f"`waypost integrate {host} --apply` to upgrade" in said
    repo.run("integrate", host, "--apply")
    for path, text in new.items():
        assert meaning(path, repo.read(path)) == meaning(path, text)
    assert advice(repo) == []


def test_geminis_settings_need_no_upgrade(repo):
    as_released(repo, "gemini")
    assert plan(repo.root, "gemini") == []


@pytest.mark.parametrize("host", RELEASED)
def test_old_settings_can_be_removed(repo, host):
    as_released(repo, host)
    repo.run("integrate", host, "--remove")
    assert repo.git("status", "--short") == ""


def test_an_upgrade_keeps_what_was_adjusted(repo):
    as_released(repo, "claude"), as_released(repo, "codex")
    repo.replace(".claude/settings.json", '"timeout": 3', '"timeout": 9')
    repo.replace(".claude/settings.json", '"Edit|MultiEdit|Write"', '"Write"')
    repo.replace(".codex/config.toml", '["mcp"]', '["mcp", "--read-only"]  # ours')
    repo.run("integrate", "claude", "--apply"), repo.run("integrate", "codex", "--apply")
    handler = {"type": "command", "command": "waypost hook claude; exit 0", "timeout": 9}
    hooks = json.loads(repo.read(".claude/settings.json"))["hooks"]
    assert hooks["PreToolUse"] == [{"matcher": "Write", "hooks": [handler]}]
    server = tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]["waypost"]
    assert (server["args"], server["env_vars"]) == (["mcp", "--read-only"], ["WAYPOST_HOME"])


def test_an_older_opencode_plugin_is_replaced(repo):
    repo.run("integrate", "opencode", "--apply")
    plugin = ".opencode/plugins/waypost.js"
    current = repo.read(plugin)
    repo.replace(plugin, '"apply_patch"', '"patch"')
    assert advice(repo)
    repo.run("integrate", "opencode", "--apply")
    assert repo.read(plugin) == current
