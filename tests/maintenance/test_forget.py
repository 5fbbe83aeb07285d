"""After `forget`, a record's words are in none of Waypost's own files, and do not come back."""

import zipfile

WORDS = "Customer Zorblatt owes money since May"


def holders(repo, *more):
    def content(file):
        if not zipfile.is_zipfile(file):
            return file.read_bytes()
        with zipfile.ZipFile(file) as zipped:
            return b"".join(map(zipped.read, zipped.namelist()))

    folders = [repo.open().layout.local, repo.root / ".waypost", *more]
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return [file for file in files if b"zorblatt" in content(file).lower()]


def test_it_takes_the_notes_and_decisions_that_a_record_came_from_and_keeps_the_rest(repo):
    repo.run("note", WORDS)
    repo.run("note", "The sandbox drops every second POST")
    repo.run("checkpoint", "Billing", "--decision", WORDS, "--pending", f"Ask why: {WORDS}")
    repo.run("checkpoint", "--progress", "Half way")
    repo.run("note", "Still open")
    repo.run("distill")
    assert repo.json("forget", "customer-zorblatt")["notes"] == 1
    repo.run("distill")
    assert holders(repo) == []
    resumed = repo.json("resume")
    assert resumed["task"]["progress"] == "Half way"
    assert resumed["task"]["pending"] == ["Ask why: [forgotten]"]
    assert resumed["task"]["absorbed"] == ["The sandbox drops every second POST"]
    assert [note["text"] for note in resumed["notes"]] == ["Still open"]
    assert repo.json("doctor")["healthy"]


def test_it_reaches_drafts_links_and_the_copies_that_were_set_aside(repo, tmp_path):
    id, other = repo.add("risk", WORDS, "--private"), repo.add("risk", "Other", "--private")
    repo.run("link", other, "related", id)
    repo.run("edit", id, env={"EDITOR": "sh -c 'echo more >> $0; false'"}, status=2)
    drafts = repo.open().layout.local / "drafts/main"
    repo.write(drafts / f"record-{id}.md", f"---\ntitle: {WORDS}\n---\n")
    unrelated = repo.write(drafts / "new-risk-1.md", f"---\ntitle: Another\n---\nLike {id}\n")
    repo.run("backup", tmp_path / "b.zip")
    journal = repo.open().journal.database.data_file
    journal.write_bytes(
        b"ruined" + journal.read_bytes()[6:].replace(b"backup.made", b"backup.mode")
    )
    repo.run("restore", tmp_path / "b.zip")
    gone = repo.json("forget", id)
    assert (gone["linked_from"], gone["backups"]) == ([other], [str(tmp_path / "b.zip")])
    assert holders(repo) == []
    assert unrelated.read_text().endswith("Like [forgotten]\n")


def test_no_older_backup_brings_it_back_unasked_even_without_a_journal(repo, tmp_path):
    repo.run("note", WORDS)
    repo.run("distill")
    repo.run("verify", "customer-zorblatt")
    repo.run("backup", tmp_path / "b.zip")
    repo.run("forget", "customer-zorblatt")
    for _ in range(2):
        assert repo.json("restore", tmp_path / "b.zip")["forgotten"] == 1
        repo.run("distill")
        assert holders(repo) == []
        repo.open().journal.database.data_file.unlink()
    repo.run("restore", tmp_path / "b.zip", "--reinstate")
    assert repo.titles("list") == [WORDS]


def test_it_names_every_commit_and_site_whatever_git_is_told(repo):
    for setting in ("log.follow", "diff.renames"):
        repo.git("config", setting, "true")
    repo.git("config", "log.showRoot", "false")
    id = repo.add("risk", WORDS)
    card = f".waypost/cards/{id}.md"
    repo.git("switch", "-qc", "side")
    repo.git("add", ".")
    repo.git("mv", card, ".waypost/cards/first-name.md")
    commits = [repo.commit()]
    repo.git("mv", ".waypost/cards/first-name.md", card)
    commits.append(repo.commit())
    repo.run("site", "../site")
    gone = repo.json("forget", id)
    assert sorted(gone["commits"]) == sorted(commits)
    assert (gone["sites"], gone["files"]) == ([str(repo.root.parent / "site")], [card])
