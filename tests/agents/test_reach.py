"""A Waypost that is not on PATH, such as an editor's private copy, still serves the hosts."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from agents.stand_ins import Claude
from support.repo import Repo
from waypost_server.integrations import reach
from waypost_server.integrations.hosts import INTEGRATIONS
from waypost_server.integrations.set_up import set_up, take_out
from waypost_server.integrations.status import installed

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links")


@pytest.fixture
def off_path(monkeypatch, tmp_path):
    (folder := tmp_path / "bin").mkdir()
    for name in ("git", "sh"):
        (folder / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(folder))


def hook_hears(repo):
    """Whether the command in the settings, run by a shell, gives a read its record."""
    hooks = json.loads(repo.read(".claude/settings.json"))["hooks"]
    agent = Claude(repo)
    agent.run = lambda data: (
        subprocess.run(
            ["sh", "-c", hooks["PostToolUse"][0]["hooks"][0]["command"]],
            input=data,
            cwd=repo.root / "src",
            capture_output=True,
        ).stdout
    )
    # A busy machine can miss the hook's deadline.
    return any("[same-key]" in agent.read("src/pay.py").context for _ in range(8))


def test_it_is_set_up_with_no_path_in_a_shared_file_and_answers_in_every_worktree(memory, off_path):
    assert memory.json("integrate", "claude", "--apply")["answers"] is True
    memory.commit()
    assert os.path.dirname(sys.executable) not in memory.git("show")
    assert json.loads(memory.read(".mcp.json"))["mcpServers"]["waypost"]["command"] == "git"
    memory.git("worktree", "add", "--quiet", "../other")
    assert hook_hears(memory) and hook_hears(Repo(memory.root.parent / "other"))
    assert memory.json("doctor")["integrations"][0]["problem"] is None

    clone = memory.clone("clone")
    assert "cannot find Waypost" in clone.run("doctor").stdout
    assert clone.json("integrate", "claude", "--apply")["changes"] == []
    assert hook_hears(clone)


def test_a_teams_settings_are_rewritten_once_and_can_still_be_taken_out(repo, request):
    for host in INTEGRATIONS:
        repo.run("integrate", host, "--apply")
    path = os.environ["PATH"]
    request.getfixturevalue("off_path")
    assert not any(host.finds_waypost for host in installed(repo.root))
    assert all(set_up(repo.root, host, apply=True).answers for host in INTEGRATIONS)
    assert [host.problem for host in installed(repo.root)] == [None] * len(INTEGRATIONS)
    editor = json.loads(repo.read(".vscode/mcp.json"))["servers"]["waypost"]
    assert editor["args"] == ["-C", "${workspaceFolder}", "waypost", "mcp"]
    assert 'args = ["waypost", "mcp"]' in repo.read(".codex/config.toml")

    os.environ["PATH"] = path  # a teammate who has it installed
    assert not any(set_up(repo.root, host, apply=False).changes for host in INTEGRATIONS)
    for host in INTEGRATIONS:
        take_out(repo.root, host)
    assert repo.git("status", "--porcelain") == ""


def test_an_alias_whose_copy_is_gone_is_taken_over_and_starts_no_other_command(repo, off_path):
    set_up(repo.root, "claude", apply=True)
    repo.git("config", "alias.waypost", "!/gone/python -P -m waypost_server.git_command")
    assert not installed(repo.root)[0].finds_waypost
    reach.relink(repo.root)
    assert installed(repo.root)[0].finds_waypost
    refused = subprocess.run(["git", "waypost", "list"], cwd=repo.root, capture_output=True)
    assert refused.returncode == 2 and b"only starts" in refused.stderr


def test_a_hook_that_does_not_answer_is_reported(repo, off_path, tmp_path):
    (broken := tmp_path / "bin/waypost").write_text("#!/bin/sh\nexit 1\n")
    broken.chmod(0o755)
    answer = repo.json("integrate", "claude", "--apply")
    assert answer["answers"] is False and "did not answer" in answer["warnings"][0]
