import pytest

from support.attempts import CACHED, PASTED, PLAIN, TITLE, checker, places, scan
from waypost.repo.git.command import Git
from waypost.repo.git.log import Commit
from waypost.sources.reverts import mining
from waypost.sources.reverts.parse import reverts_in
from waypost.sources.reverts.reasons import reason_of, says_why

TRAILER = "This reverts commit {id}."
TRIED = "Tried and reverted: "


def tried(repo, subject=TITLE, message=None, files=None, reason=""):
    """Commit an attempt and revert it. Returns both ids."""
    for path, text in (files or {"src/auth.py": CACHED}).items():
        repo.write(path, text)
    attempt = repo.commit(subject)
    repo.git("revert", "--no-commit", attempt)
    message = message or f'Revert "{subject}"\n\n{TRAILER}\n\n{reason}'
    return attempt, repo.commit(message.replace("{id}", attempt))


def numbered(number):
    calls = "".join(f"    pool{number}.grow_{number}_{n}(size, {n})\n" for n in range(6))
    return {"src/auth.py": f"{PLAIN}\n\ndef warm(size):\n{calls}"}


def mine(repo, **options):
    p = repo.open()
    return mining.mine(p.catalog, p.editor, p.tree, progress=p.progress, **options)


def subjects(titles):
    return [title.removeprefix(TRIED) for title in titles]


def titles(repo, **options):
    return subjects(entry.record.title for entry in mine(repo, **options).proposed)


def test_a_revert_becomes_a_candidate_that_warns_once_verified(auth):
    attempt, revert = tried(auth, reason="It leaks across tenants.")
    [record] = auth.json("mine")["records"]
    assert (record["title"], record["body"]) == (TRIED + TITLE, "It leaks across tenants.")
    assert (record["status"], record["origin"]["commit"]) == ("candidate", revert)
    assert [(pin["path"], pin["start"]) for pin in record["pins"]] == [("src/auth.py", 4)]
    assert scan(auth, "a.py", PASTED) == []
    auth.run("verify", record["id"])
    assert attempt in auth.read(f".waypost/cards/{record['id']}.md")
    assert scan(auth, "a.py", PASTED) == [(2, 9)]
    assert places(checker(auth).files()) == []


@pytest.mark.parametrize(
    "message",
    [
        f'Revert "{TITLE} (#12)" (#15)',
        'Revert "Cache tokens per thr… (#15)\n\nReverts shop/shop#12',
        f"revert: {TITLE.lower()} (#12) (#15)",
        f"Fix the leak between tenants\n\n{TRAILER}",
    ],
)
def test_each_way_of_naming_the_attempt_finds_it(auth, message):
    attempt, _ = tried(auth, f"{TITLE} (#12)", message)
    [entry] = mine(auth).proposed
    assert (entry.record.title, entry.record.origin.attempt) == (f"{TRIED}{TITLE} (#12)", attempt)


@pytest.mark.parametrize(
    ("merge", "title"),
    [(f"Merge pull request #3 from shop/cache\n\n{TITLE}", TITLE), ("Merge branch 'cache'", None)],
)
def test_a_reverted_merge_is_mined_whole(auth, merge, title):
    auth.git("switch", "--quiet", "--create", "cache")
    auth.write("src/auth.py", CACHED)
    auth.commit(TITLE)
    auth.git("switch", "--quiet", "main")
    auth.git("merge", "--no-ff", "--message", merge, "cache")
    auth.git("revert", "--no-edit", "--mainline", "1", "HEAD")
    [entry] = mine(auth).proposed
    assert (entry.record.title, entry.record.body) == (TRIED + (title or merge), "")
    auth.run("verify", entry.record.id)
    assert scan(auth, "a.py", PASTED) == [(2, 9)]


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ('Revert "X"\n\nThis reverts commit 1234567.\n\nSigned-off-by: A <a@example.com>', ""),
        ('Revert "X"\n\nThis reverts commit 1234567.\nIt deadlocks.', "It deadlocks."),
        ('Revert "X"\n\nThis reverts commit 1234567.\n\nCloses #9', "See #9."),
        ('Revert "X" (#5)\n\nReverts a/b#4\n\nFlaky. cc @ci\n\n<!-- Say why -->', "Flaky."),
        ('Revert "X" (#5)\n\nReverts a/b#4\n\n(Explain how this PR changes it.)', ""),
        ('Revert "X" as it deadlocks\n\nThis reverts commit 1234567.', "Reverted as it deadlocks."),
        ('Revert "X"\n\nThis reverts commit 1234567, since it leaks.', "Reverted since it leaks."),
        (
            'Revert "X"\n\nThis reverts commit 123456789abcdef, which\nbroke checkout.',
            "This reverts commit 123456789a, which\nbroke checkout.",
        ),
        ('Revert "X", which broke checkout', "Reverted a change which broke checkout."),
        ('Revert "X"\n\n- Tenants share threads\n- Update the docs', "- Tenants share threads"),
        ('Revert "X"\n\nProblem\n-------\n\nIt leaks.', "It leaks."),
        ('Revert "X"\n\nIt leaks.\n\n* Fix lint\n\n* Add a changelog entry', "It leaks."),
        ('Revert "Long… (#5)\n\n…subject"\n\n## Why\n\nSlow.\n\n## Test plan\n\nRan it.', "Slow."),
        ('Revert "X"\n\nThis reverts commit 1234567.\n\nConflicts:\n\tsrc/a.py', ""),
    ],
)
def test_the_reason_is_the_reverts_own_words_or_nothing(tmp_path, message, reason):
    subject, _, body = message.partition("\n")
    [revert] = reverts_in([Commit("a" * 40, 0, False, subject, body)])
    assert reason_of(revert, Git(tmp_path, present=False)).text == reason


