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


@pytest.mark.parametrize("rule", ["env*", "*file*", "*.md"])
def test_a_new_card_is_one_that_git_takes(repo, rule):
    repo.write(".gitignore", f"{rule}\n")
    repo.card("env-file.mine", "kind: risk\ntitle: Ignored on purpose")
    assert "warnings" not in repo.json("add", "decision", "Env file comes first", "--verified")
    assert f"(`{rule}` at .gitignore:1)" in repo.json("status")["warnings"][0]
    repo.commit()
    assert repo.clone("teammate").titles("list") == ["Env file comes first"]


def test_no_card_is_written_into_a_folder_that_git_ignores(repo):
    repo.write(".gitignore", "cards/\n")
    assert "(`cards/` at .gitignore:1)" in repo.error("add", "risk", "T", "--verified")["message"]
    assert repo.titles("list") == []


@pytest.mark.parametrize("places", [("::Gateway.charge", "::ship"), (":2-8", ":1-3")])
def test_confirmations_of_different_files_merge(shop, places):
    shop.write(
        "ship.py", "def ship(order):\n    label = make_label(order)\n    return send(label)\n"
    )
    id = shop.add("decision", "One key", "--at", PAY + places[0], "--at", "ship.py" + places[1])
    shop.commit()
    for round in range(2):
        shop.write("ship.py", "import os\n" + shop.read("ship.py"))
        shop.commit()
        confirm_on(shop, f"pay{round}", id, "card.idempotency", "log()\n        card.idempotency")
        shop.git("switch", "--quiet", "main")
        shop.replace("ship.py", "send(label", f"send(label, {round}")
        shop.run("verify", id)
        shop.commit()
        assert merge(shop, f"pay{round}") == 0
        shown = shop.json("show", id)
        assert shown["needs_review"] == []
        assert ("pay.py" in shown["confirmed"], "ship.py" in shown["confirmed"]) == (True, True)


@pytest.mark.parametrize("how", ["retire", "delete"])
def test_a_dead_end_that_the_team_withdrew_stays_withdrawn_for_its_author(repo, how):
    repo.git("branch", "older")
    id = repo.add("deadend", "Pickled sessions", "--pattern", "pickle.loads($X)")
    repo.commit()
    mate = repo.clone("mate")
    mate.run("retire", id) if how == "retire" else mate.git("rm", "-q", f".waypost/cards/{id}.md")
    mate.commit()
    repo.git("switch", "--quiet", "older")
    repo.write("session.py", "state = pickle.loads(blob)\n")
    repo.run("check", status=1)
    repo.git("fetch", "--quiet", str(mate.root), "main:main")
    for branch in ("older", "main"):
        repo.git("switch", "--quiet", branch)
        assert repo.json("check")["findings"] == []
    assert repo.json("doctor")["healthy"]
