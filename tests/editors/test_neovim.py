"""Each story in `neovim/` runs in a real, headless Neovim, against the real server."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

STORIES = Path(__file__).parent / "neovim"
PLUGIN = Path(__file__).parents[2] / "editors/neovim"


@pytest.fixture(params=["nvim12", "nvim11"])
def neovim(request, installed, tmp_path):
    def run(folder, *arguments):
        own = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("STATE", "CACHE", "DATA")}
        done = subprocess.run(
            [installed(f"{request.param}/bin/nvim"), "--headless", "--clean", "-n", *arguments],
            cwd=folder,
            env=os.environ | own | {"LUA_PATH": f"{STORIES}/?.lua;;", "PLUGIN": str(PLUGIN)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stderr
        assert "stack traceback" not in done.stderr, done.stderr

    return run


@pytest.mark.parametrize("story", ["main_job", "review", "browsing_and_tasks", "good_neighbour"])
def test_in_a_project(neovim, shop, story):
    neovim(shop.root, "-l", STORIES / f"{story}.lua")


def test_from_a_repository_that_has_never_seen_waypost(neovim, plain_repo):
    plain_repo.write("notes.unknown", "One line.\n")

    neovim(plain_repo.root, "-l", STORIES / "first_run.lua")


def test_the_help_tags_are_up_to_date(neovim, tmp_path):
    shutil.copy(PLUGIN / "doc/waypost.txt", tmp_path)

    neovim(tmp_path, "-c", "helptags .", "-c", "quit")

    assert (tmp_path / "tags").read_text() == (PLUGIN / "doc/tags").read_text()
