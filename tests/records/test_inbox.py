"""The inbox and the counts lead with what is probably wrong."""

import pytest

from support.charge import CHARGE


@pytest.fixture
def changed(repo):
    """`tries` is now wrong, and `money` and `log` still hold."""
    repo.write("pay.py", CHARGE)
    repo.commit()
    titles = {"money": "Money moves here", "tries": "Try three times", "log": "Keep an audit"}
    ids = {
        key: repo.add("decision", text, "--at", "pay.py::charge") for key, text in titles.items()
    }
    repo.commit()
    repo.write("pay.py", CHARGE.replace("(3)", "(9)").replace("Take", "Words.\n    " * 60))
    return ids


def test_high_flags_come_first_then_candidates_low_flags_and_near_duplicates(repo, changed):
    repo.run("add", "risk", "A candidate")
    repo.card("old", "kind: knowledge\ntitle: Prices are in cents\nstatus: verified")
    repo.add("knowledge", "Prices are in cents.")
    records = repo.json("review")["records"]
    priorities = [[flag["priority"] for flag in record["needs_review"]] for record in records]
    assert priorities == [["high"], [], ["low"], ["low"], []]
    assert records[-1]["reasons"] == ['it seems to repeat old, "Prices are in cents"']
    counts = repo.json("status")
    assert (counts["needs_review"], counts["needs_review_high"]) == (3, 1)
    assert "1 candidate and 1 flagged record to look at" in repo.run("status").stdout

    repo.run("link", records[-1]["id"], "related", "old")
    assert len(repo.json("review")["records"]) == 4


def test_a_reworded_docstring_does_not_hide_the_edit(repo, changed):
    shown = repo.run("review").stdout
    assert shown.split("\n")[2].endswith("is now `for attempt in range(9):`")
    assert "+    for attempt in range(9):" in shown
    assert "Words." not in shown


def test_low_flags_are_confirmed_together(repo, changed):
    assert sorted(repo.titles("verify", "--low")) == ["Keep an audit", "Money moves here"]
    assert repo.titles("review") == ["Try three times"]
    assert "No record has only minor changes" in repo.run("verify", "--low").stdout
    assert repo.error("verify")["code"] == "usage"


def test_a_check_can_fail_on_high_flags_alone(repo, changed):
    repo.run("check", "--fail-on", "needs-review-high", status=1)
    repo.run("verify", changed["tries"])
    assert (
        "note: Decision: Keep an audit. Minor change:"
        in repo.run("check", "--fail-on", "needs-review-high").stdout
    )
    repo.run("check", "--fail-on", "needs-review", status=1)


def test_agents_see_low_flags_under_a_quieter_label(repo, changed):
    compiled = repo.run("compile", "--at", "pay.py").stdout
    assert (compiled.count("NEEDS REVIEW: "), compiled.count("Minor change: ")) == (1, 2)
