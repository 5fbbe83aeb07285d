"""A person's journal follows the repository, and no second one starts in silence."""

import shutil

import pytest

from support.repo import Repo
from support.sandbox import read_only
from waypost.errors import StoreError
from waypost.operations import work
from waypost_server.mcp.connection import Connection


@pytest.fixture(params=[False, True], ids=["in place", "WAYPOST_HOME"])
def either_home(request, monkeypatch, tmp_path):
    if request.param:
        monkeypatch.setenv("WAYPOST_HOME", str(tmp_path / "home"))


@pytest.fixture
def home(monkeypatch, tmp_path):
    monkeypatch.setenv("WAYPOST_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def folder(tmp_path):
    """A project outside git."""
    folder = Repo(tmp_path / "folder")
    folder.write(".waypost/config.toml", "")
    return folder


def remember(repo, title="Mine"):
    repo.add("risk", title, "--private")


def remembered(repo):
    listed = repo.json("list")
    assert "warnings" not in listed
    return sorted(record["title"] for record in listed["records"])


def moved(repo, name):
    return Repo(repo.root.rename(repo.root.with_name(name)))


def test_git_init_keeps_records_work_and_settings(either_home, folder):
    remember(folder)
    folder.run("checkpoint", "Under way")
    folder.run("config", "activity.enabled", "false")
    running = folder.open()
    folder.git("init", "--initial-branch=main")
    with pytest.raises(StoreError, match="Open it again"):
        work.add_note(running, "For the old journal", None, None)

    assert remembered(folder) == ["Mine"]
    assert not folder.open().settings["activity.enabled"]
    assert not (folder.root / ".waypost/local").exists()
    folder.run("note", "On main")
    folder.git("branch", "-m", "trunk")
    folder.commit()
    assert folder.json("resume")["task"]["title"] == "Under way"
    folder.git("switch", "-c", "other")
    assert folder.json("resume")["task"] is None


def test_git_init_around_a_project_is_explained_and_starts_no_journal(either_home, folder):
    remember(folder)
    Repo(folder.root.parent).git("init")
    for command in ("list", "init"):
        assert f"`git init` in {folder.root}" in folder.error(command)["message"]
    folder.git("init")
    assert remembered(folder) == ["Mine"]


def test_a_clone_cannot_bring_a_journal_of_its_own(folder):
    remember(folder, "Planted")
    folder.git("init")
    folder.git("add", "--force", ".waypost")
    folder.commit()
    assert remembered(folder.clone("clone")) == []


@pytest.mark.parametrize("project", ["repo", "folder"])
def test_a_moved_project_keeps_its_journal(home, project, request):
    first = request.getfixturevalue(project)
    remember(first)
    second = moved(first, "second")
    remember(second, "Mine too")
    assert remembered(moved(moved(second, "third"), "fourth")) == ["Mine", "Mine too"]
    assert len(list(home.iterdir())) == 1


def test_a_copy_starts_with_the_same_journal_and_goes_its_own_way(home, repo, tmp_path):
    remember(repo)
    copy = Repo(shutil.copytree(repo.root, tmp_path / "copy"))
    remember(copy, "In the copy")
    assert (remembered(repo), remembered(copy)) == (["Mine"], ["In the copy", "Mine"])


def test_a_second_journal_is_reported_until_doctor_takes_it_in(repo, folder):
    remember(repo)
    remember(folder, "From before git")
    shutil.move(folder.root / ".waypost/local", repo.root / ".waypost")
    assert "doctor --fix" in repo.json("list")["warnings"][0]
    assert repo.json("doctor", status=1)["findings"][0]["code"] == "stray-journal"
    assert "Took in 1 event" in repo.run("doctor", "--fix").stdout
    assert remembered(repo) == ["From before git", "Mine"]


@pytest.mark.parametrize("project", ["repo", "folder"])
@pytest.mark.parametrize("first", ["", "one"])
def test_there_is_one_journal_whatever_waypost_home_says(project, first, request, tmp_path):
    project = request.getfixturevalue(project)
    for name in (first, "two", "", "one"):
        project.run(
            "note", f"From {name or 'none'}", env={"WAYPOST_HOME": name and str(tmp_path / name)}
        )
    notes = project.json("note")
    assert ("warnings" in notes, len(notes["notes"])) == (False, 3)


def test_a_repository_that_cannot_be_written_to_has_one_journal_too(repo, tmp_path):
    with read_only(repo.root / ".git") as options:
        repo.run("note", "First", env={"WAYPOST_HOME": str(tmp_path / "home")}, **options)
    assert [note["text"] for note in repo.json("note")["notes"]] == ["First"]


def test_a_journal_that_is_out_of_reach_is_never_shown_or_saved_as_empty(repo, tmp_path):
    repo.run("note", "Mine", env={"WAYPOST_HOME": str(tmp_path / "disk")})
    (tmp_path / "disk").rename(tmp_path / "elsewhere")
    for command in (["resume"], ["note", "Another"], ["backup", tmp_path / "b.zip"], ["doctor"]):
        assert repo.error(*command, status=3)["code"] == "journal-unreachable"
    repo.run("export", "--private", status=3)
    assert "out of reach" in repo.json("list")["warnings"][0]
    assert repo.json("note", env={"WAYPOST_HOME": str(tmp_path / "elsewhere")})["notes"]
    assert repo.json("note")["notes"]


def test_the_two_journals_that_an_earlier_release_started_become_one(repo, folder, tmp_path):
    repo.run("note", "In the home", env={"WAYPOST_HOME": str(tmp_path / "home")})
    remember(folder, "In place")
    shutil.copytree(folder.root / ".waypost/local/journal", repo.root / ".git/waypost/journal")
    assert "doctor --fix" in repo.json("list")["warnings"][0]
    repo.run("doctor", "--fix")
    assert (remembered(repo), len(repo.json("note")["notes"])) == (["In place"], 1)


def test_a_worktree_without_its_main_checkout_reads_cards_and_refuses_writes(either_home, repo):
    repo.add("risk", "On a card")
    remember(repo)
    repo.commit()
    side = Repo(repo.root.parent / "side")
    repo.git("worktree", "add", "-b", "side", str(side.root))
    main = moved(repo, "elsewhere")
    listed = side.json("list")
    assert [record["title"] for record in listed["records"]] == ["On a card"]
    assert "git worktree repair" in listed["warnings"][0]
    assert side.error("note", "Refused", status=3)["code"] == "repository-unreachable"
    assert "git worktree repair" in side.error("doctor", status=3)["message"]
    main.git("worktree", "repair")
    assert remembered(side) == ["Mine", "On a card"]


@pytest.mark.parametrize("project", ["repo", "folder"])
def test_a_running_process_never_brings_back_a_deleted_folder(either_home, project, request):
    gone = request.getfixturevalue(project)
    running = gone.open()
    running.refresh()
    shutil.rmtree(gone.root)
    running.refresh()
    running.cache.update({"name": 1})
    with pytest.raises(StoreError):
        running.log.set("name", 1, 60)
    with pytest.raises(StoreError):
        work.add_note(running, "Refused", None, None)
    assert not gone.root.exists()


def test_doctor_clears_away_only_the_stores_of_removed_worktrees(repo):
    for name in ("v1", "v1.2"):
        repo.git("worktree", "add", "--detach", f"../{name}")
        repo.run("list", cwd=f"../{name}")
    repo.git("worktree", "remove", "../v1")
    assert repo.json("doctor", "--fix")["repairs"] == ["Removed the stores of 1 removed worktree."]
    left = [path.name for path in repo.open().layout.derived.glob("linked-*")]
    assert left and all(name.startswith("linked-v1.2.") for name in left)


def test_an_mcp_server_follows_git_init(folder):
    remember(folder, "Retries are slow")
    connection = Connection(folder.root, read_only=False)
    try:
        connection.call("checkpoint", {"title": "Before git"})
        folder.git("init")
        assert "Retries are slow" in connection.call("context", {"query": "retries are slow"})
        connection.call("checkpoint", {"progress": "After"})
    finally:
        connection.close()
    task = folder.json("resume")["task"]
    assert (task["title"], task["progress"]) == ("Before git", "After")
