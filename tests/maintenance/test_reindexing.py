"""A server has a child process build a large index."""

import pytest

from waypost.maintenance.child_indexer import index_in_child
from waypost.project import Project
from waypost.records.card import files
from waypost.records.index import schema

CARDS = 2_100


@pytest.fixture
def large(repo):
    for number in range(CARDS):
        repo.card(f"note-{number}", f"kind: knowledge\ntitle: Note {number}")
    return repo


def test_the_child_reads_the_cards_and_reports_its_progress(large, monkeypatch):
    read, steps, read_card = [], [], files.read_card
    monkeypatch.setattr(files, "read_card", lambda *args: read.append(args) or read_card(*args))
    project = Project.open(
        large.root, progress=lambda *step: steps.append(step), index_in_child=index_in_child
    )

    assert project.catalog.count(schema.ACTIVE) == CARDS
    assert len(read) < CARDS / 2
    assert ("Indexing records", CARDS, CARDS) in steps


def test_when_the_child_fails_the_server_indexes_for_itself(large, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", str(large.root))  # no Python starts with that

    project = Project.open(large.root, index_in_child=index_in_child)

    assert project.catalog.count(schema.ACTIVE) == CARDS
