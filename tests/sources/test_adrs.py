"""Decision records in a repository: found by `init`, and read in place ever after."""

import pytest

from waypost.sources.adr.recognition import discover


def adr(title, status="Accepted", decision="We will."):
    return (
        f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\nLoad.\n\n## Decision\n\n{decision}\n"
    )


def decisions(repo):
    records = repo.json("list", "--kind", "decision")["records"]
    return {record["origin"]["path"].rpartition("/")[2]: record for record in records}


def read(repo, folder="docs/adr"):
    """The records by file name, in this process."""
    repo.write(".waypost/config.toml", f'[adr]\nfolders = ["{folder}"]\n')
    return {e.path.removeprefix(f"{folder}/"): e.record for e in repo.open().catalog.all()}


def test_an_adr_is_read_in_place_and_follows_its_file(shop):
    shop.write("docs/adr/0001-retry.md", adr("1. Retry", decision="In `src/pay.py`, not `old.py`."))
    assert shop.json("init")["adr_folders"] == ["docs/adr"]
    [before] = shop.json("why", "src/pay.py")["records"]
    assert (before["title"], [pin["path"] for pin in before["pins"]]) == ("Retry", ["src/pay.py"])
    assert not list(shop.root.glob(".waypost/cards/*"))

    shop.replace("docs/adr/0001-retry.md", "Accepted", "Deprecated")
    shop.write("docs/adr/later/0002-queue.md", adr("2. Queue", "Proposed"))
    now = decisions(shop)
    assert (now["0001-retry.md"]["id"], now["0001-retry.md"]["status"]) == (before["id"], "retired")
    assert now["0002-queue.md"]["status"] == "candidate"
    assert "Queue" not in shop.run("review").stdout

    (shop.root / "docs/adr/0001-retry.md").unlink()
    assert list(decisions(shop)) == ["0002-queue.md"]


def test_an_identifier_is_only_suggested_and_pinning_leaves_the_adr_alone(shop):
    text = adr("Retry", decision="`Gateway.charge` retries, `refund` does not, nor `no_such`.")
    shop.write("docs/adr/0001-retry.md", text)
    shop.run("init")
    shown = shop.json("show", "adr-0001")
    assert (shown["pins"], shown["suggested_pins"]) == ([], ["src/pay.py::Gateway.charge"])

    shop.run("pin", "adr-0001", "src/pay.py::Gateway.charge")
    assert shop.titles("why", "src/pay.py:3") == ["Retry"]
    assert shop.json("show", "adr-0001")["suggested_pins"] == []
    assert shop.read("docs/adr/0001-retry.md") == text


def test_an_identifier_that_two_files_define_is_not_suggested(shop):
    shop.write("src/old.py", shop.read("src/pay.py"))
    shop.write("docs/adr/0001-retry.md", adr("Retry", decision="`Gateway.charge` retries."))
    shop.commit()
    shop.run("init")
    assert shop.json("show", "adr-0001")["suggested_pins"] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (adr("Poll", "Superseded by [the queue](0002-queue.md)"), adr("Queue")),
        (adr("Poll", "Superseded by ADR-0002 on 2024-01-03"), adr("Queue")),
        (adr("Poll", "Superseded by:\n\n- [the queue](./0002-queue.html)"), adr("Queue")),
        (adr("Poll", "Superseded"), adr("Queue", "Accepted\n\nSupersedes [1](0001-poll.md)")),
        (adr("Poll"), adr("Queue", "Accepted. Supersedes ADR-1, and amends ADR-3.")),
        (adr("Poll") + "\n## Links\n\n* Superseded by [ADR-2](0002-queue.md)", adr("Queue")),
        (adr("Poll", ""), adr("Queue", decision="This ADR supersedes ADR-0001.")),
        (adr("Poll", "Superseded", "It was replaced by ADR 2."), adr("Queue")),
        ("---\nstatus: accepted\nsuperseded_by: 2\n---\n# Poll\n", adr("Queue")),
        (adr("Poll", "Superseded"), "# Queue\n\n- Status: accepted\n- Supersedes: 0001-poll\n"),
    ],
)
def test_the_successor_holds_the_link_whichever_of_them_names_the_other(repo, old, new):
    repo.write("docs/adr/0001-poll.md", old)
    repo.write("docs/adr/0002-queue.md", new)
    repo.write("docs/adr/0003-other.md", adr("Other"))
    poll, queue, other = read(repo).values()
    assert (poll.status, queue.targets("supersedes")) == ("superseded", [poll.id])
    assert poll.links == other.links == ()


