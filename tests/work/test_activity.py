import subprocess
import time
from contextlib import ExitStack, contextmanager

import pytest

from support.repo import WAYPOST, wait_for
from waypost.store import log


@contextmanager
def watching(repo, windows=1):
    with ExitStack() as stack:
        for _ in range(windows):
            process = subprocess.Popen([*WAYPOST, "watch"], cwd=repo.root, stderr=subprocess.PIPE)
            stack.enter_context(process)
            stack.callback(process.terminate)
            assert b"Watching" in process.stderr.readline()
        yield


def told(repo):
    return [str(happening) for happening in repo.open().activity.recent()][::-1]


def test_edits_commits_and_switches_are_recorded_once_with_two_windows(shop):
    shop.write(".gitignore", "*.log\n")
    shop.commit()
    with watching(shop, windows=2):
        for path in (".env", "run.log", "node_modules/x/a.js", "new/deep/b.py", "src/pay.py"):
            shop.write(path, "content = 'never stored'\n")
        wait_for(lambda: told(shop) == ["Created new/deep/b.py; changed src/pay.py"])
        commit = shop.commit("Rework payments")
        wait_for(lambda: len(told(shop)) > 1)
        on_main = told(shop)
        shop.git("switch", "-c", "next")
        wait_for(lambda: told(shop))
    assert on_main[1:] == [f"Commit {commit[:10]}: Rework payments"]
    assert told(shop) == ["Switched from main to next"]
    assert b"never stored" not in shop.open().activity.log.database.data_file.read_bytes()


def test_created_changed_and_deleted_files_are_told_apart(repo):
    for path in ("kept.py", "gone.py", "replaced.py"):
        repo.write(path, "x = 1\n")
    repo.commit()
    with watching(repo):
        repo.write("new.py", "x = 1\n")
        for path in ("gone.py", "replaced.py"):
            (repo.root / path).unlink()
        wait_for(lambda: told(repo) == ["Created new.py; deleted gone.py, replaced.py"])
        for path in ("new.py", "kept.py", "replaced.py"):
            repo.write(path, "x = 22\n")
        wait_for(
            lambda: told(repo) == ["Created new.py; changed kept.py, replaced.py; deleted gone.py"]
        )
    repo.write(".waypostignore", "gone.py\n")
    [event] = repo.json("activity")["events"]
    assert (event["created"], event["deleted"]) == (["new.py"], [])


def test_a_large_checkout_is_one_event(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    repo.git("switch", "-c", "large")
    for number in range(2000):
        repo.write(f"d{number % 50}/f{number}.txt", b"x")
    repo.commit()
    repo.git("switch", "main")
    with watching(repo):
        repo.git("switch", "large")
        wait_for(lambda: told(repo))
        repo.write("d7/f7.txt", b"edited")
        wait_for(lambda: len(told(repo)) > 1)
    assert told(repo) == ["Switched from main to large", "Changed d7/f7.txt"]


def test_a_group_is_bounded_and_ignore_rules_apply_again_on_reading(repo):
    repo.open().activity.record_edits({f"a/{number}.py": 1 for number in range(250)} | {"b.py": 1})
    [event] = repo.json("activity")["events"]
    assert (len(event["paths"]), event["count"]) == (100, 251)
    repo.write(".waypostignore", "a/\n")
    assert (
        "a/" not in repo.run("compile", "--scenario", "resume").stdout + repo.run("activity").stdout
    )


def test_activity_expires_and_the_log_is_bounded(repo, monkeypatch):
    monkeypatch.setattr(log, "MAX_ENTRIES", 150)
    activity = repo.open().activity
    with activity.log.writing():
        for number in range(200):
            activity.record("agent", {"summary": f"Old {number}"})
    assert told(repo) == [f"Old {number}" for number in range(50, 200)]
    later = time.time() + 31 * log.DAY
    monkeypatch.setattr(time, "time", lambda: later)
    activity.record("agent", {"summary": "New"})
    assert told(repo) == ["New"]


@pytest.mark.parametrize(("enabled", "expected"), [("true", ["Changed a.py"]), ("false", [])])
def test_a_person_can_turn_it_off_without_touching_the_repository(repo, enabled, expected):
    repo.run("config", "activity.enabled", enabled)
    repo.open().activity.record_edits({"a.py": 1})
    assert told(repo) == expected
    assert repo.git("status", "--porcelain") == ""
