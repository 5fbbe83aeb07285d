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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_other_encodings_and_line_ends_read_the_same(repo, encoding):
    text = adr("Café queue", "Rejeté").replace("\n", "\r\n")
    repo.write("docs/adr/0001-QUEUE.MD", text.encode(encoding))
    [record] = read(repo).values()
    assert (record.title, record.status) == ("Café queue", "rejected")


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
