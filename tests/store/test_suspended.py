"""A process that is suspended while it holds a lock stops nobody from reading."""

import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from support.repo import wait_for
from waypost.errors import StoreError
from waypost.operations import work
from waypost.project import Project
from waypost.store.lock import is_suspended

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no Ctrl-Z")

HOLDER = """
import os, signal
from waypost.project import Project

with Project.open(".").{}():
    os.kill(os.getpid(), signal.SIGSTOP)
"""
HOLDS = ["journal.writing", "index.database.writing"]
if sys.platform == "linux":  # elsewhere a reader is not known
    HOLDS.append("index.database.reading")


@contextmanager
def suspended_in(repo, transaction):
    command = [sys.executable, "-c", HOLDER.format(transaction)]
    with subprocess.Popen(command, cwd=repo.root) as holder:
        try:
            wait_for(lambda: is_suspended(holder.pid))
            yield holder.pid
        finally:
            holder.send_signal(signal.SIGCONT)


@pytest.mark.parametrize("transaction", HOLDS)
def test_reads_go_on_and_name_the_process(repo, transaction):
    repo.add("risk", "On a card")
    repo.add("risk", "Private", "--private")
    running = Project.open(repo.root, lock_timeout=3600)  # so waiting it out cannot pass
    with suspended_in(repo, transaction) as pid:
        repo.card("since", "kind: risk\ntitle: Since")
        running.refresh()
        titles = sorted(entry.record.title for entry in running.catalog.all())
        assert titles == ["On a card", "Private", "Since"]
        assert f"process {pid} is suspended" in running.warnings[0]
        compiled = repo.json("compile", "on a card")
        assert "On a card" in compiled["text"]
        assert f"kill -CONT {pid}" in compiled["warnings"][0]
    repo.add("risk", "Later", "--private")
    running.refresh()
    assert (len(running.catalog.all()), running.warnings) == (4, [])
    assert running.index.database is not None


def test_a_write_is_refused_and_names_the_process(repo):
    with (
        suspended_in(repo, "journal.writing") as pid,
        pytest.raises(StoreError, match=f"process {pid} is suspended"),
    ):
        work.add_note(Project.open(repo.root, lock_timeout=3600), "Refused", None, None)
