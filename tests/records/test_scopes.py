"""A scope that matches nothing is never silent."""

import pytest


def flags(repo, id):
    return [flag["message"] for flag in repo.json("show", id)["needs_review"]]


@pytest.mark.parametrize(
    ("glob", "old", "new", "successor"),
    [
        ("src/**", "src", "lib", "lib/**"),
        ("/src/*.py", "src", "app/core", "app/core/*.py"),
        ("src/pay.py", "src/pay.py", "src/till.py", "src/till.py"),
    ],
)
def test_a_scope_whose_files_moved_is_flagged_and_verify_follows_them(
    shop, glob, old, new, successor
):
    shop.write("other/pay.py", "# A namesake that was always here.\n")
    id = shop.add("decision", "Amounts are in cents", "--scope", glob)
    shop.commit()
    shop.write("app/README", "")
    shop.git("mv", old, new)
    shop.commit()
    shop.commit()
    assert flags(shop, id) == [
        f"its scope `{glob}` no longer matches any file, and is probably `{successor}` now"
    ]
    [record] = shop.json("verify", id)["records"]
    assert (record["scope"], record["needs_review"]) == ([successor], [])


def test_the_last_scope_is_not_dropped_when_its_files_are_deleted(shop):
    id = shop.add("deadend", "Floats for money", "--scope", "src/**", "--pattern", "float($X)")
    shop.commit()
    (shop.root / "src/pay.py").unlink()
    shop.run("check", "--fail-on", "needs-review", status=1)
    assert "stays flagged" in shop.run("verify", id).stderr
    assert flags(shop, id) == ["its scope `src/**` no longer matches any file"]


def test_a_scope_that_never_matched_gets_a_warning_and_no_flag(shop):
    added = shop.json("add", "risk", "Refunds repeat", "--scope", "scr/**", "--verified")
    assert "`scr/**`" in added["warnings"][0]
    assert added["needs_review"] == []
    assert "scope-empty" in [finding["code"] for finding in shop.json("doctor")["findings"]]
    assert shop.run("edit", added["id"], "--scope", "src/**").stderr == ""


@pytest.mark.parametrize("folder", ["[slug]", "[[...all]]", "[user-id]"])
def test_brackets_match_a_folder_of_that_name(repo, folder):
    repo.write(f"pages/{folder}/view.py", "X = 1\n")
    repo.add("decision", "Pages are static", "--scope", f"pages/{folder}/**")
    assert repo.titles("why", f"pages/{folder}/view.py") == ["Pages are static"]


def test_brackets_still_match_one_of_their_letters(shop):
    shop.add("decision", "Cents", "--scope", "src/[pq]ay.py")
    assert shop.titles("why", "src/pay.py") == ["Cents"]
