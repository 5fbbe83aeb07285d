"""Pages on the forge, worked out from the remote."""

import os
import subprocess
import sys

import pytest

from support.repo import WAYPOST
from waypost.history.links import linked
from waypost.repo.git.log import Commit
from waypost.repo.git.remotes import parse_remote
from waypost.values.history import PastCommit

LINE = "src/pay.py:4"


@pytest.mark.parametrize(
    ("url", "page"),
    [
        ("https://github.com/acme/shop.git", "https://github.com/acme/shop/commit/1"),
        ("git@github.com-work:acme/shop.js.git", "https://github.com/acme/shop.js/commit/1"),
        ("ssh://git@ssh.github.com:443/acme/shop", "https://github.com/acme/shop/commit/1"),
        ("https://u:s3@c/ret@GitHub.com/acme/shop/?t=s3", "https://github.com/acme/shop/commit/1"),
        ("https://u:s3@gitlab.a.org:81/a/b/c.git", "https://gitlab.a.org:81/a/b/c/-/commit/1"),
        ("ssh://git@gitlab.a.org:22/a/b.git", "https://gitlab.a.org/a/b/-/commit/1"),
        ("git@bitbucket.org:a/b.git", "https://bitbucket.org/a/b/commits/1"),
        ("https://bitbucket.a.org/scm/a/b", "https://bitbucket.a.org/projects/a/repos/b/commits/1"),
        ("https://codeberg.org/a/b", "https://codeberg.org/a/b/commit/1"),
        ("https://git.example.com/a/b", None),
        ("https://github.com/a/../b", None),
        ("/srv/github.com/a/b.git", None),
        ("file:///github.com/a/b", None),
    ],
)
def test_a_remote_gives_pages_and_never_its_credential(url, page):
    remote = parse_remote(url)
    assert (remote and remote.commit_url("1")) == page


@pytest.mark.parametrize(
    ("host", "message", "pull", "issue"),
    [
        ("github.com", "Retry (#41)", "a/b/pull/41", "a/b/issues/4"),
        ("github.com", "Merge pull request #41 from a/x", "a/b/pull/41", "a/b/issues/4"),
        ("github.com", "Merge c/d#41: Retry", "c/d/pull/41", "a/b/issues/4"),
        ("github.com", "Retry as #41 asks", None, "a/b/issues/4"),
        ("gitlab.com", "M\nSee merge request a/b!41", "a/b/-/merge_requests/41", "a/b/-/issues/4"),
        ("gitlab.com", "Retry (#41)", None, "a/b/-/issues/4"),
        ("bitbucket.org", "Merged in x (pull request #41)", "a/b/pull-requests/41", "a/b/issues/4"),
        ("gitea.com", "Merge pull request 'X' (#41) from x", "a/b/pulls/41", "a/b/issues/4"),
    ],
)
def test_each_forge_names_its_pull_requests_in_its_own_way(host, message, pull, issue):
    subject, _, body = message.partition("\n")
    past = PastCommit("1", "", "", "", "", issues=("#4", "PAY-1", "https://u:p@a.org/issues/1"))
    past = linked(past, parse_remote(f"git@{host}:a/b"), Commit("1", 0, False, subject, body))
    assert (past.pull and past.pull.url) == (pull and f"https://{host}/{pull}")
    assert past.links == (("#4", f"https://{host}/{issue}"),)


def test_links_follow_the_remote_and_prefer_upstream(shop):
    assert shop.history(LINE).commits[0].url is None
    shop.git("remote", "add", "origin", "https://me:hunter2@github.com/me/shop.git")
    assert shop.history(LINE).commits[0].url == f"https://github.com/me/shop/commit/{shop.fix}"
    shop.git("remote", "add", "upstream", "git@github.com:acme/shop.git")
    [past, *_], site = shop.history(LINE).commits, "https://github.com/acme/shop"
    assert dict(past.links) == {"#41": f"{site}/pull/41", "#40": f"{site}/issues/40"}
    assert shop.search("gateway drops").commits[0].url == past.url
    stored = (file for file in (shop.root / ".git/waypost").rglob("*") if file.is_file())
    assert not any(b"hunter2" in file.read_bytes() for file in stored)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_only_a_terminal_gets_links_and_only_waypost_makes_them(shop):
    shop.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    fix = shop.edit("src/pay.py", "(7)", "(9)", "Nine\n\nSee \x1b]8;;https://a.org\athis.")
    assert "\x1b" not in shop.run("why", LINE).stdout
    ours, theirs = os.openpty()
    env = {"TERM": "xterm", "NO_COLOR": ""}
    subprocess.run([*WAYPOST, "why", LINE], cwd=shop.root, stdout=theirs, env=os.environ | env)
    shown = os.read(ours, 1 << 16).decode()
    for end in (ours, theirs):
        os.close(end)
    assert f"\x1b]8;;https://github.com/acme/shop/commit/{fix}\a{fix[:10]}\x1b]8;;\a" in shown
    assert "\x1b]8;;https://a.org" not in shown
