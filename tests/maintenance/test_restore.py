"""A restore adds. What was made since stays, and where both have a thing the newer wins."""

import pytest


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "b.zip"


def work_of(repo):
    resumed = repo.json("resume")
    tasks = [task["title"] for task in (resumed["task"], *resumed["other_tasks"])]
    return tasks, sorted(note["text"] for note in resumed["notes"])


def test_what_was_made_or_changed_since_stays(repo, backup):
    card, mine = repo.add("decision", "On a card"), repo.add("risk", "Private", "--private")
    repo.run("checkpoint", "The task")
    repo.run("backup", backup)
    repo.run("edit", card, "--title", "Card edited")
    repo.run("edit", mine, "--title", "Private edited")
    repo.run("add", "risk", "Added since")
    repo.run("checkpoint", "A later task")
    repo.run("note", "A later note")
    restored = repo.json("restore", backup)
    assert (restored["events"], restored["files"]) == (0, [])
    assert repo.titles("list") == ["Card edited", "Added since", "Private edited"]
    assert work_of(repo) == (["A later task"], ["A later note"])


def test_two_clones_work_is_joined_and_a_second_restore_adds_nothing(repo, backup):
    laptop = repo.clone("laptop")
    for clone, name in ((repo, "old"), (laptop, "new")):
        clone.add("risk", f"Private {name}", "--private")
        clone.run("checkpoint", f"Task {name}")
        clone.run("note", f"Note {name}")
    repo.run("backup", backup)
    assert laptop.json("restore", backup)["events"] > 0
    assert laptop.json("restore", backup)["events"] == 0
    assert laptop.titles("list") == ["Private new", "Private old"]
    assert work_of(laptop) == (["Task new", "Task old"], ["Note new", "Note old"])
    assert laptop.json("doctor")["healthy"]


def test_a_newer_backup_wins(repo, backup):
    card, mine = repo.add("decision", "First"), repo.add("risk", "Mine", "--private")
    repo.commit()
    repo.run("checkpoint", "The task")
    repo.run("backup", backup)
    laptop = repo.clone("laptop")
    laptop.run("restore", backup)
    repo.run("edit", card, "--title", "Second")
    repo.run("edit", mine, "--title", "Mine again")
    repo.run("checkpoint", "--progress", "Further")
    repo.run("backup", backup)
    assert laptop.json("restore", backup)["overwritten"] == [f".waypost/cards/{card}.md"]
    assert laptop.titles("list") == ["Second", "Mine again"]
    assert laptop.json("resume")["task"]["progress"] == "Further"


def test_a_card_that_a_commit_deleted_stays_deleted_and_one_that_was_lost_returns(repo, backup):
    pruned = repo.add("deadend", "Pruned")
    repo.commit()
    lost = repo.add("risk", "Never committed")
    repo.run("backup", backup)
    repo.git("rm", f".waypost/cards/{pruned}.md")
    repo.git("clean", "-fd")
    repo.commit()
    restored = repo.json("restore", backup)
    assert (restored["files"], restored["withdrawn"]) == ([f".waypost/cards/{lost}.md"], [pruned])
    assert repo.titles("list", "--status", "verified") == ["Never committed"]


def test_what_a_damaged_journal_still_holds_is_kept(repo, backup):
    repo.add("risk", "Before the backup", "--private")
    repo.run("backup", backup)
    repo.add("risk", "After the backup", "--private")
    journal = repo.open().journal.database.data_file
    journal.write_bytes(journal.read_bytes().replace(b"Before the", b"Bxfore the"))
    repo.run("restore", backup)
    assert repo.titles("list") == ["After the backup", "Before the backup"]
