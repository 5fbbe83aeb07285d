"""What changed, from what, to what: in odd clones, during a merge, and past the limits."""

import json
import re
import subprocess
import sys

import pytest

from support.attempts import PASTED, checker, places
from support.sandbox import capped
from waypost import limits
from waypost.errors import WaypostError
from waypost.notices import collected_notices
from waypost.operations.check import TextRequest, check_text, impact
from waypost.values.finding import Unread

PAY = "src/pay.py"
LARGE = "rows.append(1)\n" * (limits.SOURCE_BYTES // 14)


@pytest.fixture
def guarded(shop):
    """`eval` is a dead end, which `lib/old.py` has had all along."""
    shop.card("eval", "kind: deadend\ntitle: Evaluate input\npatterns: ['eval($A)']")
    shop.write("lib/old.py", "rule = eval(old)\n")
    shop.commit()
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("config", "uploadpack.allowAnySHA1InWant", "true")
    return shop


def start(repo):
    repo.commit()
    repo.git("switch", "--quiet", "--create", "topic")


def mended(repo, ask):
    """The answer, once the first git command that its refusal gives has been run."""
    with pytest.raises(WaypostError) as refusal:
        ask()
    repo.git(*re.search(r"`git (.*?)`", refusal.value.message)[1].split())
    return ask()


def conflicting(repo, *command):
    done = subprocess.run(["git", *command], cwd=repo.root, capture_output=True)
    assert done.returncode == 1, done.stderr


def test_a_shallow_clone_is_refused_until_it_has_the_base(guarded):
    start(guarded)
    for name in ("a", "b"):
        guarded.write(f"{name}.py", f"eval({name})\n")
        guarded.commit()
    for name, options in (("one", ()), ("all", ("--no-single-branch",))):
        clone = guarded.clone(name, "--depth", "1", *options)
        found = mended(clone, lambda clone=clone: checker(clone).changes(since="origin/main"))
        assert places(found) == ["a.py:1", "b.py:1"]


def test_a_commit_is_never_compared_with_itself_or_with_a_stranger(guarded):
    stranger = guarded.git("commit-tree", "-m", "Other", "HEAD^{tree}")
    assert guarded.error("check", "--since", stranger)["code"] == "no-base"
    assert guarded.error("check", "--since", "main")["code"] == "no-change"
    assert guarded.run("impact", "--since", "main").stdout.startswith("Nothing was examined")
    guarded.git("switch", "--quiet", "--detach", "HEAD~")
    with collected_notices() as notices:
        assert not checker(guarded).changes(since="main").fails()
    assert len(notices) == 1


@pytest.mark.parametrize("git_says_missing", [False, True])
def test_a_blobless_clone_is_refused_until_it_has_the_old_files(guarded, git_says_missing):
    guarded.card("keep", "kind: decision\ntitle: Keep the key")
    start(guarded)
    guarded.git("rm", "--quiet", ".waypost/cards/keep.md")
    guarded.write("lib/old.py", "rule = eval(old)\nlimit = 3\n")
    guarded.commit()
    clone = guarded.clone("blobless", "--filter=blob:none")
    for mark in clone.root.glob(".git/objects/pack/*.promisor") if git_says_missing else ():
        mark.unlink()  # an older git then answers as 2.45 does, and does not fail
    with pytest.raises(WaypostError, match="partial clone"):
        checker(clone).changes(since="origin/main")
    [deleted] = mended(clone, lambda: impact(clone.open(), "origin/main")).records
    assert deleted.effects[0].how == "deleted"
    assert places(checker(clone).changes(since="origin/main")) == []


def test_what_a_sparse_checkout_leaves_out_is_read_from_git(guarded):
    guarded.add("decision", "Keep the key", "--at", f"{PAY}::Gateway.charge")
    start(guarded)
    guarded.write("src/new.py", "rule = eval(old)\n")
    guarded.replace(PAY, "card.idempotency_key", "fresh_key()")
    guarded.commit()
    whole = checker(guarded).changes(since="main").findings
    assert [finding.rule for finding in whole] == ["deadend", "needs-review"]
    guarded.git("sparse-checkout", "set", ".waypost")
    assert checker(guarded).changes(since="main").findings == whole
    assert places(checker(guarded).files(["lib"])) == ["lib/old.py:1"]
    assert [t.effects[0].how for t in impact(guarded.open(), "main").to_decide] == [
        "deadend-back",
        "code-changed",
    ]
    guarded.write("top.py", "rule = eval(old)\n")  # and not moved there from a file that is gone
    assert "top.py:1" in places(check_text(guarded.open(), TextRequest("top.py")))


@pytest.mark.skipif(sys.platform == "win32", reason="the filters need a shell")
def test_a_file_behind_a_filter_is_judged_only_if_git_stores_its_text(guarded):
    for name, program in (("crypt", "tr a-z n-za-m"), ("trim", "sed 's/ *$//'")):
        guarded.git("config", f"filter.{name}.clean", program)
        guarded.write(f"{name}.py", f"{name} = eval(old)\n")
    guarded.write(".gitattributes", "crypt.py filter=crypt\ntrim.py filter=trim\n")
    guarded.commit()
    for name in ("crypt", "trim"):
        guarded.write(f"{name}.py", f"{name} = eval(old)\nmore = eval(new)\n")
    in_the_editor = check_text(guarded.open(), TextRequest("crypt.py"))
    assert in_the_editor.findings == []
    guarded.git("add", "--all")
    for checked in (checker(guarded).changes(), checker(guarded).staged()):
        assert (places(checked), checked.files) == (["trim.py:2"], 1)
        assert checked.unexamined == (("crypt.py", Unread.FILTERED),)


def test_a_submodule_is_named_only_if_a_record_is_about_its_code(guarded):
    guarded.card("inside", "kind: risk\ntitle: It leaks\nscope: ['libs/known/src/**']")
    for name in ("known", "other"):
        (guarded.root / "libs" / name).mkdir(parents=True)
        guarded.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},libs/{name}")
    for checked in (checker(guarded).changes(), checker(guarded).staged()):
        assert checked.unexamined == (("libs/known", Unread.SUBMODULE),)


