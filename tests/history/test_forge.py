"""Reading pull requests, from a server on loopback."""

import os
import sys
import time

import pytest

from support.forge import serving
from support.lsp import PAGES, Editor, span
from waypost.history.forge.access import ForgeError, api_of
from waypost.history.forge.tokens import token_for
from waypost.repo.git.remotes import parse_remote

PAY, CODE = "src/pay.py", "        for attempt in range(7):"
LINE, TOKEN, PULL = f"{PAY}:4", "dummy-token", "acme/shop/pulls/41"
DESCRIPTION = "The bank's standby takes six seconds to wake."
LONG = "We measured the standby for a week, and it never needed more. " * 5


@pytest.fixture
def forge(shop, monkeypatch):
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", TOKEN)
    monkeypatch.setenv("GH_TOKEN", "dummy-for-another-host")
    with serving() as forge:
        shop.git("remote", "add", "origin", f"{forge.site}/acme/shop.git")
        shop.set("forge.api", forge.api)
        shop.set("forge.read", True)
        forge.answers["acme/shop"] = {}
        comments = [
            forge.comment(1, "Why seven?", PAY, CODE),
            forge.comment(2, f"> Why seven?\n\n{LONG}", PAY, CODE, "bob", in_reply_to_id=1),
            forge.comment(3, "A nit.", PAY, CODE),
            forge.comment(4, LONG, PAY, "return reply"),
            forge.comment(5, f"Aardvark: each attempt in the range. {LONG}", ".env", "A=1"),
        ]
        forge.add_pull(41, f"## Why\n\n{DESCRIPTION}\n\n## Checklist\n\n- [x] Tests", comments)
        yield forge


def stored(shop):
    files = (shop.root / ".git/waypost").rglob("*")
    return b"".join(file.read_bytes() for file in files if file.is_file())


def test_why_quotes_the_description_and_the_thread_and_asks_only_once(shop, forge):
    pull = shop.json("why", LINE)["history"][0]["pull"]
    thread = f"{forge.site}/acme/shop/pull/41#discussion_r1"
    assert pull == {
        "number": 41,
        "url": f"{forge.site}/acme/shop/pull/41",
        "title": "Outlast a failover",
        "description": DESCRIPTION,
        "passages": [
            {"url": thread, "author": "ada", "text": f"Why seven?\n\nbob: {LONG.strip()}"}
        ],
    }
    assert {token for _, token in forge.requests} == {f"Bearer {TOKEN}"}
    forge.requests.clear()
    said = shop.run("why", LINE).stdout
    assert DESCRIPTION in said and thread in said
    assert DESCRIPTION not in shop.run("compile", "--at", LINE).stdout
    record = shop.json("add", "knowledge", "--from", thread, "--at", LINE)
    assert (record["title"], record["origin"]["commit"]) == ("Outlast a failover", shop.fix)
    assert record["body"].startswith("Why seven?") and record["body"].endswith(thread)
    assert shop.error("add", "risk", "--from", f"{thread}9")["code"] == "unknown-passage"
    assert forge.requests == []
    assert TOKEN.encode() not in stored(shop) and b"Aardvark" not in stored(shop)


def test_only_a_persons_own_setting_turns_it_on(shop, forge):
    (shop.root / ".git/waypost/config.toml").unlink()
    shop.write(".waypost/config.toml", f'[forge]\nread = true\napi = "{forge.api}"\n')
    assert shop.history(LINE).notes == []
    shop.edit(PAY, "range(7)", "range(9)", "Nine (#42)")
    [note] = shop.history(LINE).notes
    assert "forge.read" in note
    shop.set("forge.read", True)
    assert "forge.api" in shop.history(LINE).forge_note
    assert forge.requests == []


def test_the_forges_text_is_redacted_and_stays_text(shop, forge):
    secret = "ghp_" + "a1" * 15
    comment = forge.comment(1, f"{secret} \x1b[2J {LONG}", PAY, CODE, html_url="command:evil")
    forge.add_pull(41, f"It needs {secret}.", [comment])
    pull = shop.history(LINE).commits[0].pull
    assert (pull.description, pull.passages[0].url) == ("It needs [REDACTED].", pull.url)
    assert "\x1b" not in pull.passages[0].text and secret.encode() not in stored(shop)


def test_pages_and_moves_are_followed_but_never_to_another_host(shop, forge):
    path, here = f"{PULL}/comments", f"{forge.api}/repos"
    forge.answers["moved"], forge.answers["second"] = forge.answers[PULL], forge.answers[path]
    forge.answers[PULL] = (301, {"Location": f"{here}/moved"}, {})
    with serving() as other:
        away = f"{other.api}/repos/x"
        for answer in ((200, {"Link": f'<{away}>; rel="next"'}, []), (302, {"Location": away}, {})):
            forge.answers[path] = answer
            found = shop.history(LINE)
            assert "another host" in found.forge_note
            assert found.commits[0].pull.description == DESCRIPTION
        assert other.requests == []
    forge.answers[path] = (200, {"Link": f'<{here}/second>; rel="next"'}, [])
    found = shop.history(LINE)
    assert (len(found.commits[0].pull.passages), found.notes) == (1, [])


