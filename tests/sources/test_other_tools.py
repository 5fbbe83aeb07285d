"""Importing other tools' stores. Every fixture is written here, from their documented formats."""

import gzip
import json
import sqlite3
from contextlib import closing
from hashlib import sha256


def records(repo):
    return {record["title"]: record for record in repo.json("list")["records"]}


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def imported(repo, name):
    """Imports twice: the second time must add nothing, and neither may change the source."""
    before = files(repo.root / name)
    done = repo.json("import", name, "--keep-status")
    again = repo.json("import", ".", "--keep-status")
    assert (again["imported"], again["checkpoints"], again["notes"]) == (0, 0, 0)
    assert files(repo.root / name) == before
    return done


def skipped(done):
    return {item["where"].rpartition("/")[2]: item["reason"] for item in done["skipped"]}


def lines(record):
    return [(pin["path"], pin["start"], pin["end"]) for pin in record["pins"]]


def pmem_card(repo, id, more="", body="", folder="decisions"):
    text = f"---\nid: {id}\ntype: {id.partition('.')[0]}\n{more}\n---\n{body}"
    repo.write(f".pmem/{folder}/{id}.md", text.replace("\n", "\r\n").encode())


def test_pmem(shop):
    more = (
        "title: Retry: same key\nsource_files:\n  - src/pay.py\n  - .pmem/index.md\npriority: high"
    )
    pmem_card(shop, "decision.retry", f"{more}\nrelated: [risk.keys]", "As in [[trace.1]].")
    pmem_card(shop, "decision.poll", "superseded_by: decision.retry\ndepends_on:", "# Poll\nSlow.")
    pmem_card(shop, "trace.1", "created: 2024-01-02", "# Trace: Tried it\n", "traces")
    pmem_card(shop, "risk.keys", "title: Keys\nsensitivity: secret")
    pmem_card(shop, "risk.mine", "title: Mine\nsensitivity: personal")
    pmem_card(shop, "task.idea", "title: Idea", folder="candidates")
    pmem_card(shop, "task.gone", "title: Gone")
    shop.write(".pmem/decisions/notes.md", "No frontmatter.\n")
    shop.write(".pmem/next.md", "## Recommended Next Step\nShip refunds\n\n## Why\nPromised.\n")
    with closing(sqlite3.connect(shop.root / ".pmem/pmem.db")) as database, database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE cards AS SELECT 'task.gone' AS id, 1 AS is_deleted")

    assert skipped(imported(shop, ".pmem")) == {
        "notes.md": "`id` is missing.",
        "risk.keys.md": "It is marked secret.",
        "task.gone.md": "pmem has forgotten it.",
    }
    found = records(shop)
    assert {title: (r["kind"], r["status"], r["home"]) for title, r in found.items()} == {
        "Retry: same key": ("decision", "verified", "card"),
        "Poll": ("decision", "superseded", "card"),
        "Tried it": ("knowledge", "verified", "card"),
        "Mine": ("risk", "verified", "journal"),
        "Idea": ("task", "candidate", "journal"),
    }
    retry = found["Retry: same key"]
    assert [tuple(link.values()) for link in retry["links"]] == [
        *[("supersedes", "decision.poll"), ("related", "trace.1")]
    ]
    assert (lines(retry), found["Tried it"]["tags"]) == ([("src/pay.py", None, None)], ["trace"])
    assert "priority" in shop.read(retry["file"])
    assert "Ship refunds" in shop.run("resume").stdout


def memory(repo, id, type, more):
    head = f"id: {id}\ntype: {type}\ntitle: {id}\ncreated: '2024-01-02T03:04:05Z'"
    repo.write(f".legendary/memories/{id}.md", f"---\n{head}\n{more}\n---\nWhy.")


def test_legendary_s_lines_are_trusted_only_where_its_hash_holds(shop):
    refund = "\n".join(line.strip() for line in shop.read("src/pay.py").splitlines()[9:11])
    commit, digest = shop.git("rev-parse", "HEAD"), sha256(refund.encode()).hexdigest()
    anchor = f"anchors:\n- file: src/pay.py\n  lines: [10, 11]\n  commit: {commit}"
    memory(shop, "moved", "decision", f"{anchor}\n  content_hash: sha256:{digest}")
    memory(shop, "stale", "decision", f"{anchor}\n  content_hash: sha256:00\nsuperseded_by: moved")
    symbol = "anchors:\n- file: src/pay.py\n  symbol: Gateway.charge"
    memory(shop, "failed", "episode", f"{symbol}\ntriggers: [the gateway did not answer]")
    memory(shop, "old", "decision", "status: deprecated\ndeprecated_reason: Gone")
    shop.write("src/pay.py", "import os\n\n" + shop.read("src/pay.py"))

    imported(shop, ".legendary")
    found = records(shop)
    assert lines(found["moved"]) == [("src/pay.py", 12, 13)]
    assert lines(found["stale"]) == [("src/pay.py", None, None)]
    assert found["moved"]["links"] == [{"relation": "supersedes", "target": found["stale"]["id"]}]
    failed = found["failed"]
    assert (failed["kind"], failed["errors"]) == ("deadend", ["the gateway did not answer"])
    assert (lines(failed), failed["created"]) == ([("src/pay.py", 4, 10)], "2024-01-02")
    assert (found["old"]["status"], found["old"]["status_reason"]) == ("retired", "Gone")


