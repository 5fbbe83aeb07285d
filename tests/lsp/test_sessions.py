import os
import shutil
import subprocess
import sys

import pytest

from support.lsp import LENSES, RICH, Refusal, at, becomes
from support.repo import Repo, wait_for
from waypost.layout import find_layout
from waypost.records.index.schema import FORMAT
from waypost.store.lock import FileLock

PAY = "src/pay.py"
RETRY = "2 Decision: Retry with the same key"


def test_each_folder_has_its_own_records(start, shop, retry, tmp_path):
    other = shop.clone("other")
    other.run("retire", retry)
    other.add("risk", "Only here", "--at", f"{PAY}:10")
    editor = start(shop, options=RICH)
    added = [{"uri": other.root.as_uri(), "name": "other"}]

    editor.notify("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": []})
    wait_for(lambda: {"root": other.root.as_uri()} in editor.all("waypost/changed"))
    editor.open(PAY)
    editor.open(other.root / PAY)

    assert editor.lenses(PAY) == [RETRY]
    assert editor.lenses(other.root / PAY) == ["10 Risk: Only here"]
    assert editor.command("show", id=retry)["status"] == "verified"
    assert editor.command("show", id=retry, root=other.root.as_uri())["status"] == "retired"


def test_a_folder_is_left_alone_until_it_is_initialized(start, plain_repo):
    plain_repo.write("a.py", "x = 1\n")
    before = sorted(plain_repo.root.rglob("*"))
    editor = start(plain_repo, options=RICH)
    editor.open("a.py")

    assert editor.lenses("a.py") == []
    with pytest.raises(Refusal, match="waypost init") as refusal:
        editor.command("status")
    assert refusal.value.code == "not-initialized"
    assert sorted(plain_repo.root.rglob("*")) == before

    plain_repo.run("init")
    wait_for(lambda: editor.all("waypost/changed"))
    plain_repo.add("knowledge", "One", "--at", "a.py:1")
    becomes(lambda: editor.diagnostics("a.py"), ["1 hint Knowledge: One."])
    shutil.rmtree(plain_repo.root / ".waypost")
    becomes(lambda: editor.diagnostics("a.py"), [])


def test_a_folder_without_git_works(start, tmp_path):
    folder = Repo(tmp_path / "a folder")
    folder.write("é.py", "x = 1\n")
    folder.card("one", "kind: decision\ntitle: One\nat: é.py")
    editor = start(folder)
    editor.open("é.py")

    assert editor.lenses("é.py") == ["1 Decision: One"]


def test_lenses_follow_a_branch_switch(editor, shop):
    assert editor.lenses(PAY) == [RETRY]

    shop.git("switch", "--quiet", "--create", "earlier", "HEAD~1")

    becomes(lambda: editor.lenses(PAY), [])


def test_two_editors_record_a_change_once(start, shop):
    editors = [start(shop, options=RICH), start(shop, options=RICH)]
    wait_for(lambda: all(editor.all("waypost/changed") for editor in editors))

    shop.write("src/new.py", "x = 1\n")

    wait_for(lambda: "src/new.py" in shop.run("activity").stdout)
    for editor in editors:
        editor.quit()
    assert shop.run("activity").stdout.count("src/new.py") == 1


def test_huge_binary_and_minified_files_are_answered(start, repo):
    texts = {
        "huge.py": "x = 1\n" * 1_000_000,
        "blob.bin": "\0\1\2" * 100_000,
        "min.js": "var é=[1,2];" * 100_000,
    }
    for path, text in texts.items():
        repo.write(path, text.encode())
        repo.card(path, f"kind: knowledge\ntitle: Generated\nat: {path}")
    editor = start(repo)

    for path in texts:
        editor.open(path)
        editor.edit(path, "y", at(1, 4))
        becomes(lambda path=path: editor.lenses(path), ["1 Knowledge: Generated"])


def test_a_request_does_not_wait_for_a_large_store_to_be_indexed(start, shop, retry):
    for number in range(3000):
        shop.card(f"note-{number}", f"kind: knowledge\ntitle: Note {number}")
    editor = start(shop, capabilities=LENSES | {"window": {"workDoneProgress": True}})
    editor.open(PAY)

    assert editor.lenses(PAY) == []

    wait_for(lambda: editor.all("workspace/codeLens/refresh"))
    assert editor.lenses(PAY) == [RETRY]
    first, *_, last = (params["value"] for params in editor.all("$/progress"))
    assert (first["title"], last["kind"]) == ("Indexing records", "end")


def test_requests_are_answered_while_the_index_is_held(start, shop, retry):
    layout = find_layout(shop.root)
    lock = FileLock(layout.derived / f"main.index-{FORMAT}.lock")

    with lock.held(True, 5):
        editor = start(shop)
        editor.open(PAY)
        assert editor.lenses(PAY) == []

    wait_for(lambda: editor.all("workspace/codeLens/refresh"))
    assert editor.lenses(PAY) == [RETRY]


def test_a_lost_journal_is_said_once_and_the_cards_still_show(editor, shop):
    assert editor.lenses(PAY) == [RETRY]

    shutil.rmtree(find_layout(shop.root).local)
    wait_for(editor.messages)
    shop.card("more", f"kind: risk\ntitle: More\nat: {PAY}:10")

    becomes(lambda: editor.lenses(PAY), [RETRY, "10 Risk: More"])
    [said] = editor.messages()
    assert "only the cards are read" in said
    with pytest.raises(Refusal, match="journal"):
        editor.command("add", kind="risk", title="Not written")


def test_the_server_clears_up_before_it_says_that_it_has_shut_down(editor, retry):
    editor.command("show", id=retry, show=True)
    assert editor.shown().exists()

    editor.request("shutdown")
    assert not editor.shown().exists()
    editor.notify("exit")

    assert editor.process.wait(30) == 0


@pytest.mark.skipif(os.name == "nt", reason="there the closed pipe ends it")
def test_the_server_ends_when_its_editor_dies_with_the_pipe_open(start, shop):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as owner:
        editor = start(shop, process=owner.pid)
        assert editor.command("list")["records"] == []
        owner.kill()

    assert editor.process.wait(30) == 0


def test_an_index_cut_short_under_the_server_is_rebuilt(editor, shop):
    assert editor.lenses(PAY) == [RETRY]

    os.truncate(find_layout(shop.root).derived / f"main.index-{FORMAT}/data.mdb", 9000)
    editor.edit(PAY, "# Payments\n", at(1))

    assert editor.lenses(PAY) == ["3 Decision: Retry with the same key"]
    assert [record["title"] for record in editor.command("list")["records"]] == [RETRY[12:]]


def test_a_repository_without_commits_works_through_a_link(start, plain_repo, tmp_path):
    plain_repo.run("init")
    plain_repo.write("a.py", "x = 1\n")
    (tmp_path / "link").symlink_to(plain_repo.root, target_is_directory=True)
    editor = start(plain_repo)
    editor.root = tmp_path / "link"
    editor.open("a.py")

    editor.command("add", "a.py", kind="knowledge", title="One")

    becomes(lambda: editor.diagnostics("a.py"), ["1 hint Knowledge: One."])
    assert editor.messages() == []