def test_a_merge_is_blamed_only_for_what_neither_parent_has(guarded):
    guarded.add("decision", "Keep the key", "--at", f"{PAY}::Gateway.charge")
    guarded.write("both.py", "value = 1\n")
    start(guarded)
    guarded.write("both.py", "ours = eval(a)\n")
    guarded.commit()
    guarded.git("switch", "--quiet", "main")
    guarded.write("both.py", "theirs = eval(b)\n")
    guarded.write("incoming.py", "eval(c)\n")
    guarded.replace(PAY, "card.idempotency_key", "fresh_key()")
    guarded.commit()
    guarded.git("switch", "--quiet", "topic")
    conflicting(guarded, "merge", "main")
    assert checker(guarded).staged().unexamined == (("both.py", Unread.CONFLICT),)
    guarded.write("both.py", "ours = eval(a)\ntheirs = eval(b)\n")
    assert places(checker(guarded).changes()) == []
    assert impact(guarded.open()).records == []
    assert places(check_text(guarded.open(), TextRequest("incoming.py"))) == []
    assert places(checker(guarded).changes(since="main")) == ["both.py:1"]
    guarded.write("both.py", "ours = eval(a)\ntheirs = eval(b)\nslipped_in = eval(d)\n")
    guarded.git("add", "both.py")
    assert places(checker(guarded).staged()) == ["both.py:3"]
    assert places(checker(guarded).staged_or_whole(["both.py", "lib/old.py"])) == ["both.py:3"]


@pytest.mark.parametrize("command", [("cherry-pick", "topic"), ("rebase", "main", "topic")])
def test_a_replayed_commit_answers_for_its_own_lines(guarded, command):
    start(guarded)
    guarded.write("lib/old.py", "rule = eval(old)\npicked = eval(b)\n")
    guarded.commit()
    guarded.git("switch", "--quiet", "main")
    guarded.write("lib/old.py", "rule = eval(old)\nkept = eval(a)\n")
    guarded.commit()
    conflicting(guarded, *command)
    guarded.write("lib/old.py", "rule = eval(old)\nkept = eval(a)\npicked = eval(b)\n")
    assert places(checker(guarded).changes()) == ["lib/old.py:3"]
    guarded.git("add", "--all")
    assert places(checker(guarded).staged()) == ["lib/old.py:3"]


