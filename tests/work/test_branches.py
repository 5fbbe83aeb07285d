"""A checkpoint stays reachable, and stays with its own branch."""

import subprocess

import pytest

from waypost.operations import maintenance, work
from waypost.store.chain import NewEvent
from waypost.values.work import Task, TaskUpdate
from waypost.work.state import CHECKPOINT


def save(repo, branch, title):
    repo.git("switch", "--quiet", branch)
    work.checkpoint(repo.open(), TaskUpdate(title))


def title(repo, branch=None):
    task = work.resume(repo.open(), branch).task
    return task and task.title


def titles(repo):
    """Of every branch that has a task, as seen on it both before and after one more write."""
    found = {}
    for branch in repo.git("branch", "--format=%(refname:short)").split():
        repo.git("switch", "--quiet", branch)
        found[branch] = title(repo)
    for branch in found:
        repo.git("switch", "--quiet", branch)
        work.add_note(repo.open(), "A later write", None, None)
        assert title(repo) == found[branch]
    return {branch: task for branch, task in found.items() if task}


@pytest.fixture
def two(repo):
    """Branches `a` and `b` have the tasks A and B. `c` has none."""
    for name in "abc":
        repo.git("branch", name)
    save(repo, "a", "A")
    save(repo, "b", "B")
    repo.git("switch", "main")
    return repo


MOVES = {
    "-m a x; -m x y": {"y": "A", "b": "B"},
    "-M a b": {"b": "A"},
    "-M b a": {"a": "B"},
    "-M c a": {"b": "B"},
    "-m a x; -m b a; -m x b": {"a": "B", "b": "A"},
    "-m a x; a": {"x": "A", "b": "B"},
    "-c a x; -m a y": {"y": "A", "b": "B"},
    "-c a x; -D a": {"b": "B"},
    "-c a x; -D a; -m x a": {"b": "B"},
    "-C a b": {"a": "A"},
    "-C b a": {"b": "B"},
    '-m a é/"x".y': {'é/"x".y': "A", "b": "B"},
}


@pytest.mark.parametrize("moves", MOVES)
def test_work_goes_with_a_rename_and_never_with_a_copy(two, moves):
    for move in moves.split("; "):
        two.git("branch", *move.split())
    assert titles(two) == MOVES[moves]


def test_a_copy_has_work_of_its_own_and_reflogs_may_expire(two):
    two.git("branch", "-c", "a", "x")
    two.git("branch", "-c", "b", "unused")
    save(two, "x", "X")
    two.git("branch", "-m", "a", "y")
    two.git("reflog", "expire", "--all", "--expire=all")
    assert titles(two) == {"y": "A", "b": "B", "x": "X"}


def test_the_work_of_an_earlier_branch_of_the_same_name_can_be_asked_for(two):
    two.git("branch", "-D", "a")
    two.git("branch", "a")
    save(two, "a", "Second")
    assert (title(two, "a"), title(two, "a~1")) == ("Second", "A")
    assert two.error("resume", "--from", "a~2")["code"] == "unknown-branch"


def test_work_is_kept_while_gits_config_is_locked(two):
    lock = two.write(".git/config.lock", "")
    save(two, "c", "C")
    for old, new in ("cx", "ay"):  # git renames the branch, and then fails
        subprocess.run(["git", "branch", "-m", old, new], cwd=two.root, capture_output=True)
    lock.unlink()
    assert titles(two) == {"x": "C", "y": "A", "b": "B"}
    two.git("branch", "a")
    two.git("branch", "c")
    assert titles(two) == {"x": "C", "y": "A", "b": "B"}


def test_restored_work_goes_to_its_branches_in_a_new_clone(two, tmp_path):
    save(two, "main", "Main")
    two.git("branch", "-m", "a", "renamed")
    two.git("branch", "-D", "b")
    two.git("branch", "b")
    two.run("backup", tmp_path / "b.zip")
    clone = two.clone("clone")
    work.add_note(clone.open(), "Which tags this clone's main", None, None)
    clone.run("restore", tmp_path / "b.zip")
    clone.git("switch", "renamed")
    clone.git("switch", "b")
    assert titles(clone) == {"main": "Main", "renamed": "A"}
    assert title(clone, "b~1") == "B"


def test_work_that_the_first_release_could_not_tag_is_taken_up_once(repo):
    journal, task = repo.open().journal, Task(title="Old").to_json()
    journal.append(NewEvent("work.branch", "branches", {"key": "untagged:x", "name": "x"}))
    data = {"task": task, "baseline": {}, "absorbs": []}
    journal.append(NewEvent(CHECKPOINT, "work:untagged:x", data))
    repo.git("branch", "x")
    assert titles(repo) == {"x": "Old"}
    repo.git("branch", "-m", "x", "y")
    repo.git("branch", "x")
    assert titles(repo) == {"y": "Old"}


def test_a_long_history_is_read_from_a_snapshot_that_changes_no_answer(repo, tmp_path, monkeypatch):
    project = repo.open()
    tasks = project.tasks
    tasks.checkpoint(TaskUpdate("Closed long ago", close=False), "old")
    tasks.checkpoint(TaskUpdate(close=True), "old")
    maintenance.back_up(project, tmp_path / "b.zip")
    for number in range(100):
        tasks.note(f"Note {number}", context="side" if number == 3 else "default")
        if number % 30 == 0:
            tasks.checkpoint(TaskUpdate(f"Task {number}", done=["Much"]))
    assert tasks.work() == tasks.history().current()
    assert work.resume(project, context="old").task.title == "Closed long ago"
    assert tasks.resolve("2").text == "Note 1"

    read = []
    about = project.journal.about
    monkeypatch.setattr(
        project.journal, "about", lambda *a, **k: read.extend(found := about(*a, **k)) or found
    )
    assert tasks.note("Next").id == "n101"
    assert 0 < len(read) < 40

    project.journal.database.data_file.unlink()
    repo.run("restore", tmp_path / "b.zip")
    assert repo.open().tasks.notes() == []