def test_a_rebased_commit_and_a_fork_find_their_pull_request(shop, forge):
    rebased = shop.edit(PAY, "range(7)", "range(9)", "Nine")
    pull = forge.add_pull(7, "It got slower.", repository="parent/shop")
    forge.answers[f"acme/shop/commits/{rebased}/pulls"] = []
    forge.answers[f"parent/shop/commits/{rebased}/pulls"] = [pull]
    forge.answers["acme/shop"] = {"parent": {"full_name": "parent/shop"}}
    found = {past.commit: past.pull for past in shop.history(LINE).commits}
    assert (found[rebased].number, found[rebased].description) == (7, "It got slower.")


def test_a_failure_is_named_and_gits_answer_stays(shop, forge):
    def trickle(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
        while not forge.closing.wait(0.1):
            handler.wfile.write(b" ")

    forge.answers.clear()
    for answer, cause in [
        ((401, {}, {"message": TOKEN}), "refused access"),
        ((404, {}, {}), "does not show this repository"),
        ((502, {}, {}), "HTTP 502"),
        (["no", "pull"], "did not answer as GitHub"),
        (lambda handler: None, "cannot be reached"),
        (trickle, "did not answer in time"),
    ]:
        forge.answers[PULL] = answer
        shop.set("history.seconds", 1 if answer is trickle else 60)
        found = shop.history(LINE)
        assert (found.commits[0].commit, found.is_complete) == (shop.fix, False)
        assert cause in found.forge_note and TOKEN not in found.forge_note


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(2**40)}),
        (403, {"Retry-After": "600"}),
        (429, {}),
    ],
)
def test_a_rate_limit_is_obeyed_until_it_ends(shop, forge, monkeypatch, status, headers):
    pull, forge.answers[PULL] = forge.answers[PULL], (status, headers, {})
    for _ in range(2):
        assert "rate limit" in shop.history(LINE).forge_note
    assert len(forge.requests) == 1
    forge.answers[PULL], later = pull, time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert shop.history(LINE).commits[0].pull.description == DESCRIPTION


def test_a_remote_alone_can_choose_only_github_com():
    assert api_of(parse_remote("git@github.com:a/b"), "").url == "https://api.github.com"
    for url, named in [
        ("git@github.com.example.org:a/b", ""),
        ("git@gitlab.com:a/b", "https://example.org"),
        ("git@github.com:a/b", "https://me:dummy@example.org"),
        ("git@github.com:a/b", "file:///etc"),
    ]:
        with pytest.raises(ForgeError) as refused:
            api_of(parse_remote(url), named)
        assert "dummy" not in str(refused.value)


@pytest.mark.skipif(sys.platform == "win32", reason="needs shell scripts")
def test_each_host_gets_only_its_own_token(shop, monkeypatch, tmp_path):
    def token(api):
        return token_for(api_of(parse_remote("git@github.com:a/b"), api), 30)

    gh = tmp_path / "gh"
    gh.write_text('#!/bin/sh\n[ "$4" = cli.example.org ] && echo from-gh\n')
    gh.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    for name in ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GH_TOKEN", "public")
    monkeypatch.chdir(shop.root)
    helper = "!echo username=me; echo password={}; true"
    shop.git("config", "credential.helper", helper.format("from-the-clone"))
    own = "credential.https://git.example.org.helper"
    shop.git("config", "--global", own, helper.format("from-git"))
    hosts = ("api.github.com", "cli.example.org", "git.example.org", "example.org")
    assert [token(f"https://{host}") for host in hosts] == ["public", "from-gh", "from-git", None]
    assert token("http://api.github.com") is None


def test_a_passage_is_kept_on_its_line_from_an_editors_why_page(shop, forge):
    editor = Editor(shop.root, options=PAGES)
    try:
        page = editor.page("why", PAY, range=span(4))
        keeping = [offer for offer in page["offers"] if offer["label"] == "Keep as a record"]
        record = editor.run(keeping[1])
        again = editor.command("internal.page", **page["address"])
    finally:
        editor.quit()

    assert DESCRIPTION in page["markdown"]
    assert record["body"].startswith("Why seven?")
    assert [pin["place"] for pin in record["pins"]] == [f"{PAY}:4"]
    assert [offer["label"] for offer in again["offers"]].count("Keep as a record") == 1
