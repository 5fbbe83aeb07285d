"""Moments that are easy to miss: a late start, a doubled event, a pipe, a notebook, a commit."""

import json
import sys

import pytest

from agents.stand_ins import SILENCE, Claude, Codex, Copilot, CopilotCli
from support.sandbox import read_only
from waypost.agents.hook import HookHandler
from waypost.values.event import HookEvent
from waypost.values.work import TaskUpdate

PAY = "src/pay.py"
ERROR = "_pickle.UnpicklingError: invalid load key, 'x'."
FIX = "Fix double charges\n\nEach retry made a new key, so the gateway saw a new charge."


@pytest.fixture
def task(memory):
    memory.open().tasks.checkpoint(TaskUpdate("Mend the ledger"))


@pytest.mark.parametrize("step", [lambda a: a.prompt("go on"), lambda a: a.edit(PAY, "3", "4")])
def test_a_briefing_whose_hook_never_finished_comes_with_the_next_event(quick, task, step):
    agent = quick(Claude)
    assert "Mend the ledger" in step(agent).context
    assert "Mend the ledger" not in agent.read(PAY).context + agent.start().context


def test_a_briefing_that_was_too_late_after_a_compaction_comes_next(quick, memory, task):
    agent = quick(Claude)
    agent.start(), agent.read(PAY)
    late = HookHandler(memory.open(), HookEvent("restart", "claude", "c1", room=9_000), deadline=0)
    assert not any(late.answer())
    told = agent.read(PAY).context
    assert "Mend the ledger" in told and "[slow-refunds]" in told


def test_reading_a_file_of_another_checkout_does_not_bring_its_task(quick, memory, task):
    memory.git("worktree", "add", "--quiet", "trees/other")
    told = quick(Claude, cwd=str(memory.root / "trees/other")).read(PAY).context
    assert "[same-key]" in told and "Mend the ledger" not in told


def test_a_compaction_that_is_reported_twice_counts_once(quick, task):
    agent = quick(Claude)
    for _ in range(2):
        assert "Mend the ledger" in agent.compact().context
        assert agent.compact() == SILENCE
        agent.prompt("go on")


@pytest.mark.parametrize("host", [Copilot, CopilotCli])
@pytest.mark.parametrize("order", [("claude", "copilot"), ("copilot", "claude")])
def test_copilot_hears_each_thing_once_from_whichever_hook_runs_first(quick, task, host, order):
    agent = quick(host)

    def from_both(step):
        agent.name = order[0]
        heard = step()
        agent.name = order[1]
        assert agent.resend(agent.sent[-1]) == SILENCE
        return heard

    assert "Mend the ledger" in from_both(agent.start).context
    assert "[slow-refunds]" in from_both(lambda: agent.read(PAY)).context
    assert "[no-pickle]" in from_both(lambda: agent.fail(ERROR)).context
    assert from_both(lambda: agent.write("x.py", "pickle.loads(x)")).denial


def test_copilot_cli_hears_at_a_prompt_and_sends_a_patch_as_bare_text(quick):
    agent = quick(CopilotCli)
    assert "[same-key]" in agent.prompt("Retry with the same idempotency key").context
    patch = "*** Begin Patch\n*** Add File: x.py\n+pickle.loads(x)\n*** End Patch\n"
    assert agent.tool("PreToolUse", "Edit", patch).denial


@pytest.mark.parametrize(
    ("command", "counts"),
    [
        ("pytest 2>&1 | tail -20", True),
        ("cd src && pytest |& grep -i error", True),
        ("pytest || true", True),
        ("pytest > log; tail log", True),
        ("pytest 2>&1\n", False),
        ("make && pytest", False),
        ("cat old.log | tail", False),
        ("git log | head", False),
    ],
)
def test_a_status_of_0_does_not_hide_a_failure(quick, command, counts):
    assert ("[no-pickle]" in quick(Claude).shell(command, ERROR).context) == counts


