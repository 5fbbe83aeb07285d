"""Real processes write at once, and are killed at random."""

import json
import random
import subprocess
import sys

import pytest

from support.repo import WAYPOST
from waypost.errors import StoreError
from waypost.project import Project
from waypost.store.chain import NewEvent

WRITER = """
import itertools, os
from waypost.project import Project
from waypost.values.record import Record

project = Project.open(".")
for n in itertools.count():
    status = ("verified", "candidate")[n % 2]
    draft = Record("", "risk", f"{os.getpid()} {n}", "Whole. " * 200 + "The end.", status)
    print(project.editor.add(draft).entry.record.id, flush=True)
"""

HOLDER = """
import sys
from waypost.project import Project
from waypost.store.chain import NewEvent

journal = Project.open(".").journal
with journal.writing():
    journal.append(NewEvent("test", "held", {}))
    print("holding", flush=True)
    sys.stdin.read()
"""


def start(repo, script):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", script], cwd=repo.root, text=True, **pipes)


def test_killed_writers_lose_no_acknowledged_write_and_leave_no_half_card(repo, rounds):
    rng, acknowledged = random.Random(7), []
    writers = [start(repo, WRITER) for _ in range(8)]
    for _ in range(rounds(20)):
        # Waiting for another writer's progress lets the victim reach a point that nobody chose.
        acknowledged.append(rng.choice(writers).stdout.readline())
        assert acknowledged[-1], "a writer failed"
        victim = writers.pop(rng.randrange(8))
        victim.kill()
        acknowledged += victim.communicate()[0].splitlines(keepends=True)
        writers.append(start(repo, WRITER))
    for writer in writers:
        writer.kill()
        acknowledged += writer.communicate()[0].splitlines(keepends=True)

    records = repo.json("list")["records"]
    assert {line[:-1] for line in acknowledged if line[-1] == "\n"} <= {r["id"] for r in records}
    assert all(record["body"].endswith("The end.") for record in records)
    assert repo.json("doctor")["healthy"]


def test_eight_first_starts_at_once_all_succeed(repo):
    repo.card("there", "kind: risk\ntitle: Already there")
    commands = [["add", "risk", f"Risk {n}"] if n % 2 else ["note", f"Note {n}"] for n in range(8)]
    running = [
        subprocess.Popen([*WAYPOST, *words, "--json"], cwd=repo.root, stdout=subprocess.PIPE)
        for words in commands
    ]
    assert all("id" in json.loads(process.communicate()[0]) for process in running)
    assert (len(repo.titles("list")), len(repo.json("note")["notes"])) == (5, 4)


def test_a_live_writer_is_waited_for_with_a_deadline_and_a_killed_one_blocks_nobody(repo):
    repo.add("risk", "Before")
    still_open = repo.open().journal
    before = still_open.head()
    with start(repo, HOLDER) as holder:
        assert holder.stdout.readline() == "holding\n"
        with pytest.raises(StoreError, match="Another Waypost process"):
            Project.open(repo.root, lock_timeout=0.05).journal.head()
        holder.kill()
    assert still_open.head() == before
    repo.add("risk", "After")
    # LMDB's own lock, which a dead process never releases on macOS, is not in use.
    assert not list(still_open.database.folder.glob("*lock*"))


def test_a_writer_that_dies_as_it_commits_does_not_cost_the_activity_log(repo):
    repo.open().activity.record_edits({"a.py": 1})
    dying = """
import os
from waypost.project import Project

log = Project.open(".").log
log.database.seal.renew = lambda note: os._exit(9)
log.set("last", "words", 60)
"""
    assert subprocess.run([sys.executable, "-c", dying], cwd=repo.root).returncode == 9
    assert repo.json("activity")["events"][0]["paths"] == ["a.py"]


def test_an_event_with_a_known_key_is_not_appended_again(repo):
    journal = repo.open().journal
    assert journal.append(NewEvent("test", "subject", {"try": 1}, key="once"))
    assert journal.append(NewEvent("test", "subject", {"try": 2}, key="once")) is None
    assert [event.data for event in journal.about("subject")] == [{"try": 1}]