def test_what_is_staged_is_judged_whatever_the_disk_says(guarded):
    guarded.add("decision", "Keep the key", "--at", f"{PAY}::Gateway.charge")
    guarded.commit()
    saved = guarded.read(PAY)
    guarded.replace(PAY, "card.idempotency_key", "fresh_key()")
    guarded.write("new.py", "rule = eval(old)\n")
    guarded.git("add", "--all")
    guarded.write(PAY, saved)
    (guarded.root / "lib/old.py").unlink()
    assert places(checker(guarded).staged()) == ["new.py:1", f"{PAY}:2"]
    assert places(checker(guarded).changes()) == []


def test_files_past_a_limit_are_named_in_every_format_and_fail_nothing(guarded):
    guarded.write("shrunk.py", LARGE + "eval(x)\n")
    guarded.write("gone.py", LARGE)
    guarded.commit()
    (guarded.root / "gone.py").unlink()
    guarded.write("shrunk.py", "eval(x)\n")
    guarded.write("grown.py", LARGE + "eval(y)\n")
    guarded.write("long.py", f"x = [{'1, ' * 1000}]\n")
    guarded.write("nul.py", b"eval(z) # \0\n")
    guarded.write("photo.png", b"\x89PNG\0" * 500_000)
    guarded.write("rows.csv", LARGE)
    guarded.git("add", "--all")
    expected = (
        ("grown.py", Unread.TOO_LARGE),
        ("long.py", Unread.LONG_LINE),
        ("nul.py", Unread.BINARY),
        ("shrunk.py", Unread.WAS_TOO_LARGE),
    )
    assert checker(guarded).staged().unexamined == impact(guarded.open()).unexamined == expected
    assert guarded.json("check") == {
        "findings": [],
        "files": 1,
        "unexamined": [{"path": path, "cause": cause} for path, cause in expected],
    }
    for command in ("check", "check --format github", "impact", "impact --format markdown"):
        said = guarded.run(*command.split()).stdout
        assert "grown.py" in said and "larger than 2 MB" in said and "photo" not in said
    [run] = json.loads(guarded.run("check", "--format", "sarif").stdout)["runs"]
    assert len(run["invocations"][0]["toolExecutionNotifications"]) == len(expected)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_huge_old_version_is_never_loaded(guarded):
    guarded.git("config", "core.compression", "1")
    guarded.write("huge.py", b"x = 1\n" * 25_000_000)
    guarded.commit()
    guarded.write("huge.py", "x = 1\n")

    for command in ("check", "impact"):
        assert guarded.json(command, before=capped)["unexamined"][0]["path"] == "huge.py"


def test_a_record_that_was_stale_fails_only_the_change_that_adds_to_it(shop):
    shop.add("decision", "Keep the key", "--at", f"{PAY}::Gateway.charge")
    shop.commit()
    shop.replace(PAY, "card.idempotency_key", "fresh_key()")
    start(shop)
    shop.replace(PAY, "/refunds", "/v2/refunds")
    assert checker(shop).changes().findings == []
    shop.replace(PAY, "        for attempt", '        log("charging")\n        for attempt')
    shop.commit()
    [minor] = checker(shop).changes(since="main").findings
    assert (minor.priority, "fresh_key" in minor.message) == ("low", False)
    shallow = shop.clone("shallow", "--depth", "2")
    assert checker(shallow).changes(since="HEAD~").findings == [minor]


def test_abandon_promises_only_what_check_will_find(repo):
    def abandoned(**options):
        return str(repo.open().abandoner.abandon("Tried", "Slow", verified=True, **options).note)

    repo.write(
        "bundle.py", "x = 1\n" * 9 + f"y = [{', '.join(f'f{n}(g{n})' for n in range(400))}]\n"
    )
    repo.write("table.py", LARGE)
    said = abandoned()
    assert "will recognise" not in said and "bundle.py" in said and "table.py" in said
    repo.git("clean", "--quiet", "--force", "-d")
    step = "def f{0}(a):\n    b = g{0}(a).h{0}(a)\n    return k{0}(b, a.m{0})\n\n"
    repo.write("engine.py", "".join(map(step.format, range(2000))))
    assert "It will recognise 6,000 lines" in abandoned()
    assert [finding.path for finding in checker(repo).changes().findings] == ["engine.py"]
    repo.write("engine.py", PASTED)
    assert places(checker(repo).changes()) == []
