"""The plugin for Claude Code is a copy of what `integrate` writes, and must stay one."""

import json
from pathlib import Path

from waypost_server.integrations.changes import plan

ROOT = Path(__file__).parents[2]


def read(file):
    return json.loads(file.read_text(encoding="utf-8"))


def test_it_has_the_same_hooks_and_server(tmp_path):
    [listed] = read(ROOT / ".claude-plugin/marketplace.json")["plugins"]
    plugin = ROOT / listed["source"]
    settings, servers = (json.loads(change.text) for change in plan(tmp_path, "claude"))
    assert read(plugin / "hooks/hooks.json") == {"hooks": settings["hooks"]}
    assert read(plugin / ".mcp.json") == servers
