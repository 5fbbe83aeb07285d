import subprocess
import sys
import zipfile

import pytest

from support.repo import Repo
from waypost.maintenance import archive, migration
from waypost.store import chain

WRITER = """
import itertools
from waypost.project import Project
from waypost.records.record import Record

project = Project.open(".")
for n in itertools.count():
    print(project.editor.add(Record(f"r{n}", "risk", f"Risk {n}")).entry.record.id, flush=True)
"""


def test_restore_brings_everything_back_and_first_saves_what_it_replaces(repo, tmp_path):
    card = repo.add("decision", "On a card")
    repo.add("risk", "Private", "--private")
    repo.run("checkpoint", "The task")
    repo.run("backup", tmp_path / "b.zip")
    repo.run("edit", card, "--title", "Edited since")
    repo.run("add", "risk", "Added since")

    saved = repo.json("restore", tmp_path / "b.zip")["saved"][0]
    assert repo.titles("list") == ["On a card", "Private"]
    assert repo.json("resume")["task"]["title"] == "The task"
    repo.run("restore", saved)
    assert repo.titles("list") == ["Edited since", "Added since", "Private"]
    assert repo.json("doctor")["healthy"]


def test_restore_replaces_a_damaged_journal(repo, tmp_path):
    repo.run("add", "risk", "A candidate")
    repo.run("backup", tmp_path / "b.zip")
    repo.open().journal.database.data_file.write_bytes(b"ruined")
    repo.run("restore", tmp_path / "b.zip")
    assert repo.titles("list") == ["A candidate"]


def test_a_new_clone_can_reach_restored_work(repo, tmp_path):
    repo.run("checkpoint", "The task")
    repo.run("backup", tmp_path / "b.zip")
    clone = repo.clone("new-laptop")
    clone.run("restore", tmp_path / "b.zip")
    assert clone.json("resume", "--from", "main")["task"]["title"] == "The task"


def test_a_backup_is_consistent_while_another_process_writes(repo, tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", WRITER], cwd=repo.root, stdout=subprocess.PIPE
    ) as writer:
        try:
            writer.stdout.readline()
            repo.run("backup", tmp_path / "b.zip")
        finally:
            writer.kill()
    saved = archive.unpack(tmp_path / "b.zip")
    assert len(saved.events) == sum("/cards/" in path for path in saved.files) > 0


@pytest.mark.parametrize(
    ("member", "change", "status"),
    [
        ("journal.jsonl", lambda data: data.replace(b"Second", b"Forged"), 2),
        ("journal.jsonl", lambda data: data.splitlines()[0], 2),
        ("files/../../escaped", lambda data: b"x", 2),
        ("files/.git/config", lambda data: b"x", 2),
        ("waypost-backup.json", lambda data: b"[]", 2),
        ("waypost-backup.json", lambda data: data.replace(b'"format": 1', b'"format": 2'), 3),
    ],
)
def test_restore_checks_the_archive_before_it_changes_anything(
    repo, tmp_path, member, change, status
):
    for title in ("First", "Second"):
        repo.run("add", "risk", title)
    repo.run("backup", tmp_path / "b.zip")
    with (
        zipfile.ZipFile(tmp_path / "b.zip") as good,
        zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad,
    ):
        members = {name: good.read(name) for name in good.namelist()}
        for name, data in (members | {member: change(members.get(member))}).items():
            bad.writestr(name, data)
    head = repo.open().journal.head()
    assert (
        "othing was changed"
        in repo.error("restore", tmp_path / "bad.zip", status=status)["message"]
    )
    assert repo.open().journal.head() == head


def test_backup_never_overwrites_another_kind_of_file(shop):
    assert shop.error("backup", "src/pay.py")["code"] == "file-exists"


def test_migrate_has_a_dry_run_and_backs_up_first(repo):
    repo.run("add", "risk", "Kept")
    assert repo.json("migrate") == {"from": 1, "to": 1, "backup": None}
    project = repo.open()
    with project.journal.database.writing() as table:
        table.put(chain.FORMAT_KEY, b"0")
    taken = []
    assert migration.migrate(project, dry_run=True, steps={0: taken.append}) == (0, 1, None)
    assert taken == []
    backup = migration.migrate(project, dry_run=False, steps={0: taken.append}).backup
    assert (len(taken), archive.unpack(backup).journal_format) == (1, 0)
    assert repo.json("migrate")["from"] == 1


def test_forget_removes_the_bytes_everywhere_local_and_names_what_remains(shop, tmp_path):
    id = shop.add(
        "risk", "Zanzibar merger", "--body", "Zanzibar signs in May", "--at", "src/pay.py:3"
    )
    shop.add("risk", "Stays")
    commit = shop.commit()
    side = Repo(shop.root.parent / "side")
    shop.git("worktree", "add", "-q", "-b", "side", str(side.root))
    side.run("search", "zanzibar")
    shop.run("used", id)
    shop.open().activity.record("agent", {"summary": f"Delivered {id}"})
    shop.run("backup", tmp_path / "b.zip")

    gone = shop.json("forget", id)
    local = shop.open().layout.local
    assert [f for f in local.rglob("*") if f.is_file() and b"anzibar" in f.read_bytes()] == []
    assert (gone["commits"], gone["backups"]) == ([commit], [str(tmp_path / "b.zip")])
    assert gone["other_cards"] == [str(side.root / gone["card"])]
    assert shop.titles("list") == ["Stays"]
    assert shop.json("doctor")["healthy"]
    shop.run("backup", tmp_path / "after.zip")
    shop.run("restore", tmp_path / "after.zip")
