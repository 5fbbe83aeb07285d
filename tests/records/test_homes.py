"""Where a record lives: the journal, a card, or another checkout."""

import shutil

import pytest

from support.repo import Repo
from waypost.errors import InputError
from waypost.records.index.freshness import ALWAYS_SWEEP_CARDS
from waypost.records.write.transaction import RecordWrite


def cards(repo):
    return sorted(file.stem for file in (repo.root / ".waypost/cards").glob("*.md"))


def test_a_candidate_gets_its_card_when_verified(shop):
    id = shop.json("add", "decision", "Retry with one key", "--at", "src/pay.py:2-8")["id"]
    assert (cards(shop), shop.titles("why", "src/pay.py:3")) == ([], [])
    shop.run("verify", id[-6:])
    assert (cards(shop), shop.titles("why", "src/pay.py:3")) == ([id], ["Retry with one key"])


def test_a_private_record_has_no_card_until_it_is_shared(repo):
    id = repo.add("knowledge", "Staging is slow on Mondays", "--private")
    assert (cards(repo), repo.titles("search", "staging")) == ([], ["Staging is slow on Mondays"])
    assert repo.json("share", id)["private"] is False
    assert cards(repo) == [id]


def test_a_fresh_clone_needs_no_set_up_and_stays_clean(shop):
    shop.add("decision", "Retry with one key", "--at", "src/pay.py::Gateway.charge")
    shop.commit()
    clone = shop.clone("clone")
    assert clone.titles("why", "src/pay.py:4") == ["Retry with one key"]
    assert clone.git("status", "--porcelain") == ""


def test_a_card_on_another_branch_is_left_out_but_a_dead_end_still_guards(repo):
    repo.git("switch", "-c", "attempt")
    decision = repo.add("decision", "Shard the queue")
    repo.add("deadend", "Queue in a table")
    repo.commit()
    repo.git("switch", "main")
    assert repo.titles("list") == ["Queue in a table"]
    excluded = repo.json("compile", "shard the queue")["excluded"]
    assert {"id": decision, "reason": "not-in-this-checkout"} in excluded
    repo.run("share", decision)
    assert repo.titles("list") == ["Queue in a table", "Shard the queue"]


def test_worktrees_share_the_journal_and_not_the_cards(repo):
    other = Repo(repo.root.parent / "other")
    repo.git("worktree", "add", "-q", "-b", "other", str(other.root))
    repo.run("add", "risk", "A candidate")
    repo.add("risk", "With a card")
    assert other.titles("list") == ["A candidate"]


def test_branches_that_edit_different_records_merge_and_the_index_follows(repo):
    one, two = repo.add("risk", "One"), repo.add("risk", "Two")
    repo.commit()
    repo.git("switch", "-c", "side")
    repo.run("edit", one, "--title", "Uno")
    repo.add("risk", "Three")
    repo.commit()
    repo.git("switch", "main")
    repo.run("edit", two, "--title", "Dos")
    repo.commit()
    assert sorted(repo.titles("list")) == ["Dos", "One"]
    repo.git("merge", "--no-edit", "side")
    assert sorted(repo.titles("list")) == ["Dos", "Three", "Uno"]


def test_a_large_store_never_serves_a_card_retired_in_place(repo):
    for number in range(ALWAYS_SWEEP_CARDS + 1):
        repo.card(f"n{number}", f"kind: risk\ntitle: Topic {number}\nstatus: verified")
    repo.run("status")
    repo.replace(".waypost/cards/n7.md", "verified", "retired")
    project = repo.open()
    project.refresh(sweep=False)
    assert "n7" not in [hit.view.record.id for hit in project.search.find("topic 7")]


def test_a_broken_card_is_reported_left_alone_and_blocks_nothing(repo):
    broken = repo.card("broken", "kind: risk\ntitle: a: b")
    huge = repo.card("huge", "kind: risk\ntitle: Huge", "x" * 300_000)
    before = broken.read_bytes(), huge.read_bytes()
    repo.add("risk", "Sound")
    listed = repo.run("list")
    assert "Sound" in listed.stdout
    assert ".waypost/cards/broken.md:3:" in listed.stderr
    assert ".waypost/cards/huge.md:1:" in listed.stderr
    assert repo.error("verify", "broken")["code"] == "invalid-card"
    assert (broken.read_bytes(), huge.read_bytes()) == before


def test_a_newer_schema_is_read_and_never_rewritten(repo):
    file = repo.card("later", "schema: 2\nkind: risk\ntitle: From later")
    before = file.read_bytes()
    assert repo.titles("list") == ["From later"]
    assert repo.error("retire", "later")["code"] == "card-too-new"
    assert file.read_bytes() == before


def test_a_write_refuses_to_overwrite_a_change_made_since_the_read(repo):
    id, project = repo.add("risk", "Mine"), repo.open()
    held = project.writer.load(project.catalog.find(id))
    repo.replace(f".waypost/cards/{id}.md", "title: Mine", "title: Theirs")
    with pytest.raises(InputError, match="changed by someone else"):
        project.writer.save(RecordWrite("edited", held.record._replace(title="Lost"), held))
    assert repo.titles("list") == ["Theirs"]


def test_a_rewrite_keeps_windows_line_ends(repo):
    file = repo.write(".waypost/cards/win.md", b"---\r\nkind: risk\r\ntitle: T\r\n---\r\nBody\r\n")
    repo.run("retire", "win")
    assert b"status: retired\r\n" in file.read_bytes()
    assert b"\n" not in file.read_bytes().replace(b"\r\n", b"")


def test_waypost_home_moves_the_stores_one_folder_a_repository(repo, tmp_path):
    home = {"WAYPOST_HOME": str(tmp_path / "home")}
    clone = repo.clone("clone")
    repo.run("add", "risk", "Here only", env=home)
    assert clone.json("list", env=home)["records"] == []
    assert len(list((tmp_path / "home").iterdir())) == 2
    assert not list((repo.root / ".git").glob("waypost*"))


def test_a_folder_without_git_works_and_hides_its_stores(tmp_path):
    folder = Repo(tmp_path / "notes")
    folder.write("a/plan.txt", "one\ntwo\n")
    folder.run("init")
    folder.run("add", "risk", "Plans slip", "--at", "plan.txt:2", "--verified", cwd="a")
    folder.run("checkpoint", "Plan")
    assert folder.titles("why", "a/plan.txt") == ["Plans slip"]
    folder.git("init", "--quiet")
    assert "local" not in folder.git("status", "--porcelain", "--untracked-files=all")


def test_an_empty_repository_and_a_detached_head_work(plain_repo):
    plain_repo.run("init")
    plain_repo.add("risk", "Unborn")
    plain_repo.run("checkpoint", "Start")
    assert plain_repo.json("resume")["task"]["title"] == "Start"
    plain_repo.git("checkout", "--quiet", "--detach", plain_repo.commit())
    assert plain_repo.json("status")["branch"] == "detached HEAD"
    assert "Unborn" in plain_repo.json("compile", "unborn")["text"]


def test_a_repository_without_waypost_is_never_written_to(plain_repo):
    before = sorted(plain_repo.root.rglob("*"))
    for command in (["list"], ["add", "risk", "T"], ["compile", "x"], ["checkpoint", "T"]):
        assert "waypost init" in plain_repo.error(*command)["message"]
    assert sorted(plain_repo.root.rglob("*")) == before


def test_deleting_the_index_loses_nothing(repo):
    repo.run("add", "risk", "A candidate")
    repo.add("risk", "A card")
    before = repo.json("list")
    shutil.rmtree(repo.open().layout.derived)
    assert repo.json("list") == before