@pytest.mark.parametrize(
    ("whole", "partly"),
    [
        ("Superseded by number 2", "Superseded by 2 (in part)"),
        ("Ersetzt durch Nr. 2", "Teilweise ersetzt durch 2"),
        ("Remplacé par le n° 2", "Remplacé en partie par 2"),
        ("Reemplazado por 2", "Parcialmente reemplazado por 2"),
        ("Substituído pela 2", "Substituído em parte pela 2"),
        ("Sostituito dal 2", "Sostituito parzialmente da 2"),
        ("Vervangen door 2", "Gedeeltelijk vervangen door 2"),
        ("Ersatt av 2", "Delvis ersatt av 2"),
        ("Erstattet af 2", "Delvist erstattet af 2"),
        ("Korvattu päätöksellä 2", "Osittain korvattu päätöksellä 2"),
        ("Zastąpiony przez 2", "Częściowo zastąpiony przez 2"),
        ("Nahrazeno č. 2", "Částečně nahrazeno č. 2"),
        ("Felváltotta: 2", "Részben felváltotta: 2"),
        ("2 ile değiştirildi", "2 ile k\u0131smen değiştirildi"),
        ("Digantikan oleh 2", "Digantikan sebagian oleh 2"),
        ("Được thay thế bởi 2", "Được thay thế một phần bởi 2"),
        ("Заменено на 2", "Частично заменено на 2"),
        ("Замінено рішенням №2", "Частково замінено на 2"),
        ("已被2号取代", "已被 ADR-2 部分取代"),
        ("ADR-2により置き換え", "ADR-2により一部置換"),
        ("2번으로 대체됨", "ADR-2로 일부 대체됨"),
    ],
)
def test_each_language_names_a_successor_and_a_partial_one(repo, whole, partly):
    for name, status in (("1-poll", whole), ("2-queue", "Accepted"), ("3-push", partly)):
        repo.write(f"docs/adr/000{name}.md", adr(name, status))
    poll, queue, push = read(repo).values()
    assert (poll.status, push.status) == ("superseded", "verified")
    assert queue.targets("supersedes") == [poll.id]


@pytest.mark.parametrize(
    "status",
    [
        "Proposed\n\nSupersedes ADR-1",
        "Accepted\n\nPartially supersedes ADR-1",
        "Accepted\n\nSupersedes ADR-1 (its retries only)",
        "Accepted\n\nSupersedes ADR-1's schedule",
        "Accepted\n\nSupersedes: nothing, but extends ADR-1",
        "Accepted\n\nSupersedes the 1 draft that we had",
    ],
)
def test_a_proposal_or_a_partial_successor_leaves_the_old_one_in_force(repo, status):
    repo.write("docs/adr/0001-poll.md", adr("Poll"))
    repo.write("docs/adr/0002-queue.md", adr("Queue", status))
    assert read(repo)["0001-poll.md"].status == "verified"


def test_a_successor_that_is_not_here_still_ends_a_record(repo):
    repo.write(
        "docs/adr/0001-poll.md",
        "# Poll\n\n- Status: accepted\n- Date: x\n- By: us\n- Superseded by: 12",
    )
    assert read(repo)["0001-poll.md"].status == "superseded"


def test_copies_reviews_and_notes_never_come_into_force(repo):
    records = [
        "0001-queue.md",
        "0002-code-review.md",
        "0003-db-backup.md",
        "backup-and-restore/0008-restic.md",
        "testing/0004-pytest.md",
    ]
    strays = ["0001-queue.bak.md", "0001-queue copy.md", "0001-queue-review.md", "adr-2-review.md"]
    strays += [
        f"{folder}/0009-a.md" for folder in ("reviews", "backup", "meeting-notes", "examples")
    ]
    for name in (*records, *strays, "2024-01-02-meeting-notes.md", "archive/0005-old.md"):
        repo.write(f"docs/adr/{name}", adr("Use it"))
    repo.write("docs/adr/0006-x.md", adr("Review of ADR-0001"))
    repo.write("docs/adr/0007-x.md", "# Queues\n\n## Attendees\n\nAll\n\n## Decisions\n\nNone.\n")
    repo.write("docs/adr/2024-02-03-storage.md", "# Storage\n\nWe talked.\n")
    assert sorted(n for n, record in read(repo).items() if record.status == "verified") == records
    assert list(read(repo, "docs/adr/backup")) == ["0009-a.md"]


@pytest.mark.parametrize(
    ("document", "beside", "text"),
    [
        ("db/12-cache/README.md", "db/12-cache/kep.yaml", "---\ntitle: Cache\nstatus: {}\n"),
        ("0012-cache.md", "0012-cache.json", '{{\n\t"status": "{}"\n}}'),
        ("0012-cache.md", "0012-cache.meta.toml", 'status = "{}"'),
        ("12/index.md", "12/STATUS", "{}\n"),
    ],
)
def test_a_status_in_a_file_beside_the_document(repo, document, beside, text):
    repo.write(f"keps/{document}", "# Cache\n\n## Summary\n\nKeep it.\n")
    for status in ("rejected", "superseded"):
        repo.write(f"keps/{beside}", text.format(status))
        assert [record.status for record in read(repo, "keps").values()] == [status]