def test_codetour(shop):
    pay = {"file": "src/pay.py"}
    selection = {"start": {"line": 4, "character": 1}, "end": {"line": 7, "character": 9}}
    steps = [
        {**pay, "line": 2, "description": "Charging starts here. [Run](command:a.b?[%22x%22])"},
        {**pay, "selection": selection, "description": "### Retries\nThree times."},
        {**pay, "pattern": r"^[^\S\n]*def refund\(self", "title": "Refunds", "description": "So."},
        {**pay, "pattern": "(a+)+$", "description": "Slow"},
        {"directory": "src", "description": "Sources"},
        {**pay, "line": 3},
    ]
    shop.write(".tours/pay.tour", json.dumps({"title": "Pay", "steps": steps, "nextTour": "Old"}))
    old = {"title": "Old", "ref": "v0", "steps": [{**pay, "line": 3, "description": "Then"}]}
    shop.write(".tours/more/old.tour", f"// by hand\n{json.dumps(old)}")
    shop.write(".tours/bad.tour", '{"title":\n')

    why = skipped(imported(shop, ".tours"))
    assert why["pay.tour, step 6"] == "`description` is missing."
    assert "line 2" in why["bad.tour"]
    found = records(shop)
    assert {title: lines(record) for title, record in found.items() if record["pins"]} == {
        "Charging starts here": [("src/pay.py", 2, 2)],
        "Retries": [("src/pay.py", 4, 7)],
        "Refunds": [("src/pay.py", 10, 10)],
        "Slow": [("src/pay.py", None, None)],
        "Sources": [("src", None, None)],
        "Then": [("src/pay.py", None, None)],
    }
    assert found["Charging starts here"]["body"] == "Charging starts here. Run"
    assert found["Pay"]["links"] == [{"relation": "related", "target": found["Old"]["id"]}]


def fluffy(repo, name, value):
    value = {"schemaVersion": 1, "items": value} if isinstance(value, list) else value
    repo.write(f".context/{name}.json", json.dumps(value))


def knowledge(id, statement, **more):
    return {"knowledgeId": id, "statement": statement, "status": "verified", **more}


def test_fluffy_context_s_knowledge_and_dead_ends(shop):
    paths = {"paths": ["src/**", "notes/own.md"], "branchMode": "global"}
    items = [
        knowledge("k1", "Keys last a day. Ask.", supportingEvidence=["src/pay.py:3", "a test"]),
        knowledge("k2", "Use cents", kind="decision", applicability=paths),
        knowledge("k3", "Flag is on", applicability={"branchMode": "exact", "branches": ["x"]}),
        knowledge("k4", "From a file"),
        {"knowledgeId": "k5"},
    ]
    fluffy(shop, "knowledge", items)
    fluffy(shop, "memory-import", {"sources": [{"reviewKnowledgeIds": ["k4"]}]})
    shop.write(".contextignored", "notes/\n")
    dead_end = {"deadendId": "d1", "attempt": "Poll", "reason": "Too slow", "status": "obsolete"}
    events = [
        {"type": "deadend.proposed", "payload": {"record": {**dead_end, "status": "candidate"}}},
        {"type": "deadend.obsoleted", "payload": {"record": dead_end}},
    ]
    segment = gzip.compress("\n".join(map(json.dumps, events)).encode())
    shop.write(".context/v2/journal/00000001.ndjson.gz", segment)

    assert (
        skipped(imported(shop, ".context"))["knowledge.json, item 5"] == "`statement` is missing."
    )
    found = records(shop)
    assert {title: (r["kind"], r["status"]) for title, r in found.items()} == {
        "Keys last a day": ("knowledge", "verified"),
        "Use cents": ("decision", "verified"),
        "Flag is on": ("knowledge", "candidate"),
        "From a file": ("knowledge", "candidate"),
        "Poll": ("deadend", "retired"),
    }
    assert lines(found["Keys last a day"]) == [("src/pay.py", None, None)]
    assert (found["Use cents"]["scope"], found["Use cents"]["pins"]) == (["src/**"], [])


