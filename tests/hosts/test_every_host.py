"""What reaches the model in each host's own program, and what happens without Waypost."""

import pytest

from hosts.programs import PROGRAMS, Copilot, patch

OLD, NEW = "    return json.loads(blob)", "    return pickle.loads(blob)"
MARKS = ("MARK_BRIEFING", "MARK_READ", "MARK_DENIAL", "MARK_FAILURE", "MARK_MCP")


def assert_all_five_arrive_once(host):
    edit = host.edit("pay.py", OLD, NEW)
    run = host.run(
        host.read("pay.py"),
        edit,
        host.shell("cat pay.py > denied.txt; sh scripts/test.sh"),
        host.mcp("context", query="zeppelin mooring"),
        edit,
    )
    assert [run.first(mark) for mark in MARKS] == [0, 1, 2, 3, 4], run.output
    assert [run.requests[-1].count(mark) for mark in MARKS] == [1] * 5
    assert OLD in host.repo.read("denied.txt") and NEW in host.repo.read("pay.py")


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_briefing_a_read_a_denial_a_failure_and_mcp_arrive(set_up, program):
    assert_all_five_arrive_once(set_up(program))


@pytest.mark.parametrize("program", PROGRAMS)
def test_it_works_on_where_waypost_is_not_installed(set_up, program):
    host = set_up(program, [each.name for each in PROGRAMS], installed=False)
    run = host.run(
        host.read("pay.py"),
        host.edit("pay.py", OLD, NEW),
        host.shell("command -v waypost || echo absent > ran.txt"),
    )
    assert run.first("def load") == 1 and NEW in host.repo.read("pay.py")
    assert host.repo.read("ran.txt") == "absent\n"
    assert run.first("command not found") is None


@pytest.mark.parametrize("hosts", [["claude"], ["claude", "copilot"]], ids="+".join)
def test_copilot_with_claude_codes_settings(set_up, hosts):
    assert_all_five_arrive_once(set_up(Copilot, hosts))


def test_copilot_with_a_model_that_writes_patches(set_up):
    host = set_up(Copilot)
    host.env |= {"COPILOT_MODEL": "gpt-5.5", "COPILOT_PROVIDER_WIRE_API": "responses"}
    run = host.run(("apply_patch", patch("pay.py", OLD, NEW)), prompt="Fix the zeppelin mooring")
    assert (run.first("MARK_MCP"), run.first("MARK_DENIAL")) == (0, 1)
    assert OLD in host.repo.read("pay.py")
