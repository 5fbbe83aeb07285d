"""Indexers read with no lock held, so one may write long after it has read."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from waypost.files import UNSTABLE, stable_stamp
from waypost.project import Project


def touch(path):
    os.utime(path)
    while stable_stamp(path) == UNSTABLE:
        time.sleep(0.01)


def start_refresh(pool, repo):
    """Stops just before its write. Returns a function that lets it finish."""
    stopped, go_on = Event(), Event()

    def progress(_, done, total):
        if done == total:
            stopped.set()
            assert go_on.wait(60)

    refresh = pool.submit(Project.open(repo.root, progress=progress).catalog.refresh)
    assert stopped.wait(60)
    return lambda: (go_on.set(), refresh.result())


def test_a_late_indexer_gives_way_to_one_that_changed_no_record(repo):
    cards = repo.root / ".waypost/cards"
    repo.card("one", "kind: risk\ntitle: One")
    repo.card("two", "kind: risk\ntitle: Two")
    touch(cards)
    repo.open().catalog.refresh()

    with ThreadPoolExecutor(2) as pool:
        touch(cards / "one.md")
        finish_first = start_refresh(pool, repo)
        touch(cards / "one.md")
        repo.open().catalog.refresh()
        touch(cards / "two.md")
        finish_second = start_refresh(pool, repo)
        finish_first()
        finish_second()

    assert repo.json("doctor")["healthy"]
