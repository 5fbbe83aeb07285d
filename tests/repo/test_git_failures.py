"""When git cannot answer, every command that needs it says why."""

import os
import shutil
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
        assert "partial" in said(clone, *command.split()), command
    assert clone.json("doctor")["healthy"]


HOSTILE = """
    color.ui=always color.diff=always color.grep=always log.follow=true log.showRoot=false
    log.decorate=full log.date=relative log.abbrevCommit=true format.pretty=oneline core.abbrev=4
    diff.noprefix=true diff.renames=copies diff.renameLimit=1 diff.orderFile=/missing
    grep.lineNumber=true grep.column=true grep.patternType=perl submodule.recurse=true
    i18n.logOutputEncoding=UTF-16 status.showUntrackedFiles=no
"""


def test_no_setting_of_gits_changes_an_answer(shop):
    shop.write(
        "docs/adr/0001-refunds.md", "# 1. Refunds\n\nStatus: accepted\n\nUse `Gateway.refund`."
    )
    shop.run("config", "adr.folders", "docs/adr")
    id = shop.add("decision", "Try three times", "--at", "src/pay.py::Gateway.charge")
    shop.commit()
    shop.git("mv", "src/pay.py", "src/billing.py")
    shop.git("mv", "docs/adr/0001-refunds.md", "docs/adr/0001-refund-once.md")
    shop.replace("src/billing.py", "range(3)", "range(9)")
    shop.commit("Fix the retries\n\nThree were too few when the gateway restarts.")
    questions = [
        ("why", "src/billing.py:4"),
        ("show", id, "--history"),
        ("show", "adr-0001"),
        ("impact", "--since", "HEAD~"),
        ("check", "--all"),
        ("review",),
    ]
    plain = [shop.json(*question) for question in questions]
    shutil.rmtree(shop.open().layout.derived)
    for setting in HOSTILE.split():
        shop.git("config", *setting.split("="))
    env = {"GIT_ICASE_PATHSPECS": "1", "GIT_GLOB_PATHSPECS": "1", "GIT_TRACE": "1"}
    assert [shop.json(*question, env=env) for question in questions] == plain
