"""Clones that lack their past, a git that fails or hangs, and settings that could mislead it."""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from support.lsp import Editor, Refusal, span
from support.repo import wait_for
from waypost import open_project

PAY = "src/pay.py"


def test_a_shallow_clone_says_so_and_blames_nobody_for_older_lines(shop):
    shop.edit(PAY, "/refunds", "/v2/refunds", "Use the second API")
    clone = shop.clone("shallow", "--depth", "2")
    answer = clone.json("why", f"{PAY}:4")
    assert shop.fix not in str(answer)
    assert "git fetch --unshallow" in answer["history_note"]
    with pytest.warns(UserWarning, match="shallow"):
        open_project(clone.root).history(f"{PAY}:4")
    clone.git("fetch", "--quiet", "--unshallow")
    answer = clone.json("why", f"{PAY}:4")
    assert (answer["history"][0]["commit"], answer["history_note"]) == (shop.fix, None)


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_partial_clone_says_so_and_fetches_nothing(shop, lacking):
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = shop.clone("partial", f"--filter={lacking}")
    packs = sorted(os.listdir(clone.root / ".git/objects/pack"))
    assert "This clone is partial" in clone.run("why", f"{PAY}:4").stdout
    assert sorted(os.listdir(clone.root / ".git/objects/pack")) == packs


def test_a_damaged_history_is_never_an_empty_answer(shop):
    first = shop.git("rev-parse", "HEAD^^{tree}")
    (shop.root / ".git/objects" / first[:2] / first[2:]).unlink()
    assert "The history is incomplete" in shop.history(f"{PAY}:4").note


def test_a_persons_git_settings_change_nothing(shop):
    expected = shop.history(f"{PAY}:4")
    settings = "log.follow=true log.showRoot=false diff.renames=copies log.decorate=full"
    for setting in (*settings.split(), "format.pretty=oneline", "log.diffMerges=first-parent"):
        shop.git("config", *setting.split("="))
    shop.write(".gitattributes", "* -diff\n")
    shop.commit()
    assert shop.history(f"{PAY}:4") == expected


@pytest.fixture
def hanging_log(tmp_path, monkeypatch):
    """A git whose `log` never ends. Returns the file in which it writes its process id."""
    if sys.platform == "win32":
        pytest.skip("needs a shell script on PATH")
    program, started = tmp_path / "bin/git", tmp_path / "started"
    program.parent.mkdir()
    program.write_text(
        f'#!/bin/sh\ncase "$*" in *--show-pulls*) echo $$ >{started}; exec sleep 600;; esac\n'
        f'exec {shutil.which("git")} "$@"\n'
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    return started


def has_ended(started):
    try:
        os.kill(int(started.read_text()), 0)
    except ProcessLookupError:
        return True
    return False


def test_the_deadline_ends_the_search_and_its_git(shop, hanging_log):
    shop.run("config", "history.seconds", "2")
    found = shop.history(f"{PAY}:4")
    assert "ran out of time" in found.note
    assert not hanging_log.exists() or has_ended(hanging_log)


def test_another_thread_can_cancel(shop, hanging_log):
    shop.run("config", "history.seconds", "600")
    cancel = Event()
    with ThreadPoolExecutor(1) as thread:
        asked = thread.submit(shop.history, f"{PAY}:4", cancel=cancel)
        wait_for(lambda: hanging_log.exists() and hanging_log.read_text())
        cancel.set()
        assert not asked.result(60).is_complete
    assert has_ended(hanging_log)


def test_a_search_holds_up_nothing_in_an_editor_and_can_be_cancelled(shop, hanging_log):
    shop.run("config", "history.seconds", "600")
    editor = Editor(shop.root)
    try:
        with ThreadPoolExecutor(1) as thread:
            asked = thread.submit(editor.command, "why", PAY, range=span(4))
            wait_for(lambda: hanging_log.exists() and hanging_log.read_text())
            editor.open(PAY)
            editor.command("add", PAY, range=span(4), kind="decision", title="Retry")
            assert editor.lenses(PAY) == ["4 Decision: Retry"]
            editor.notify("$/cancelRequest", id=2)  # the first request after `initialize`
            with pytest.raises(Refusal) as refused:
                asked.result()
        assert refused.value.number == -32800
        wait_for(lambda: has_ended(hanging_log))
    finally:
        editor.quit()
