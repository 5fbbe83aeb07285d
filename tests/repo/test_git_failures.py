"""When git cannot answer, every command that needs it says why."""

import os
import subprocess

import pytest

from support.repo import WAYPOST

REFUSED = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}


def said(repo, *command, env=None):
    done = subprocess.run(
        [*WAYPOST, *command], cwd=repo.root, env=os.environ | (env or {}), capture_output=True
    )
    return (done.stdout + done.stderr).decode()


@pytest.fixture
def changed(shop):
    shop.add("decision", "Retry", "--at", "src/pay.py::Gateway.charge")
    shop.commit("Record it")
    shop.replace("src/pay.py", "range(3)", "range(9)")
    shop.commit("Try more often\n\nThe gateway drops calls, because it restarts at night.")
    shop.replace("src/pay.py", "range(9)", "range(5)")
    shop.commit("Try less often")
    return shop


@pytest.mark.parametrize(
    "command",
    [
        "check",
        "check --staged",
        "check --since HEAD~1",
        "mine",
        "why src/pay.py:4",
        "show retry --history",
        "abandon Title --reason Slow",
        "add risk Title --from HEAD~1",
        "doctor",
    ],
)
def test_a_repository_that_git_refuses_is_named(changed, command):
    text = said(changed, *command.split(), env=REFUSED)
    assert "safe.directory" in text
    assert "No commit" not in text


def test_a_partial_clone_is_named(changed):
    changed.git("config", "uploadpack.allowFilter", "true")
    clone = changed.clone("partial", "--filter=blob:none")
    for command in ("check --since HEAD~2", "why src/pay.py:4", "doctor"):
        assert "partial clone" in said(clone, *command.split()), command
    assert clone.json("doctor")["healthy"]