def test_two_adrs_that_supersede_each_other_make_no_cycle(repo):
    repo.write("docs/adr/0001-poll.md", adr("Poll", "Superseded by ADR 2"))
    repo.write("docs/adr/0002-queue.md", adr("Queue", "Superseded by ADR 1"))
    assert sum(len(record.links) for record in read(repo).values()) == 1


def test_templates_indexes_and_guides_are_not_records(repo):
    records = ["0005-use-go-templates.md", "7/index.adoc", "use-a-queue.md"]
    for name in (*records, "README.md", "index.md", "0000-template.md", "adr-template-de.md"):
        repo.write(f"docs/adr/{name}", adr("Use it"))
    repo.write("docs/adr/0/index.md", adr("ADR template"))
    repo.write("docs/adr/onboarding.md", "# Onboarding\n\nRead these first.\n")
    repo.write("docs/adr/0006-empty.md", "")
    assert sorted(read(repo)) == records


def test_an_unknown_status_and_a_conflict_are_reported_and_bind_nobody(repo):
    repo.write("docs/adr/0001-poll.md", adr("Poll", "Marinating"))
    repo.write("docs/adr/0002-queue.md", adr("Queue", "<<<<<<< a\nAccepted\n=======\n>>>>>>> b"))
    warnings = repo.json("init")["warnings"]
    assert warnings[0].startswith('docs/adr/0001-poll.md:3: Unknown status "Marinating"')
    assert warnings[1].startswith("docs/adr/0002-queue.md:5: It has an unresolved merge conflict")
    assert {record["status"] for record in decisions(repo).values()} == {"candidate"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings_and_line_ends_read_the_same(repo, encoding):
    text = adr("Café queue", "Rejeté").replace("\n", "\r\n")
    repo.write("docs/adr/0001-QUEUE.MD", text.encode(encoding))
    [record] = read(repo).values()
    assert (record.title, record.status) == ("Café queue", "rejected")


def test_bytes_that_are_not_utf_8_are_named_and_never_guessed_at(repo):
    repo.write("docs/adr/0001-queue.md", adr("Café queue").encode("cp1252"))
    repo.run("config", "adr.folders", "docs/adr")
    listed = repo.json("list")
    assert listed["records"][0]["title"] == "Caf\ufffd queue"
    assert "0001-queue.md:1: Byte 0xE9 is not UTF-8" in listed["warnings"][0]
    repo.write("rows.jsonl", '{"kind": "risk", "title": "Café"}'.encode("cp1252"))
    assert "line 1: Byte 0xE9 is not UTF-8" in repo.error("import", "rows.jsonl")["message"]


def test_secrets_and_escapes_never_reach_a_record(repo):
    token = "ghp_" + "a1" * 18
    repo.write("docs/adr/0001-token.md", adr(f"Use {token} \x1b]0;x\x07", decision=token))
    [record] = read(repo).values()
    assert token not in str(record)
    assert "\x1b" not in record.title


def test_nothing_is_read_from_outside_the_project_or_an_ignored_path(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/0001-theirs.md").write_text(adr("Theirs"))
    repo.write("docs/adr/0002-ours.md", adr("Ours"))
    repo.write("docs/adr/0003-hidden.md", adr("Hidden"))
    repo.write(".waypostignore", "*-hidden.md\n")
    (repo.root / "docs/adr/linked").symlink_to(tmp_path / "outside")
    (repo.root / "docs/adr/0004-link.md").symlink_to(tmp_path / "outside/0001-theirs.md")
    assert list(read(repo)) == ["0002-ours.md"]
    assert read(repo, "../outside") == {}
    assert "missing or ignored" in repo.open().catalog.problems()[0].message


def test_discovery_finds_decision_folders_and_leaves_other_documents_alone(repo):
    for path in (
        "docs/adr/storage/0001-a.md",
        "packages/web/docs/decisions/20240102-a.md",
        "docs/architecture/adr-001-a.md",
        "design/0001-a.md",
        "tests/fixtures/adr/0001-a.md",
        "tools/test-fixtures/adr/0001-a.md",
        "backups/docs/adr/0001-a.md",
        "docs/adr.old/0001-a.md",
        "docs/adr-reviews/0001-a.md",
        "docs/meetings/decisions/0001-a.md",
        "node_modules/x/docs/adr/0001-a.md",
    ):
        repo.write(path, adr("Use it"))
    repo.write("docs/tutorial/01-install.md", "# Install\n\n## Background\n\nRun it.\n")
    repo.write("rfcs/0001-a.md", "# A\n\nStatus: accepted\n\n## Motivation\n\nSpeed.\n")
    repo.write("docs/api/decisions/overview-of-trees.md", "# Decision trees\n\nCall `fit`.\n")
    repo.write("notes/log/0001-a.md", "# A\n")
    repo.write(".adr-dir", "notes/log\n")
    tree = repo.open().tree
    assert discover(tree, tree.paths()) == [
        *("design", "docs/adr", "docs/architecture", "notes/log", "packages/web/docs/decisions")
    ]
