"""Cards on branches, in merges and under ignore rules."""

import subprocess

import pytest

PAY = "src/pay.py"


def merge(repo, branch):
    return subprocess.run(["git", "merge", branch], cwd=repo.root, capture_output=True).returncode


def confirm_on(repo, branch, id, old, new):
    repo.git("switch", "--quiet", "--create", branch, "main")
    repo.replace(PAY, old, new)
    repo.run("verify", id)
    repo.commit(branch)


@pytest.mark.parametrize(("place", "style"), [("::Gateway.charge", "merge"), (":2-8", "diff3")])
def test_a_record_confirmed_on_two_branches_stays_in_force_and_verify_mends_it(shop, place, style):
    shop.git("config", "merge.conflictStyle", style)
    id = shop.add("decision", "Retry", "--at", PAY + place, "--body", "Safe with a key.")
    shop.commit()
    confirm_on(shop, "one", id, "range(3)", "range(4)")
    confirm_on(shop, "two", id, "        raise Timeout", "        alert()\n        raise Timeout")
    assert merge(shop, "one") == 1
    assert shop.titles("why", PAY) == ["Retry"]
    assert f"waypost verify {id}" in shop.run("status").stdout

    [record] = shop.json("verify", id)["records"]
    assert (record["needs_review"], record["body"]) == ([], "Safe with a key.")
    assert (record["pins"][0]["start"], record["pins"][0]["end"]) == (2, 9)
    assert "=======" not in shop.read(record["file"])


def test_confirming_the_same_change_twice_merges_cleanly(shop):
    id = shop.add("decision", "Retry", "--at", f"{PAY}::Gateway.charge")
    shop.commit()
    for branch in ("one", "two"):
        confirm_on(shop, branch, id, "range(3)", "range(4)")
    assert merge(shop, "one") == 0


def test_a_conflict_in_what_people_wrote_is_left_to_them(repo):
    repo.card("a", "kind: risk\ntitle: A\n<<<<<<< x\nat: a.py\n=======\nat: b.py\n>>>>>>> y")
    [problem] = repo.json("status")["problems"]
    assert (problem["fatal"], problem["line"]) == (True, 4)


def test_a_confirmation_says_in_words_what_happened(shop):
    id = shop.add("decision", "Retry", "--at", f"{PAY}::Gateway.charge")
    shop.commit()
    confirm_on(shop, "one", id, "range(3)", "range(4)")
    [said] = [
        line for line in shop.git("show", "--", ".waypost").split("\n") if "+confirmed" in line
    ]
    assert f"still true, though the code at {PAY}::Gateway.charge has changed" in said
    assert "range(4)" in said


def test_a_card_that_git_ignores_is_reported_until_it_is_added(repo):
    repo.write(".gitignore", "build/\nenv*\n")
    added = repo.json("add", "decision", "Env file is processed before app", "--verified")
    [warning] = added["warnings"]
    assert "(`env*` at .gitignore:2)" in warning
    assert repo.json("status")["warnings"] == [warning]
    assert warning in [finding["message"] for finding in repo.json("doctor")["findings"]]

    repo.git(*warning.split("`")[-2].split()[1:])
    assert repo.run("status").stderr == ""
    repo.commit()
    assert repo.clone("teammate").titles("list") == ["Env file is processed before app"]
