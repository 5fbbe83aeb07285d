"""What only one host does, and the commands that ask a person first."""

import json
import shutil
from pathlib import Path

import pytest

from hosts.conftest import with_patience
from hosts.programs import Claude, Codex, OpenCode

PLUGIN = Path(__file__).parents[2] / "plugins/claude-code"
FIX = "Fix double charges\n\nEach retry made a new key, so the gateway saw a new charge."


def test_claude_codes_shell_and_notebooks(set_up, project):
    cell = {"id": "a", "cell_type": "code", "source": ["x = 1"], "metadata": {}, "outputs": []}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    project.write("study.ipynb", json.dumps(notebook))
    host = set_up(Claude)
    edit = {"notebook_path": host.absolute("study.ipynb"), "new_source": "x = pickle.loads(b)"}
    run = host.run(
        host.shell("sed -n 4,5p pay.py"),
        host.shell("sh scripts/test.sh 2>&1 | tail -5"),
        host.read("study.ipynb"),
        ("NotebookEdit", {**edit, "cell_id": "a"}),
        host.shell(f"git commit --allow-empty -m '{FIX}'"),
    )
    marks = ("MARK_READ", "MARK_FAILURE", "MARK_DENIAL", "could recur")
    assert [run.first(mark) for mark in marks] == [1, 2, 4, 5]
    assert "pickle" not in project.read("study.ipynb")


def test_mcp_follows_claude_code_into_a_worktree(set_up, project):
    host = set_up(Claude)
    run = host.run(
        ("ToolSearch", {"query": "select:EnterWorktree"}),
        ("EnterWorktree", {"name": "other"}),
        host.mcp("checkpoint", title="The other task"),
        host.shell("echo 'pickle.loads(x)' >> pay.py"),
        host.mcp("check"),
    )
    assert run.first("MARK_DENIAL") == 5
    assert "MARK_BRIEFING" in project.run("resume").stdout
    assert "The other task" in project.run("resume", cwd=".claude/worktrees/other").stdout


@pytest.fixture
def plugin(tmp_path):
    copy = shutil.copytree(PLUGIN, tmp_path / "plugin")
    hooks = copy / "hooks/hooks.json"
    hooks.write_text(with_patience(hooks.read_text()))
    return ["--plugin-dir", copy]


def test_the_plugin_works_in_a_subfolder(set_up, plugin):
    host = set_up(Claude, [])
    ask = "mcp__plugin_waypost_waypost__context", {"query": "zeppelin mooring"}
    run = host.run(host.read("pay.py"), ask, cwd="scripts", flags=plugin)
    assert [run.first(mark) for mark in ("MARK_BRIEFING", "MARK_READ", "MARK_MCP")] == [0, 1, 2]


def test_the_plugin_beside_the_projects_settings_says_each_thing_once(set_up, plugin):
    host = set_up(Claude)
    last = host.run(host.read("pay.py"), flags=plugin).requests[-1]
    assert (last.count("MARK_BRIEFING"), last.count("MARK_READ")) == (1, 1)


def test_codex_has_one_store_and_its_sandbox_points_to_mcp(set_up, project, monkeypatch, tmp_path):
    host = set_up(Codex)
    monkeypatch.setenv("WAYPOST_HOME", str(tmp_path / "stores"))
    host.env["WAYPOST_HOME"] = tmp_path / "stores"
    host.run(host.mcp("checkpoint", title="Saved over MCP"))
    assert "Saved over MCP" in project.run("resume").stdout
    del host.env["WAYPOST_HOME"]
    assert host.run(host.shell("waypost checkpoint x")).first("MCP tool `checkpoint`") == 1


@pytest.mark.parametrize(
    ("program", "asked"),
    [
        (Claude, "requested permissions to use Bash"),
        (Codex, "approval request failed"),
        (OpenCode, "permission requested: bash (waypost edit"),
    ],
    ids=["Claude", "Codex", "OpenCode"],
)
def test_an_agent_cannot_change_a_verified_record_unasked(set_up, project, program, asked):
    """With nobody there to answer, asking is refusing."""
    host = set_up(program)
    run = host.run(
        host.shell("waypost show zeppelin"),
        host.shell("waypost edit json --title Changed"),
        may_stop=True,
    )
    assert run.first("MARK_MCP") == 1
    assert "Changed" not in project.read(".waypost/cards/json.md")
    assert asked in run.output + run.requests[-1]


def test_opencodes_plugin_loosens_none_of_a_persons_rules(set_up):
    host = set_up(OpenCode)
    rules = {"*": "ask", "waypost retire*": "deny"}
    host.at_home(".config/opencode/config.json", json.dumps({"permission": {"bash": rules}}))
    run = host.run(host.shell("waypost retire json"), host.shell("touch x"), may_stop=True)
    assert "permission requested: bash (touch x)" in run.output
    assert "permission requested: bash (waypost" not in run.output