@pytest.mark.parametrize("command", [f"cat {PAY}", f"sed -n 10,11p {PAY}", r"type src\pay.py"])
def test_a_file_read_through_the_shell_counts(quick, command):
    assert "[slow-refunds]" in quick(Claude).shell(command).context


@pytest.mark.parametrize(
    ("edit", "denied"),
    [
        ({"cell_id": "plain"}, True),
        ({"cell_id": "cell-0"}, True),
        ({"cell_id": "has-it", "edit_mode": "insert", "cell_type": "code"}, True),
        ({"cell_id": "has-it"}, False),
        ({"cell_id": "prose"}, False),
        ({"cell_id": "plain", "edit_mode": "insert", "cell_type": "markdown"}, False),
        ({"cell_id": "plain", "edit_mode": "delete"}, False),
    ],
)
def test_a_notebook_edit_is_checked_as_its_cells_code(quick, memory, edit, denied):
    cells = [
        {"id": "plain", "cell_type": "code", "source": ["x = 1\n"]},
        {"id": "has-it", "cell_type": "code", "source": ["x = pickle.loads(blob)\n"]},
        {"id": "prose", "cell_type": "markdown", "source": "Notes"},
    ]
    memory.write("study.ipynb", json.dumps({"cells": cells, "metadata": {}}))
    memory.card("slow", "kind: risk\ntitle: It runs for an hour\nat: [study.ipynb]")
    input = {"notebook_path": "study.ipynb", "new_source": "y = pickle.loads(blob)", **edit}
    heard = quick(Claude).tool("PreToolUse", "NotebookEdit", input)
    assert ("study.ipynb:1" in heard.denial, "[slow]" in heard.context) == (denied, not denied)


def commit(agent, message):
    agent.repo.commit(message)
    return agent.shell(f"git add -A && git commit -m \"$(cat <<'EOF'\n{message}\nEOF\n)\"", "")


@pytest.mark.parametrize(
    ("host", "message"),
    [(Claude, FIX), (Codex, "fix: stale totals\n\nThe cache was read before the lock.")],
    ids=["a chain", "the past"],
)
def test_a_fix_that_explains_its_cause_gets_one_line_once(quick, host, message):
    agent = quick(host)
    [line] = commit(agent, message).context.split("\n")
    assert "could recur" in line and "`propose`" in line
    agent.compact()
    assert commit(agent, FIX) == SILENCE


@pytest.mark.parametrize(
    "message",
    [
        "Fix double charges",
        "Fix double charges\n\nSend the same key each time.\n\nFixes #12",
        "Fix a typo\n\nIt was there because of a hasty rename.",
        "Add refunds\n\nSupport asked for them, because mistakes happen.",
    ],
)
def test_other_commits_get_nothing(quick, message):
    assert commit(quick(Claude), message) == SILENCE


def test_only_a_commit_that_the_agent_just_made_counts(quick, memory, monkeypatch):
    memory.commit(FIX)
    agent = quick(Codex)
    assert agent.shell("pytest", "ok") == agent.shell("rg 'git commit'", "") == SILENCE
    assert agent.shell("git commit -m x", "Exit code: 1\nThe hook refused") == SILENCE
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00")
    assert commit(agent, FIX) == SILENCE


def test_a_setting_turns_the_line_off(quick, memory):
    memory.run("config", "hooks.fix_hint", "false")
    assert commit(quick(Claude), FIX) == SILENCE


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
@pytest.mark.parametrize(
    ("words", "tool"), [(["checkpoint", "Task"], "checkpoint"), (["add", "risk", "R"], "propose")]
)
def test_a_write_that_a_sandbox_refuses_points_to_the_mcp_tool(memory, words, tool):
    with read_only(memory.root / ".git") as options:
        assert f"MCP tool `{tool}`" in memory.error(*words, status=3, **options)["message"]
