"""One flipped bit, with the file's time unchanged, is never served."""

import os
import random
import sys

import lmdb
import pytest

from waypost.errors import StoreError
from waypost.maintenance import doctor
from waypost.operations import work
from waypost.operations.status import status
from waypost.store import chain, seal
from waypost.store.checked import TWIN
from waypost.store.database import Damaged, Database
from waypost.store.salvage import salvage
from waypost.store.table import LmdbTable


@pytest.fixture
def large_files(monkeypatch):
    """A small file is summed whole. Only its header is here, so that the checksums must act."""
    monkeypatch.setattr(seal, "_SMALL_FILE_BYTES", 0)
    monkeypatch.setattr(seal, "_HEADER_BYTES", 200)


def flip(file, needle, at, bit=1):
    """In every copy of the page."""
    before, data = file.stat(), file.read_bytes()
    assert needle in data
    changed = needle[:at] + bytes([needle[at] ^ bit]) + needle[at + 1 :]
    with open(file, "r+b") as opened:
        opened.write(data.replace(needle, changed))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_key_or_value_is_read_as_written_or_not_at_all(tmp_path, large_files, rounds):
    rng = random.Random(3)
    items = {b"k%d" % rng.randrange(10**9): rng.randbytes(20) for _ in range(600)}
    for number in range(rounds(30)):
        database = Database(tmp_path / str(number))
        with database.writing() as table:
            for item in items.items():
                table.put(*item)
        key = rng.choice(sorted(items))
        needle = rng.choice([key + items[key], TWIN + key])
        flip(database.data_file, needle, rng.randrange(len(needle)), 1 << rng.randrange(8))
        with pytest.raises(Damaged), database.reading() as table:
            for key in rng.sample(sorted(items), len(items)):
                assert table.get(key) == items[key]


def test_a_scan_misses_no_key(tmp_path, large_files):
    database = Database(tmp_path / "store")
    with database.writing() as table:
        table.put(b"a/first", b"1")
        table.put(b"a/last", b"2")
    flip(database.data_file, b"a/last2", 0, 2)
    with pytest.raises(Damaged), database.reading() as table:
        list(table.scan(b"a/"))


@pytest.fixture
def noted(repo):
    project = repo.open()
    for number in range(1, 5):
        work.add_note(project, f"Note {number}", None, None)
    return project


def notes(repo):
    return [note.text for note in repo.open().tasks.notes()]


LOOKUP = chain.SUBJECTS + chain.name_digest("branches") + 2 * chain.position(1)
JOURNAL_FLIPS = {  # what is flipped, and the notes that it costs
    "the head's number": (b'head[5,"', 5, []),
    "the head's key": (b'head[5,"', 3, []),
    "the format": (b"format1", 6, []),
    "a lookup": (LOOKUP, 5, []),
    "an envelope's key": (b'e/\0\0\0\0\0\0\0\3{"seq"', 9, []),
    "an envelope": (b'{"seq":3,"time":"2', 17, ["Note 2"]),
    "the last envelope": (b'{"seq":5,"time":"2', 17, ["Note 4"]),
    "a payload": (b"Note 3", 0, ["Note 3"]),
}


@pytest.mark.parametrize(("needle", "at", "lost"), JOURNAL_FLIPS.values(), ids=JOURNAL_FLIPS)
def test_the_journal_reports_and_doctor_saves_all_that_is_sound(
    large_files, repo, noted, needle, at, lost
):
    before = notes(repo)
    flip(noted.journal.database.data_file, needle, at, 2)
    with pytest.raises(StoreError, match="is damaged"):
        repo.open().branches.known()
        work.add_note(repo.open(), "Over another event", None, None)
    project = repo.open()
    project.refresh()
    assert "is damaged" in project.warnings[0]

    repairs = doctor._salvage(project)
    assert notes(repo) == [text for text in before if text not in lost]
    assert [said.endswith(": a note.") for said in repairs[1:]] == [True] * len(lost)


def test_damage_beside_the_chain_is_mended_unasked(repo, noted):
    before = notes(repo)
    flip(noted.journal.database.data_file, TWIN + b"head", 2)
    assert notes(repo) == before
    flip(noted.layout.journal_seal, b" 5 ", 1)
    assert notes(repo) == before


def test_a_status_says_that_the_work_could_not_be_read(large_files, repo, noted):
    noted.refresh()
    flip(noted.journal.database.data_file, b"Note 3", 0)
    assert "is damaged" in status(repo.open()).degraded[0]


def test_events_are_salvaged_from_a_file_that_lmdb_cannot_open(noted):
    database = noted.journal.database
    data = bytes(8192) + database.data_file.read_bytes()[8192:]
    assert salvage(data, database.sealed_head) == (list(noted.journal.after()), [])


def test_a_write_by_the_first_release_is_checked_and_kept(repo, noted):
    database = noted.journal.database
    with database.alone(), lmdb.open(str(database.data_file), subdir=False, lock=False) as env:
        event = chain.Event(0, "2026-01-01T00:00:00Z", "cli", "", "test", "old", {})
        with env.begin(write=True) as transaction:
            event = chain.append(LmdbTable(transaction), event)
    assert repo.open().journal.about("old") == [event]
    assert len(notes(repo)) == 4


def test_lost_activity_is_reported(repo):
    project = repo.open()
    project.activity.record_edits({"first.py": 1})
    flip(project.log.database.data_file, b"first.py", 0)
    shown = repo.json("activity")
    assert (shown["events"], "activity is lost" in shown["warnings"][0]) == ([], True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows guards mapped files")
@pytest.mark.parametrize("store", ["log", "cache"])
def test_doctor_clears_a_store_that_would_kill_its_reader(repo, store):
    project = repo.open()
    project.activity.record_edits({"first.py": 1})
    project.cache.update({"name": 1})
    database = getattr(project, store).database
    os.truncate(database.data_file, 2 * os.sysconf("SC_PAGE_SIZE"))
    database.seal.renew()  # as if the disk had lost the pages without a trace
    assert repo.json("doctor", "--fix")["healthy"]
    repo.run("activity")
    repo.run("resume")


def test_a_small_store_that_only_has_a_new_time_is_kept(repo):
    project = repo.open()
    project.activity.record_edits({"first.py": 1})
    os.utime(project.log.database.data_file, (1, 1))
    assert repo.json("activity")["events"][0]["paths"] == ["first.py"]
