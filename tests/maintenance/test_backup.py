import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support.repo import Repo
from waypost.maintenance import archive
from waypost.text.source import SourceText
from waypost.values.pin import Place
from waypost.values.record import Record

WRITER = """
import itertools
from waypost.project import Project
from waypost.values.record import Record

project = Project.open(".")
for n in itertools.count():
    print(project.editor.add(Record(f"r{n}", "risk", f"Risk {n}")).entry.record.id, flush=True)
"""


def test_restore_brings_back_nothing_withdrawn_unless_asked(repo, tmp_path):
    ids = [repo.add("decision", "Mine", "--private"), repo.add("decision", "Ours")]
    ids.append(repo.json("add", "risk", "Proposed")["id"])
    repo.run("backup", tmp_path / "b.zip")
    repo.run("retire", *ids[:2])
    repo.run("reject", ids[2])

    def statuses():
        return [record["status"] for record in repo.json("list")["records"]]

    assert repo.json("restore", tmp_path / "b.zip")["withdrawn"] == ids
    assert statuses() == ["retired", "retired", "rejected"]
    repo.run("restore", tmp_path / "b.zip", "--reinstate")
    assert statuses() == ["verified", "verified", "candidate"]


def test_restore_warns_of_another_projects_backup_but_not_of_a_clones(repo, tmp_path):
    repo.run("backup", tmp_path / "b.zip")
    assert repo.clone("copy").run("restore", tmp_path / "b.zip").stderr == ""
    other = Repo(tmp_path / "other")
    other.git("init", "--quiet")
    other.write(".waypost/config.toml", "")
    other.commit("Another start")
    assert 'another project, "repo"' in other.run("restore", tmp_path / "b.zip").stderr


def test_migrate_converts_what_the_first_release_guessed_and_leaves_damage_alone(repo):
    text = "---\r\nkind: risk\r\ntitle: Café “x”\r\n---\r\n"
    old = {name: text.encode(name) for name in ("cp1252", "utf-16-le", "utf-16-be")}
    left = {"stray": text.encode() + b"\xe9", "russian": "---\nжизнь".encode("cp1251")}
    files = {id: repo.write(f".waypost/cards/{id}.md", data) for id, data in (old | left).items()}
    assert len(repo.json("migrate", "--dry-run")["cards"]) == 3
    assert files["cp1252"].read_bytes() == old["cp1252"]

    done = repo.json("migrate")
    assert {id: f.read_bytes() for id, f in files.items()} == dict.fromkeys(
        old, text.encode()
    ) | left
    assert [warning.split(": ")[0] for warning in done["warnings"]] == [
        ".waypost/cards/russian.md:2",
        ".waypost/cards/stray.md:5",
    ]
    assert archive.unpack(Path(done["backup"])).files[".waypost/cards/cp1252.md"] == old["cp1252"]


def test_pins_that_earlier_releases_made_in_legacy_files_are_migrated(repo):
    code = 'def greet(name):\n    text = "{}" + name\n    return text.upper()\n'
    project = repo.open()
    saved_and_read = {
        "Grüße": ("cp1252", "cp1252"),
        "жизнь": ("cp1251", "cp1252"),
        "挨拶": ("cp932", "cp932"),
    }
    for word, (id, read_as) in saved_and_read.items():
        data = repo.write(f"{id}.py", code.format(word).encode(id)).read_bytes()
        as_it_read = SourceText(f"{id}.py", data.decode(read_as))
        pin = project.editor.capture(Place(f"{id}.py", "greet"), as_it_read)
        project.editor.add(Record(id, "risk", id, pins=(pin,)))
    assert "waypost migrate" in repo.run("doctor").stdout
    assert repo.json("migrate")["repinned"] == ["cp1251", "cp1252", "cp932"]
    assert [r["pins"][0]["state"] for r in repo.json("list")["records"]] == ["intact"] * 3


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


def test_migrate_has_a_dry_run_and_backs_up_first(shop):
    shop.write("ship.py", "def ship(order):\n    return send(order)\n")
    id = shop.add("risk", "Two files", "--at", "src/pay.py:2-8", "--at", "ship.py::ship")
    card, spaced = f".waypost/cards/{id}.md", shop.read(f".waypost/cards/{id}.md")
    assert shop.json("migrate")["backup"] is None
    shop.replace(card, "\n\n  - ", "\n  - ")
    (shop.root / ".waypost/format").unlink()
    planned = shop.json("migrate", "--dry-run")
    assert (planned["spaced"], planned["created"]) == ([card], [".waypost/format"])
    before = (shop.root / card).read_bytes()
    assert "waypost migrate" in shop.run("doctor").stdout
    assert archive.unpack(Path(shop.json("migrate")["backup"])).files[card] == before
    assert shop.read(card) == spaced


@pytest.mark.parametrize("id", ["auth", "rate-limit"])
def test_forget_leaves_activity_that_only_has_the_same_letters(repo, id):
    repo.card(id, "kind: risk\ntitle: T")
    project = repo.open()
    for data in ({"paths": [f"o{id}.py", f"{id}/a.py"]}, {"summary": f"Fix {id}.py and {id}s"}):
        project.activity.record("prompt", data)
    project.log.set("told", {"heard": {id: []}}, 60)
    project.log.set("not told", {"heard": {f"o{id}": []}}, 60)
    repo.run("forget", id)
    assert len(list(project.activity.recent())) == 2
    assert (project.log.get("told"), bool(project.log.get("not told"))) == (None, True)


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
