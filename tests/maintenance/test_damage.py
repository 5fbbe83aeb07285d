"""A store that is full, read-only, deleted or damaged. Reads go on; writes fail clearly."""

import os
import shutil
import sys

import pytest

from support.sandbox import read_only
from waypost.errors import StoreError
from waypost.store import chain
from waypost.values.record import Record

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows guards mapped files")


@pytest.fixture
def stored(repo):
    repo.add("decision", "On a card")
    repo.run("add", "risk", "First candidate", "--body", "FIRST-BODY")
    repo.run("add", "risk", "Second candidate")
    repo.run("status")
    return repo


def journal_file(repo):
    return repo.open().journal.database.data_file


def rot(file, change):
    """Damage that the file's size and time do not show."""
    before = file.stat()
    file.write_bytes(change(file.read_bytes()))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


DAMAGE = {
    "emptied": lambda file: os.truncate(file, 0),
    "truncated": lambda file: os.truncate(file, 2 * 4096),
    "deleted": lambda file: file.unlink(),
    "all stores deleted": lambda file: shutil.rmtree(file.parent.parent),
    "zeroed": lambda file: file.write_bytes(
        file.read_bytes()[:8192].ljust(file.stat().st_size, b"\0")
    ),
    "garbage": lambda file: file.write_bytes(b"garbage!" * file.stat().st_size),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damage_under_a_running_process_degrades_and_starts_no_second_journal(stored, damage):
    running = stored.open()
    running.refresh()
    damage(journal_file(stored))

    running.refresh()
    assert [entry.record.title for entry in running.catalog.all()] == ["On a card"]
    assert "journal" in running.catalog.degraded[0]
    with pytest.raises(StoreError, match="doctor --fix"):
        running.editor.add(Record("", "risk", "Refused"))
    compiled = stored.json("compile", "on a card")
    assert "On a card" in compiled["text"]
    assert compiled["warnings"][0].startswith("Degraded.")
    assert stored.error("note", "Refused", status=3)["code"] == "store-damaged"
    assert stored.json("doctor", status=1)["findings"][0]["code"] == "journal-damaged"

    assert stored.json("doctor", "--fix")["repairs"]
    stored.run("add", "risk", "Accepted")
    running.refresh()
    assert (len(running.catalog.all()), running.catalog.degraded) == (2, [])


def test_doctor_names_the_first_bad_event_and_fix_salvages_the_rest(stored):
    rot(journal_file(stored), lambda data: data.replace(b"FIRST-BODY", b"FIRST-B0DY"))
    damaged = journal_file(stored).read_bytes()
    assert "event 2 is the first bad one" in stored.run("doctor", status=1).stdout
    assert "Salvaged 2 events of 3" in stored.run("doctor", "--fix").stdout
    assert stored.titles("list") == ["On a card", "Second candidate"]
    [kept] = stored.open().layout.local.glob("journal-damaged-*")
    assert kept.read_bytes() == damaged


def test_a_copied_repository_is_checked_and_trusted(stored, tmp_path):
    shutil.copytree(stored.root, tmp_path / "copy", copy_function=shutil.copy)
    assert stored.json("list", cwd=tmp_path / "copy") == stored.json("list")


def test_a_truncated_index_is_rebuilt_unasked(stored):
    running, before = stored.open(), stored.json("list")
    running.refresh()
    os.truncate(running.index.database.data_file, 4096)
    running.refresh()
    assert len(running.catalog.all()) == 3
    assert stored.json("list") == before


def test_a_rotten_index_is_rebuilt_in_the_middle_of_a_read(stored):
    before = stored.json("list")
    rot(
        stored.open().index.database.data_file,
        lambda data: data.replace(b"On a card", b"On a cart"),
    )
    stored.open().index.database.seal.renew()  # as in a file too large to be summed whole
    assert stored.json("list") == before


def test_doctor_finds_an_index_that_differs_from_the_cards_and_rebuilds_it(stored):
    before = stored.json("list")
    with stored.open().index.database.writing() as table:
        table.delete(b"tactive")
    assert stored.json("doctor", status=1)["findings"][0]["code"] == "index-damaged"
    stored.run("doctor", "--rebuild")
    assert stored.json("list") == before


def test_a_newer_journal_is_refused_and_left_alone(stored):
    database = stored.open().journal.database
    database.on_commit = lambda table: database.seal.note
    with database.writing() as table:
        table.put(chain.FORMAT_KEY, b"2")
    before = database.data_file.read_bytes()
    for words in (["note", "x"], ["migrate"], ["doctor", "--fix"]):
        assert "Upgrade Waypost" in stored.error(*words, status=3)["message"]
    assert stored.titles("list") == ["On a card"]
    assert database.data_file.read_bytes() == before


def test_a_read_only_git_folder_still_reads_and_refuses_writes(stored):
    stored.card("fresh", "kind: risk\ntitle: Not yet indexed")
    with read_only(stored.root / ".git") as sandboxed:
        listed = stored.json("list", **sandboxed)
        refusal = stored.error("add", "risk", "T", "--verified", status=3, **sandboxed)
    assert len(listed["records"]) == 4
    assert "read-only" in listed["warnings"][0]
    assert (refusal["code"], "WAYPOST_HOME" in refusal["message"]) == ("store-read-only", True)
    assert len(stored.titles("list")) == 4


def full_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))


def test_a_full_disk_still_reads_and_a_failed_write_changes_nothing(stored, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would cache half a module
    stored.card("fresh", "kind: risk\ntitle: Not yet indexed")
    listed = stored.json("list", before=full_disk)
    assert (len(listed["records"]), listed["warnings"][0][:9]) == (4, "Degraded.")
    assert "disk is full" in stored.error("retire", "fresh", status=3, before=full_disk)["message"]
    assert stored.json("show", "fresh")["status"] == "verified"
    assert stored.json("doctor")["healthy"]
