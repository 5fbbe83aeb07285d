"""Asking the history in words."""

import json
import random
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from waypost import open_project
from waypost.errors import StoreError
from waypost.history.index import indexer, tables
from waypost.repo.git.stoppable import Stopped
from waypost.store.database import Database
from waypost.values.pin import Place
from waypost_server.mcp.connection import Connection

PAY = "src/pay.py"
REASON = "The gateway drops six calls in a row when it fails over."
POOL = "Pool connections to the bank"


@pytest.fixture
def indexed(monkeypatch):
    """The commits that have been read for the index."""
    read, terms_of = [], indexer.terms_of
    monkeypatch.setattr(
        indexer, "terms_of", lambda c, *rest: read.append(c.id) or terms_of(c, *rest)
    )
    return read


def add_commits(repo, messages):
    stream = "".join(
        f"commit refs/heads/main\ncommitter A <a@b.c> {4 * 10**9 + n} +0000\n"
        f"data {len(message)}\n{message}\n{'' if n else 'from refs/heads/main^0'}\n"
        for n, message in enumerate(messages)
    )
    subprocess.run(
        ["git", "fast-import", "--quiet"], cwd=repo.root, input=stream.encode(), check=True
    )


def test_every_adapter_gives_the_commits_after_the_records(shop):
    shop.add("decision", "The gateway gets one key")
    question = "has anyone seen the gateway drop calls?"
    said = shop.run("search", question).stdout
    assert said.index("gets one key") < said.index("unverified") < said.index(REASON)
    first = shop.json("search", question)["history"][0]
    assert (first["commit"], first["passage"]) == (shop.fix, REASON)
    assert shop.json("search", question, "--no-history")["history"] == []
    project = open_project(shop.root)
    assert project.search_history(question)[0].commit == shop.fix
    assert [past["commit"] for past in project.compile(question).manifest["history"]] == [shop.fix]
    assert project.compile("paint the gateway's logo in brighter colours").manifest["history"] == []
    connection = Connection(shop.root, read_only=True)
    try:
        said = connection.call("context", {"query": question})
    finally:
        connection.close()
    assert re.findall(r"- commit (\w+)", said) == [shop.fix[:10]]


def test_the_passage_is_what_matched_and_is_redacted(shop):
    token, filler = "ghp_" + "a1" * 15, "This sentence is about other things. " * 40
    shop.edit(PAY, "amount=amount", "amount=round_cents(amount)", "Tuesday")
    shop.commit(f"Wednesday\n\n{filler}The ledger refuses {token} on Sundays. {filler}")
    [past] = shop.search("ledger").commits
    assert past.passage.count("The ledger refuses [REDACTED] on Sundays.") == 1
    assert len(past.passage) < 400
    shop.commit("Thursday\n\nIt is time.\n\n## Test plan\n\nFed the quokka.")
    assert shop.search("quokka").commits[0].passage.endswith("Fed the quokka.")
    assert shop.search("round_cents").commits[0].passage == f"In its changes to {PAY}: round_cents"


def test_a_place_lifts_its_commits(shop):
    for name in "ab":
        shop.write(f"{name}.txt", "x\n")
        commit = shop.commit("Tune the limiter")
        assert shop.search("limiter", at=[Place(f"{name}.txt")]).commits[0].commit == commit
    assert shop.search("limiter", at=[Place("a.txt")]).commits[1].commit == commit


@pytest.mark.parametrize("again", ["revert", POOL, f"Reland: {POOL} (#9)", None])
def test_an_attempt_comes_with_its_revert_and_its_return(shop, again):
    attempt = shop.edit(PAY, "self.post", "self.pool.post", f"{POOL}\n\nHandshakes are slow.")
    shop.git("revert", "--no-commit", "HEAD")
    revert = shop.commit(f"Back it out\n\nThis reverts commit {attempt}.\nTenants shared sockets.")
    if again == "revert":
        shop.git("revert", "--no-edit", "HEAD")
    elif again:
        shop.edit(PAY, "self.post", "self.pool.post", again)
    back = again and shop.git("rev-parse", "HEAD")
    for question in ("slow handshakes", "tenants sockets", POOL):
        story = shop.search(question).commits
        assert [past.commit for past in story] == list(filter(None, (attempt, revert, back)))
        assert (story[0].reverted_by, story[0].returned_in, story[1].revert) == (revert, back, True)
    text = open_project(shop.root).compile("slow handshakes").text
    assert f"reverted by {revert[:10]}" in text and "Tenants shared sockets." in text


