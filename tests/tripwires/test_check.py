import os
import shlex
import subprocess
from pathlib import Path

import yaml

from support.attempts import CACHED, PASTED, PLAIN, REASON, TITLE, checker, places
from support.repo import WAYPOST


def test_uncommitted_changes_are_judged_by_default(warned):
    assert warned.json("check")["findings"] == []
    warned.write("src/auth.py", CACHED)
    warned.write("new.py", PASTED.encode("utf-16"))
    new, old = warned.json("check", status=1)["findings"]
    assert new["path"] == "new.py"
    assert old == {
        "rule": "deadend",
        "id": warned.id,
        "path": "src/auth.py",
        "start": 5,
        "end": 12,
        "message": f"Dead end: {TITLE}. {REASON}.",
    }


def test_staged_reads_the_index_and_not_the_disk(warned):
    warned.write("src/auth.py", CACHED)
    assert places(checker(warned).staged()) == []
    warned.git("add", "src/auth.py")
    warned.write("src/auth.py", PLAIN)
    assert places(checker(warned).staged()) == ["src/auth.py:5"]
    assert places(checker(warned).staged(["lib"])) == []


def test_since_judges_the_branch_and_paths_or_all_judge_whole_files(warned):
    warned.git("switch", "--quiet", "--create", "topic")
    warned.write("src/auth.py", CACHED)
    warned.commit()
    warned.run("check")
    for args in (["--since", "main"], ["--all"], ["auth.py"], ["."]):
        [finding] = warned.json("check", *args, status=1, cwd="src")["findings"]
        assert (finding["path"], finding["start"]) == ("src/auth.py", 5)


def test_since_does_not_blame_a_branch_for_what_main_has_removed(warned):
    warned.write("src/auth.py", CACHED)
    warned.commit()
    warned.git("branch", "topic")
    warned.write("src/auth.py", PLAIN)
    warned.commit()
    warned.git("switch", "--quiet", "topic")
    assert places(checker(warned).changes(since="main")) == []


def test_an_invalid_card_fails_whatever_is_judged(auth):
    auth.write(".waypost/cards/broken.md", "---\nkind: [decision\n---\n")
    auth.commit()
    [finding] = auth.json("check", status=1)["findings"]
    assert (finding["rule"], finding["id"]) == ("invalid-card", "broken")


def test_needs_review_is_reported_for_the_judged_files_and_fails_only_if_asked(shop):
    id = shop.add("decision", "Retry with one key", "--at", "src/pay.py::Gateway.charge")
    shop.commit()
    (shop.root / "src/pay.py").write_text("class Gateway:\n    pass\n")
    [finding] = shop.json("check")["findings"]
    assert (finding["rule"], finding["id"], finding["path"]) == ("needs-review", id, "src/pay.py")
    shop.run("check", "--fail-on", "needs-review", status=1)
    shop.commit()
    assert places(checker(shop).changes()) == []
    assert places(checker(shop).files()) == ["src/pay.py:1"]


def test_retiring_a_record_reports_those_that_depend_on_it(shop):
    fact = shop.add("knowledge", "The gateway dedupes for a day")
    shop.card("retry", f"kind: decision\ntitle: Retry freely\ndepends-on: [{fact}]")
    shop.commit()
    shop.run("retire", fact)
    assert places(checker(shop).changes()) == [".waypost/cards/retry.md:1"]


def test_bad_usage_is_refused(auth):
    for code, *args in (
        ("usage", "--staged", "--all"),
        ("usage", "--format", "sarif"),
        ("unknown-revision", "--since", "nowhere"),
        ("unknown-path", "src/auht.py"),
        ("outside-root", "../elsewhere.py"),
    ):
        assert auth.error("check", *args)["code"] == code


def test_it_runs_no_program_that_git_config_names(warned):
    marker = warned.root.parent / "ran"
    warned.write(".gitattributes", "*.py filter=x diff=x\n")
    warned.write("other.py", PASTED)
    warned.commit()
    for key in ("filter.x.clean", "diff.x.textconv", "diff.external"):
        warned.git("config", key, f"touch {marker.as_posix()}; cat")
    warned.write("src/auth.py", CACHED)
    assert places(checker(warned).changes()) == []  # found by searching HEAD
    assert not marker.exists()


def test_the_pre_commit_hook_stops_a_commit_of_everything(warned):
    [hook] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    command = shlex.join([*WAYPOST, *hook["entry"].split()[1:]])
    os.chmod(warned.write(".git/hooks/pre-commit", f"#!/bin/sh\nexec {command}\n"), 0o755)
    warned.write("src/auth.py", CACHED)
    commit = ["git", "commit", "--all", "--message", "Cache"]
    done = subprocess.run(commit, cwd=warned.root, capture_output=True, text=True)
    assert done.returncode == 1
    assert f"src/auth.py:5:1: error: Dead end: {TITLE}" in done.stderr
