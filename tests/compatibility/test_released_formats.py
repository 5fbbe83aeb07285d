"""What a release stored must open, whole, in every later one.

Never change a `format-*` folder. When a format changes, add a folder for the new one.
`format-1.1` is format 1 with its optional additions, such as checksums and `confirmed`.
`format-1.2` adds `on-merge`, `when`, confirmations beside pins, subfolders and private links.
"""

import gzip
import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from waypost.records.index import schema
from waypost_server.cli.example import CACHED_AUTH

RELEASES = sorted(Path(__file__).parent.glob("format-*"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def project(plain_repo, release, expected):
    shutil.copytree(release / "project", plain_repo.root, dirs_exist_ok=True)
    plain_repo.commit()
    plain_repo.git("config", "branch.main.waypost", expected["branch_tag"])
    return plain_repo


def as_then(now, then):
    """Today's value, without the fields that have been added since."""
    if isinstance(then, dict):
        return {key: as_then(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [as_then(*pair) for pair in zip(now, then, strict=True)]
    return now


def assert_whole(project, expected):
    project.run("migrate")
    now = project.json("list") | project.json("resume") | {"branch_tag": expected["branch_tag"]}
    assert as_then(now, expected) == expected
    assert project.json("doctor")["healthy"]


def test_its_cards_and_journal_open_whole(project, release, expected):
    journal = gzip.decompress((release / "journal.mdb.gz").read_bytes())
    project.write(".git/waypost/journal/data.mdb", journal)
    assert_whole(project, expected)


def test_its_backup_restores(project, release, expected):
    shutil.rmtree(project.root / ".waypost/cards")
    project.run("restore", release / "backup.zip")
    assert_whole(project, expected)


def test_its_export_imports_to_the_same_cards(project, release):
    shutil.rmtree(project.root / ".waypost/cards")
    project.run("import", release / "export.jsonl", "--keep-status")
    rows = (release / "export.jsonl").read_text(encoding="utf-8").splitlines()
    then = [json.loads(row) for row in rows]
    now = [json.loads(row) for row in project.run("export", "--private").stdout.splitlines()]
    assert as_then(now, then) == then


def test_its_anchors_and_fingerprints_still_find_their_code(project):
    project.git("mv", "src/pay.py", "src/billing.py")
    project.replace("src/billing.py", "def charge", "import os\n\n\ndef capture")
    assert "Retry with the same key" in project.titles("why", "src/billing.py:6")
    project.write("src/worker.py", CACHED_AUTH.replace("threading.local()", "Local()"))
    [finding] = project.json("check", status=1)["findings"]
    assert finding["message"] == "Dead end: Cache tokens per thread. Leaks across tenants."


def test_the_index_format_is_raised_whenever_its_terms_change(plain_repo):
    """Or an upgrade would go on using terms that the old version made."""
    shutil.copytree(RELEASES[0] / "project", plain_repo.root, dirs_exist_ok=True)
    with plain_repo.open().catalog.reading() as reader:
        weights = [(term, list(reader.postings(term).weights)) for term in reader.terms("")]
    digest = sha256(json.dumps(weights).encode()).hexdigest()[:12]
    assert (schema.FORMAT.partition("-")[0], digest) == ("9", "5830552f66fa")
