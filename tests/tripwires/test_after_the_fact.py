"""Dead ends from a commit, a stash, a branch, or the code that an agent quotes."""

import pytest

from support.attempts import CACHED, CACHING, PASTED, PLAIN, REASON, TITLE, scan
from waypost.errors import InputError
from waypost.operations import add
from waypost.values.pin import parse_place

AUTH = "src/auth.py"
OTHER = (
    "def send(job):\n    for pause in PAUSES:\n        queue.put(job, key=job.key, wait=pause)\n"
)


def abandoned(repo, revision, at=(), since=None):
    attempt = add.Attempt(TITLE, REASON, list(map(parse_place, at)), since, revision)
    return add.abandon(repo.open(), attempt).view.record


def proposed(repo, at=(), code=""):
    new = add.NewRecord("deadend", TITLE, REASON, at=list(map(parse_place, at)), code=code)
    return add.propose(repo.open(), new)


@pytest.fixture
def expected(auth):
    """What `abandon` makes of the attempt while it is still there. It is left on disk."""
    auth.write(AUTH, CACHED)
    record = abandoned(auth, None)
    auth.run("forget", record.id)
    assert record.fingerprint
    return record


def test_a_commit_that_was_reset_away_warns(auth):
    auth.write(AUTH, CACHED)
    commit = auth.commit("Try")
    auth.git("reset", "--hard", "HEAD~")
    auth.write("src/jobs.py", OTHER)
    record = auth.json("abandon", TITLE, "--reason", REASON, "--from", commit, "--verified")
    assert record["origin"] == {"type": "person", "attempt": commit}
    assert [(p["place"], p["state"]) for p in record["pins"]] == [(f"{AUTH}::token_for", "intact")]
    assert scan(auth, "a.py", PASTED) and not scan(auth, "b.py", OTHER)


def test_a_stash_is_the_attempt_with_its_new_files_even_once_dropped(auth, expected):
    auth.write("src/jobs.py", OTHER)
    auth.git("stash", "--include-untracked")
    assert abandoned(auth, "stash", [AUTH]).fingerprint == expected.fingerprint
    stash = auth.git("rev-parse", "stash@{0}")
    auth.git("stash", "drop")
    record = abandoned(auth, stash, ["src/jobs.py::send"])
    assert record.fingerprint and record.origin.attempt is None


def test_a_branch_is_its_own_commits_from_any_checkout(auth, expected):
    auth.git("stash")
    auth.git("branch", "old")
    auth.write("src/jobs.py", OTHER)
    auth.commit("Main moves on")
    auth.git("switch", "--create", "try")
    auth.git("stash", "pop")
    auth.commit("Try")
    auth.commit("Try harder")
    assert not abandoned(auth, "HEAD").fingerprint
    assert abandoned(auth, "HEAD", since="main").fingerprint == expected.fingerprint
    for branch in ("try", "old", "main"):
        auth.git("switch", branch)
        assert abandoned(auth, "try").fingerprint == expected.fingerprint

    auth.git("merge", "--no-ff", "--no-edit", "try")
    assert abandoned(auth, "HEAD").fingerprint == expected.fingerprint
    with pytest.raises(InputError, match="Give its merge"):
        abandoned(auth, "try")
    with pytest.raises(InputError, match='No commit "--all"'):
        abandoned(auth, "--all")
    with pytest.raises(InputError, match='No commit ""'):
        abandoned(auth, "")


@pytest.mark.parametrize(("at", "code"), [(AUTH, ""), (f"{AUTH}:5-12", ""), (AUTH, CACHING)])
def test_a_proposal_knows_the_uncommitted_attempt_as_abandon_does(auth, expected, at, code):
    record = proposed(auth, [at], code).view.record
    assert (record.fingerprint, record.status) == (expected.fingerprint, "candidate")
    auth.write(AUTH, PLAIN)
    assert [pin["state"] for pin in auth.json("show", record.id)["pins"]] == ["intact"]


@pytest.mark.parametrize(
    ("at", "code"),
    [
        ([f"{AUTH}::token_for"], CACHING),
        ([AUTH], f"```python\n{CACHED}```"),
        (
            ["src"],
            "@@ -5 +5,8 @@\n-    gone()\n" + "".join(f"+{x}\n" for x in CACHING.splitlines()),
        ),
        ([], CACHING),
        ([f"{AUTH}:5-12", "src/deleted.py"], CACHING),
        (["src/deleted.py::cache"], CACHING),
    ],
)
def test_quoted_code_guards_once_verified_though_it_was_undone(auth, at, code):
    id = proposed(auth, at, code).view.record.id
    assert not scan(auth, "a.py", PASTED)
    auth.run("verify", id)
    assert scan(auth, "a.py", PASTED) and scan(auth, AUTH, CACHED, PLAIN)
    assert not scan(auth, AUTH, PLAIN)


def test_one_quoted_line_is_known_among_its_neighbours(shop):
    pay = shop.read("src/pay.py")
    created = proposed(shop, ["src/pay.py::charge"], "for attempt in range(30):")
    shop.run("verify", created.view.record.id)
    assert scan(shop, "src/pay.py", pay.replace("range(3)", "range(30)"), pay)
    assert not scan(shop, "src/pay.py", pay.replace("range(3)", "range(4)"), pay)


def test_proposing_again_with_code_mends_only_a_waiting_candidate(auth):
    auth.write("src/jobs.py", OTHER)
    first = proposed(auth)
    assert not first.view.record.fingerprint and "again with the failed `code`" in str(first.note)
    second = proposed(auth, [AUTH], CACHING).view.record
    assert second.id == first.view.record.id and second.fingerprint
    auth.run("verify", second.id)
    assert proposed(auth, ["src/jobs.py"], OTHER).view.record.fingerprint == second.fingerprint
    with pytest.raises(InputError, match="Only a dead end"):
        add.propose(auth.open(), add.NewRecord("risk", "Slow", code=OTHER))
