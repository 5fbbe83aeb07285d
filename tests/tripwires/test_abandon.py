import random
import sys

import pytest

from support.attempts import CACHED, PASTED, PLAIN, REASON, TITLE, checker, places, scan
from waypost.text.source import SourceText
from waypost.values.pin import Place

RETRYING = """\
def send(message):
    for pause in BACKOFF_SECONDS:
        reply = queue.publish(message, key=uuid.uuid4().hex)
        if reply.status == Status.ACCEPTED:
            return reply.receipt
        time.sleep(pause * random.random())
"""


def abandon(repo, *args):
    return repo.json("abandon", TITLE, "--reason", REASON, "--verified", *args)


def test_it_records_the_change_says_what_it_knows_and_leaves_the_code(auth):
    auth.write("src/auth.py", CACHED)
    record = abandon(auth)
    assert (record["kind"], record["body"], record["status"]) == ("deadend", REASON, "verified")
    assert record["note"] == "It will recognise 8 lines from src/auth.py, in any file."
    assert auth.read("src/auth.py") == CACHED
    assert "getattr" not in auth.read(f".waypost/cards/{record['id']}.md")
    auth.git("checkout", "src/auth.py")
    [pin] = auth.json("show", record["id"])["pins"]
    assert (pin["state"], pin["start"], pin["end"]) == ("intact", 4, 5)


def test_a_candidate_does_not_warn_until_it_is_verified(auth):
    auth.write("src/auth.py", CACHED)
    id = auth.json("abandon", TITLE, "--reason", REASON)["id"]
    assert scan(auth, "a.py", PASTED) == []
    auth.run("verify", id)
    assert scan(auth, "a.py", PASTED) == [(2, 9)]


def test_untracked_files_count_but_the_tests_that_may_be_kept_do_not(auth):
    auth.write("src/cache.py", PASTED)
    auth.write("tests/test_send.py", RETRYING)
    assert [pin["path"] for pin in abandon(auth)["pins"]] == ["src/cache.py"]
    assert places(checker(auth).changes()) == ["src/cache.py:1"]


def test_since_takes_in_the_branch_and_it_outlives_that_branch(auth):
    auth.git("switch", "--quiet", "--create", "try")
    auth.write("src/auth.py", CACHED)
    auth.commit("Cache")
    abandon(auth, "--since", "main")
    auth.commit("Give up")
    auth.git("switch", "--quiet", "main")
    assert scan(auth, "src/auth.py", CACHED, PLAIN) == [(5, 12)]


def test_at_limits_it_to_a_file_or_a_symbol(auth):
    auth.write("src/auth.py", f"{CACHED}\n\n{RETRYING}")
    auth.write("src/send.py", RETRYING.replace("send", "post"))
    abandon(auth, "--at", "src/auth.py::token_for")
    assert (scan(auth, "a.py", PASTED), scan(auth, "a.py", RETRYING)) == ([(2, 9)], [])


def test_a_selection_is_the_attempt_whether_unsaved_or_committed(auth):
    auth.write("src/send.py", PLAIN + RETRYING)
    auth.commit()
    for path, text, lines in (("src/auth.py", CACHED, (4, 12)), ("src/send.py", None, (10, 15))):
        buffer = SourceText(path, text or auth.read(path))
        at = [Place(path, None, *lines)]
        auth.open().abandoner.abandon(path, REASON, at=at, text=buffer, verified=True)
    auth.write("src/send.py", PLAIN)
    auth.commit()
    assert scan(auth, "src/auth.py", CACHED, PLAIN) == [(5, 12)]
    assert scan(auth, "a.py", RETRYING) == [(1, 6)]


def test_a_small_change_is_known_only_where_it_was_made(auth):
    small = PLAIN.replace("fetch(", "peek(")
    auth.write("src/auth.py", small)
    note = abandon(auth)["note"]
    assert "too small to recognise anywhere but in src/auth.py. A pattern would do" in note
    assert len(scan(auth, "src/auth.py", small, PLAIN)) == 1
    assert scan(auth, "src/other.py", small, PLAIN) == []


def test_a_deletion_is_known_when_it_is_made_again(auth):
    without = RETRYING.replace("        time.sleep(pause * random.random())\n", "") + PASTED
    auth.write("src/send.py", RETRYING + PASTED)
    auth.commit()
    auth.write("src/send.py", without)
    abandon(auth)
    assert len(scan(auth, "src/send.py", without, RETRYING + PASTED)) == 1
    assert scan(auth, "src/send.py", RETRYING + PASTED) == []


def test_an_idiom_of_the_repository_is_not_the_attempt(auth):
    auth.write("src/legacy.py", PASTED)
    auth.commit()
    auth.write("src/new.py", PASTED)
    assert "too small or too common" in abandon(auth)["note"]
    assert places(checker(auth).files()) == []


def test_with_no_change_the_reason_is_still_kept(auth):
    record = abandon(auth, "--at", "src/auth.py::revoke")
    assert record["note"].startswith("No code has changed since HEAD")
    assert [(pin["start"], pin["end"]) for pin in record["pins"]] == [(8, 9)]


def test_a_huge_attempt_takes_4_kb_and_is_still_known(auth):
    names = random.Random(4)
    for file in range(12):
        calls = (f"job.step_{names.getrandbits(30)}(size, {n})\n" for n in range(500))
        auth.write(f"src/part{file}.py", "".join(calls))
    card = auth.read(f".waypost/cards/{abandon(auth)['id']}.md")
    [line] = [line for line in card.split("\n") if line.startswith("fingerprint:")]
    assert len(line) <= 4096
    assert checker(auth).changes().fails()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such file names")
def test_minified_files_and_odd_names_do_not_spoil_the_card(auth):
    auth.write("app.js", "".join(f"a.b{n}(c);" for n in range(5000)))
    auth.write("odd::name\n.py", PASTED)
    assert abandon(auth)["pins"] == []
    assert scan(auth, "a.py", PASTED) == [(1, 9)]


def test_bad_requests_record_nothing(auth):
    auth.write("src/auth.py", CACHED)
    for code, *args in (
        ("no-reason", "--reason", " "),
        ("unknown-revision", "--reason", REASON, "--since=--output=x"),
        ("unknown-path", "--reason", REASON, "--at", "src/auht.py"),
        ("bad-pattern", "--reason", REASON, "--pattern", "f($X"),
    ):
        assert auth.error("abandon", TITLE, *args)["code"] == code
    assert auth.titles("list") == []


def test_it_works_before_the_first_commit(plain_repo):
    plain_repo.run("init")
    assert abandon(plain_repo)["note"].startswith("No code has changed")
    plain_repo.write("a.py", PASTED)
    abandon(plain_repo)
    assert places(checker(plain_repo).changes()) == ["a.py:1"]