@pytest.mark.parametrize(
    ("branch", "further_commits", "reason"),
    [("undo", 0, "It leaks tokens."), ("revert-4", 2, "It leaks tokens."), ("other-work", 2, "")],
)
def test_the_reason_may_be_in_the_merge_of_the_reverts_own_branch(
    auth, branch, further_commits, reason
):
    auth.write("src/auth.py", CACHED)
    auth.commit(TITLE)
    auth.git("switch", "--quiet", "--create", branch)
    auth.git("revert", "--no-edit", "HEAD")
    for _ in range(further_commits):
        auth.commit()
    auth.git("switch", "--quiet", "main")
    auth.commit("Meanwhile")
    message = f"Merge pull request #5 from shop/{branch}\n\nIt leaks tokens.\n\nAcked-by: A"
    auth.git("merge", "--no-ff", "--message", message, branch)
    assert [entry.record.body for entry in mine(auth).proposed] == [reason]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Reverting, it leaks.", True),
        ("Reverts the cache because tenants share threads.", True),
        ("会导致死锁", True),
        ("Undo the token cache", False),
        ("* test(auth): cover the token cache", False),
        ("This reverts the main part, but keeping the formatting fix.", False),
        ("I need to revisit this. See https://example.com/thread", False),
    ],
)
def test_a_reason_says_what_went_wrong_and_not_only_what_was_done(text, expected):
    assert says_why(text) == expected


def test_init_proposes_only_lessons_that_still_have_a_place_and_counts_the_rest(auth):
    reasons = ["", "Sadly this broke things. See #4.", "It is now the default.", "It deadlocks."]
    for number, reason in enumerate(reasons):
        tried(auth, f"Try {number}", files=numbered(number), reason=reason)
    auth.write("src/old.py", "def fetch(url):\n    return http.get(url, verify=True)\n")
    auth.commit()
    tried(auth, "Try 4", files={"src/old.py": numbered(4)["src/auth.py"]}, reason="It starves.")
    auth.git("rm", "--quiet", "src/old.py")
    auth.commit()
    first = auth.json("init")
    assert subjects(record["title"] for record in first["proposed"]) == ["Try 3"]
    assert first["not_proposed"]["reverts"] == 4
    assert sorted(titles(auth)) == ["Try 0", "Try 1", "Try 2", "Try 4"]


def test_a_small_attempt_that_is_back_in_its_moved_file_is_not_proposed(auth):
    plain = "def run(job):\n    try:\n        job()\n    except OSError as e:\n        error = e\n"
    end = "    finally:\n        job.close(error)\n"
    careful = f"{plain}    except:\n        error = sys.exc_info()[1]\n        raise\n{end}"
    auth.write("app/jobs.py", plain + end)
    auth.commit()
    tried(auth, "Catch all", files={"app/jobs.py": careful}, reason="It hides signals.")
    auth.git("mv", "app", "lib")
    auth.write("lib/jobs.py", careful.replace("error = e", "error = wrapped(e, job)"))
    auth.commit()
    assert titles(auth) == []
    auth.write("lib/jobs.py", plain + end)
    auth.commit()
    assert titles(auth) == ["Catch all"]


def test_noise_is_not_mined(auth):
    paths = ("docs/conf.py", "tests/test_a.py", ".github/x.py", "a_pb2.py", "uv.lock", "README.md")
    for path in paths:
        tried(auth, f"Change {path}", files={path: PASTED})
    tried(auth, "Generate it", files={"src/a.py": f"# Generated by x. DO NOT EDIT.\n{PASTED}"})
    tried(auth, "Bump issuer from 1.2.0 to 1.3.0")
    tried(auth, "Explain it", files={"src/auth.py": f"# Tokens.\n{PLAIN}"})
    tried(auth, "Wip", f'Add retries (#7)\n\n* Add retries\n\n* Revert "Wip"\n\n{TRAILER}')
    assert titles(auth) == []


