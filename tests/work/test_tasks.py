import subprocess

from support.repo import Repo


def title(repo, *args):
    task = repo.json("resume", *args)["task"]
    return task and task["title"]


def test_a_checkpoint_changes_only_the_fields_it_gives(repo):
    repo.run("checkpoint", "Retries", "--done", "Read", "--pending", "Write", "--risk", "Slow")
    task = repo.json("checkpoint", "--progress", "Half", "--pending", "")["task"]
    fields = [task[name] for name in ("title", "progress", "done", "pending", "risks")]
    assert fields == ["Retries", "Half", ["Read"], [], ["Slow"]]


def test_a_checkpoint_that_changes_nothing_stores_nothing(repo):
    repo.run("checkpoint", "Retries")
    head = repo.open().journal.head()
    assert "Nothing changed" in repo.run("checkpoint", "Retries").stdout
    assert repo.open().journal.head() == head


def test_contexts_keep_tasks_apart_and_can_be_closed(repo):
    repo.run("checkpoint", "Main job", "--done", "Much")
    repo.run("checkpoint", "Side job", "--context", "side")
    assert (title(repo), title(repo, "--context", "default")) == ("Side job", "Main job")
    repo.run("checkpoint", "--context", "side", "--close")
    repo.run("checkpoint", "--close")
    assert title(repo) is None
    assert repo.json("checkpoint", "Next job")["task"]["done"] == []


def test_notes_are_listed_resolved_and_absorbed(repo):
    flaky = repo.json("note", "The test is flaky", "--kind", "problem")["id"]
    repo.run("note", "The sandbox is slow")
    repo.run("note", "--resolve", flaky)
    assert [note["text"] for note in repo.json("note")["notes"]] == ["The sandbox is slow"]
    assert repo.json("checkpoint", "T")["task"]["absorbed"] == ["The sandbox is slow"]
    assert repo.json("note") == {"notes": []}
    types = [event["type"] for event in repo.json("activity")["events"]]
    assert types == ["checkpoint", "resolved", "note", "note"]


def test_resume_shows_only_what_changed_since_the_checkpoint(shop):
    id = shop.add("decision", "Three tries", "--at", "src/pay.py::Gateway.charge")
    shop.write("before.py", "x = 1\n")
    assert shop.json("checkpoint", "T")["task"]["files"] == ["before.py"]
    shop.replace("src/pay.py", "range(3)", "range(4)")
    shop.commit("Try four times")
    shop.write("after.py", "y = 1\n")
    since = shop.json("resume")["since"]
    assert [commit["subject"] for commit in since["commits"]] == ["Try four times"]
    assert since["files"] == ["after.py", "src/pay.py"]
    assert [record["id"] for record in since["flagged"]] == [id]
    shop.run("checkpoint", "--progress", "Seen")
    assert shop.json("resume")["since"] == {"commits": [], "files": [], "flagged": []}


def test_work_follows_a_rename_and_not_a_reused_name_or_a_copy(repo):
    repo.git("switch", "-c", "fix")
    repo.run("checkpoint", "Mine")
    repo.git("branch", "--move", "fix-retries")
    assert title(repo) == "Mine"
    repo.git("branch", "--copy", "copy")
    repo.git("switch", "copy")
    assert title(repo) is None
    repo.git("switch", "main")
    repo.git("branch", "-D", "copy", "fix-retries")
    repo.git("switch", "-c", "fix-retries")
    assert title(repo) is None


def test_work_holds_through_a_rebase_and_a_bisect(repo):
    first = repo.git("rev-parse", "HEAD")
    for branch, text in (("main", "ours"), ("topic", "theirs")):
        repo.git("checkout", "--quiet", "-B", branch, first)
        repo.write("a.txt", text)
        repo.commit()
    repo.run("checkpoint", "Mine")
    conflicted = subprocess.run(["git", "rebase", "main"], cwd=repo.root, capture_output=True)
    assert (conflicted.returncode, title(repo)) == (1, "Mine")
    repo.git("rebase", "--abort")
    repo.commit()
    repo.git("bisect", "start", repo.commit(), first)
    assert (repo.git("branch", "--show-current"), title(repo)) == ("", "Mine")


def test_work_outlives_its_worktree_and_branch(repo):
    side = Repo(repo.root.parent / "side")
    repo.git("worktree", "add", "-q", "-b", "side", str(side.root))
    side.run("checkpoint", "Left behind")
    repo.git("worktree", "remove", "--force", str(side.root))
    repo.git("branch", "-D", "side")
    assert (title(repo), title(repo, "--from", "side")) == (None, "Left behind")
    assert 'Did you mean "side"?' in repo.error("resume", "--from", "sdie")["message"]