def test_fluffy_context_s_checkpoints_and_notes_stay_with_their_branch(repo):
    def context(id, branch, current, status="active", **snapshots):
        about = {"id": id, "title": id, "branch": branch, "status": status}
        fluffy(repo, f"contexts/{id}/context", {**about, "currentSnapshotId": current})
        for name, snapshot in snapshots.items():
            fluffy(repo, f"contexts/{id}/snaps/{name}", snapshot)

    base = {"content": {"progressSummary": "Half", "pendingTasks": ["a", "b"], "lastError": None}}
    digest = sha256(b'{"progressSummary":"Half","pendingTasks":["b"],"lastError":null}').hexdigest()
    patch = {"parentSnapshotId": "s1", "patch": {"pendingTasks": ["b"]}, "contentHash": digest}
    context("here", "main", "s2", s1=base, s2=patch)
    context("there", "other", "s1", s1={**base, "contentHash": "00"})
    context("loop", "main", "s1", s1=patch)
    context("binned", "main", "s1", "deleted", s1=base)
    note = {"kind": "problem", "message": "Flaky", "status": "open", "contextId": "here"}
    fluffy(
        repo, "notes", [{**note, "noteId": "n1"}, {**note, "noteId": "n2", "status": "resolved"}]
    )

    done = imported(repo, ".context")
    assert [item["reason"] for item in done["skipped"]] == [
        *("Its context was deleted.", "Its snapshot s1 is its own ancestor.")
    ]
    assert done["warnings"] == [
        ".context/contexts/there: Its last snapshot does not match its hash."
    ]
    tasks = repo.open().tasks
    assert [(t.title, t.progress, t.pending) for t in tasks.open_tasks()] == [
        ("here", "Half", ("b",))
    ]
    assert [(note.kind, note.text) for note in tasks.notes()] == [("problem", "Flaky")]
    assert "there" in repo.run("resume", "--from", "other").stdout


def test_a_link_in_a_cloned_store_is_not_followed(repo, tmp_path):
    (tmp_path / "theirs.md").write_text("---\nid: risk.a\ntype: risk\n---\nPrivate.")
    (repo.root / ".pmem/risks").mkdir(parents=True)
    (repo.root / ".pmem/risks/a.md").symlink_to(tmp_path / "theirs.md")
    done = repo.json("import", ".pmem")
    assert (done["imported"], skipped(done)) == (
        0,
        {"a.md": "It is missing, unreadable or a link."},
    )


def test_a_folder_of_no_known_tool_is_refused(shop):
    assert "holds no store" in shop.error("import", "src")["message"]


def test_the_statuses_that_real_stores_use(shop):
    expected = {
        "decision.accepted": "verified",
        "decision.planned": "candidate",
        "decision.withdrawn": "rejected",
        "task.in-progress": "verified",
        "task.done": "verified",
        "risk.open": "verified",
        "risk.mitigated": "retired",
    }
    for id in expected:
        pmem_card(shop, id, f"status: {id.partition('.')[2].title()}")
    assert not imported(shop, ".pmem").get("warnings")
    assert {title: record["status"] for title, record in records(shop).items()} == expected


def test_a_review_in_fluffy_context_holds_until_its_file_changes(shop):
    def item(name, hash):
        review = {"sources": [{"source": "NOTES.md", "sourceHash": hash}]}
        return {
            "knowledgeId": name,
            "statement": name,
            "status": "verified",
            "memoryReview": review,
        }

    listed = {"source": "NOTES.md", "sourceHash": "new", "reviewKnowledgeIds": ["Fresh", "Stale"]}
    items = [item("Fresh", "new"), item("Stale", "old")]
    shop.write(".context/knowledge.json", json.dumps({"items": items}))
    shop.write(".context/memory-import.json", json.dumps({"sources": [listed]}))
    imported(shop, ".context")
    statuses = {title: record["status"] for title, record in records(shop).items()}
    assert statuses == {"Fresh": "verified", "Stale": "candidate"}


def test_paths_count_from_the_folder_that_holds_the_store(shop):
    shop.write("main.py", "a = 1\n")
    shop.write("web/main.py", "b = 1\nc = 2\n")
    steps = [{"file": "main.py", "pattern": "c = 2", "description": "Start"}]
    steps += [{"file": "../src/pay.py", "line": 3, "description": "Pay"}]
    shop.write("web/.vscode/tours/a.tour", json.dumps({"title": "Web", "steps": steps}))
    card = "---\nid: risk.a\ntype: risk\nsource_files: [main.py, src/pay.py]\n---\n# Risk\n"
    shop.write("web/.pmem/risks/risk.a.md", card)
    shop.run("import", "web/.vscode/tours/a.tour")
    shop.run("import", "web/.pmem")
    found = records(shop)
    assert lines(found["Start"]) + lines(found["Pay"]) == [
        ("web/main.py", 2, 2),
        ("src/pay.py", 3, 3),
    ]
    assert [pin["path"] for pin in found["Risk"]["pins"]] == ["web/main.py", "src/pay.py"]