def test_only_what_head_reaches_is_found_and_each_commit_is_read_once(shop, indexed, monkeypatch):
    """Through commits, merges, rewrites and switches, in blocks small enough to fill."""
    for module in (tables, indexer):
        monkeypatch.setattr(module, "BLOCK", 4)
    chance, tips = random.Random(1), [shop.fix]
    for step in range(9):
        shop.git("checkout", "--quiet", "--detach", chance.choice(tips))
        if step % 3 == 2:
            shop.git("merge", "--quiet", "--no-edit", "--message", "Join", chance.choice(tips))
        tips.append(shop.commit(f"Quokka {step}"))
        reached = shop.git("rev-list", "--grep=Quokka", "HEAD").split()
        assert sorted(shop.found("quokka")) == sorted(reached)
    shop.git("commit", "--quiet", "--amend", "--allow-empty", "--message", "Wombat")
    shop.git("reflog", "expire", "--expire=now", "--all")
    shop.git("gc", "--quiet", "--prune=now")
    assert tips[-1] not in shop.found("quokka") and shop.found("wombat")
    shop.git("worktree", "add", "--quiet", "../other", "main")
    other = shop.like(shop.root.parent / "other")
    assert (other.found("wombat"), other.found("gateway drops")[0]) == ([], shop.fix)
    assert len(indexed) == len(set(indexed))


def test_a_deepened_clone_finds_more(shop):
    shop.edit(PAY, "/refunds", "/v2/refunds", "Use the second API")
    clone = shop.like(shop.clone("shallow", "--depth", "1").root)
    found = clone.search("idempotency drops")
    assert (found.commits, "shallow" in found.note) == ((), True)
    assert open_project(clone.root).compile("paint the logo").text == ""
    clone.git("fetch", "--quiet", "--unshallow")
    assert (clone.found("drops"), clone.search("drops").note) == ([shop.fix], None)
    assert len(clone.found("v2 refunds")) == 2


def test_a_clone_that_lacks_files_is_searched_by_its_messages(shop):
    shop.git("config", "uploadpack.allowFilter", "true")
    assert shop.like(shop.clone("partial", "--filter=tree:0").root).found("drops") == [shop.fix]
    blob = shop.git("rev-parse", f"HEAD^:{PAY}")
    (shop.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    later = shop.edit(PAY, "reply.ok", "reply.settled", "Tuesday")
    assert (shop.found("drops"), shop.found("settled")) == ([shop.fix], [later])


def test_nothing_of_an_ignored_path_is_found_or_kept(shop):
    for path in (".env", "hr/pay roll.txt", "notes.txt"):
        shop.write(
            path, f"{'aardvark' if path == '.env' else 'zebra' if 'hr' in path else 'yak'}\n"
        )
    commit = shop.commit("Tuesday")
    assert [shop.found(word) for word in ("aardvark", "roll", "yak")] == [[], [commit], [commit]]
    shop.write(".waypostignore", "hr/\n")
    assert [shop.found(word) for word in ("zebra", "roll", "yak")] == [[], [], [commit]]
    assert "hr/" not in shop.search("yak").commits[0].passage
    stored = (shop.root / ".git/waypost/derived/shared.commits/data.mdb").read_bytes()
    assert b"Tuesday" not in stored and tables.term("zebra").to_bytes(4, "little") not in stored


def test_an_index_that_runs_out_of_time_answers_from_the_newest_and_goes_on(shop, monkeypatch):
    add_commits(shop, [f"Step {number}" for number in range(99)] + ["Calls get dropped"])
    newest, read, batches = shop.git("rev-parse", "HEAD"), indexer.logged_commits, []

    def two_batches(git, ids):
        if len(batches) == 2:
            raise Stopped
        batches.append(ids)
        return read(git, ids)

    monkeypatch.setattr(indexer, "logged_commits", two_batches)
    for count in (48, 96):
        found = shop.search("dropped calls")
        assert [past.commit for past in found.commits] == [newest] and not found.is_complete
        assert f"newest {count} commits" in found.note
        batches.clear()
    found = shop.search("dropped calls")
    assert ([past.commit for past in found.commits], found.note) == ([newest, shop.fix], None)


def test_processes_that_index_at_once_agree(shop):
    add_commits(shop, [f"Step {number}" for number in range(300)])
    with ThreadPoolExecutor(3) as threads:
        answers = threads.map(lambda _: shop.json("search", "drops")["history"], range(3))
        assert [[past["commit"] for past in found] for found in answers] == [[shop.fix]] * 3


def test_a_damaged_or_unwritable_index_still_answers(shop, monkeypatch):
    assert shop.found("drops") == [shop.fix]
    (shop.root / ".git/waypost/derived/shared.commits/data.mdb").write_bytes(b"junk")
    assert shop.found("drops") == [shop.fix]
    later = shop.commit("Quokka")
    shop.open().refresh()

    def refuse(_):
        raise StoreError("store-read-only", "It is read-only.")

    monkeypatch.setattr(Database, "writing", refuse)
    assert (shop.found("quokka"), shop.search("drops").note) == ([later], None)


def test_a_hook_never_touches_the_index(shop):
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "1", "cwd": str(shop.root)}
    shop.add("decision", "The gateway drops calls")
    said = shop.run("hook", "claude", stdin=json.dumps(payload | {"prompt": "gateway drops calls"}))
    assert "The gateway drops calls" in said.stdout and shop.fix[:10] not in said.stdout
    assert not list((shop.root / ".git/waypost/derived").glob("shared*"))