def test_an_attempt_that_came_back_is_not_a_dead_end(auth):
    tried(auth)
    auth.git("revert", "--no-edit", "HEAD")
    assert titles(auth) == []
    auth.write("src/auth.py", PLAIN)
    auth.write("lib/tokens.py", PASTED)
    auth.commit("Move it")
    assert titles(auth) == []
    auth.write("lib/tokens.py", "")
    auth.commit("Drop it")
    assert titles(auth) == [TITLE]


def test_an_attempt_that_landed_again_in_other_code_is_not_proposed(auth):
    tried(auth)
    auth.write("src/other.py", "CACHE = {}\n")
    auth.commit(f"Reland: {TITLE} (#20)")
    assert titles(auth) == []


def test_code_that_was_abandoned_before_its_revert_is_not_proposed_again(warned):
    tried(warned)
    assert titles(warned) == []


def test_the_best_come_first_and_a_second_run_adds_nothing(auth):
    tried(auth, "Try 0", files=numbered(0), reason="It deadlocks.")
    for number in range(1, 12):
        tried(auth, f"Try {number}", files=numbered(number))
    tried(auth, "Try 12", files=numbered(12), reason="Temporarily, until after the release.")
    first = mine(auth)
    assert subjects(e.record.title for e in first.proposed[:3]) == ["Try 0", "Try 11", "Try 10"]
    assert (len(first.proposed), first.remaining) == (10, 3)
    assert "3 more reverts" in auth.run("mine").stdout
    assert len(auth.titles("list")) == 10
    assert subjects(auth.titles("mine", "--limit", "13")) == ["Try 2", "Try 1", "Try 12"]


def test_teammates_write_the_same_card_and_share_a_rejection(auth):
    tried(auth, reason="It leaks.")
    tried(auth, "Warm the pool", files=numbered(1))
    other = auth.clone("other")
    other.write("src/auth.py", f"# Tokens.\n\n{PLAIN}")
    other.commit("Move on")
    kept, rejected = (entry.record.id for entry in mine(auth).proposed)
    auth.run("verify", kept)
    auth.run("reject", rejected)
    other.write(".waypost/dismissed", auth.read(".waypost/dismissed"))
    [record] = other.json("mine", env={"TZ": "Pacific/Kiritimati"})["records"]
    assert record["id"] == kept
    other.run("verify", kept)
    assert other.read(f".waypost/cards/{kept}.md") == auth.read(f".waypost/cards/{kept}.md")


def test_an_idiom_that_the_repository_had_then_does_not_fail_a_whole_check(auth):
    auth.write("src/legacy.py", PASTED)
    auth.commit()
    tried(auth)
    auth.git("rm", "--quiet", "src/legacy.py")
    auth.commit()
    auth.run("verify", mine(auth).proposed[0].record.id)
    auth.write("src/legacy.py", PASTED)
    assert places(checker(auth).files()) == []


def test_a_shallow_clone_gives_what_it_has_and_says_so(auth):
    tried(auth, "Warm the pool", files=numbered(1))
    tried(auth)
    answer = auth.clone("shallow", "--depth=3").json("mine")
    assert [record["title"] for record in answer["records"]] == [TRIED + TITLE]
    assert "shallow" in answer["warnings"][0]


@pytest.mark.parametrize(("filter", "expected"), [("blob:none", [TITLE]), ("tree:0", [])])
def test_a_partial_clone_fetches_nothing_and_catches_up_later(auth, filter, expected):
    _, revert = tried(auth)
    auth.git("config", "uploadpack.allowFilter", "true")
    clone = auth.clone("partial", f"--filter={filter}")
    mined = mine(clone)
    assert [(e.record.title, e.record.fingerprint) for e in mined.proposed] == [
        (TRIED + title, "") for title in expected
    ]
    assert "partial clone lacks the code of 1 revert" in mined.notes[0]
    clone.git("show", revert)
    assert mine(clone).notes == []
    assert clone.open().catalog.all()[0].record == mine(auth).proposed[0].record


def test_secrets_and_escapes_in_a_message_are_not_kept(auth):
    tried(auth, "Cache \x1b]0;x\x07 tokens", reason=f"Logged ghp_{'a1' * 18} in clear.")
    [entry] = mine(auth).proposed
    assert "\x1b" not in entry.record.title
    assert entry.record.body == "Logged [REDACTED] in clear."


def test_there_is_nothing_to_mine_without_commits(plain_repo):
    plain_repo.run("init")
    assert mine(plain_repo) == ([], 0, [])
