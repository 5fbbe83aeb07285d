"""Windows' rules for files, imitated: a file is as long as its map, and stays put while open."""

import os
import sys
from pathlib import Path

import lmdb
import pytest

from waypost import files
from waypost.operations import maintenance, work
from waypost.store import environment

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def refusal():
    error = PermissionError(13, "The process cannot access the file")
    error.winerror = 32
    return error


@pytest.fixture(autouse=True)
def windows_rules(monkeypatch):
    real_open = lmdb.open

    def lengthening_open(path, **options):
        env = real_open(path, **options)
        if not options["readonly"]:
            with open(path, "r+b") as file:
                file.truncate(env.info()["map_size"])
        return env

    def unless_mapped(change):
        def guarded(*args, **options):
            mapped = Path("/proc/self/maps").read_text()
            if any(f"{arg}\n" in mapped for arg in args if isinstance(arg, Path)):
                raise refusal()
            return change(*args, **options)

        return guarded

    monkeypatch.setattr(lmdb, "open", lengthening_open)
    monkeypatch.setattr(environment, "STAYS_OPEN", False)
    for name in ("replace", "unlink", "truncate"):
        monkeypatch.setattr(os, name, unless_mapped(getattr(os, name)))


def test_a_store_is_no_longer_than_what_it_holds(repo):
    for number in range(13):
        work.add_note(project := repo.open(), f"Note {number}", None, None)
    assert project.journal.database.data_file.stat().st_size < 1 << 20


def test_a_store_that_was_left_long_shrinks_and_keeps_its_events(repo):
    work.add_note(repo.open(), "Before", None, None)
    file = repo.open().journal.database.data_file
    os.truncate(file, 4 << 40)
    work.add_note(repo.open(), "After", None, None)
    assert (len(repo.open().tasks.notes()), file.stat().st_size < 1 << 20) == (2, True)


def test_a_server_keeps_no_store_open_so_any_can_be_replaced(repo, tmp_path):
    id = repo.add("risk", "To forget", "--private")
    server = repo.open()
    server.activity.record_edits({"a.py": 1})
    server.cache.update({"name": 1})
    assert (len(server.catalog.all()), server.cache.get("name")) == (1, 1)
    assert list(server.activity.recent())
    assert str(repo.root) not in Path("/proc/self/maps").read_text()

    maintenance.back_up(repo.open(), tmp_path / "b.zip")
    maintenance.forget(repo.open(), id)
    server.refresh()
    assert server.catalog.all() == []
    maintenance.restore(repo.open(), tmp_path / "b.zip", reinstate=True)
    assert maintenance.diagnose(repo.open(), rebuild=True).healthy
    server.refresh()
    assert (len(server.catalog.all()), server.warnings) == (1, [])


def test_a_card_is_replaced_once_its_reader_has_closed_it(tmp_path, monkeypatch):
    refusals, replace = [refusal(), refusal()], os.replace

    def busy_at_first(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(os, "replace", busy_at_first)
    files.write_atomically(tmp_path / "card.md", b"new")
    assert (refusals, (tmp_path / "card.md").read_bytes()) == ([], b"new")
