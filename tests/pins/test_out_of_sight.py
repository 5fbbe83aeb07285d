"""Code that was not found is not gone: it may be in a submodule, left out, or in two places."""

import pytest

from support.repo import Repo

CHARGE = """
    def charge(card):
        key = make_key(card)
        for attempt in range(3):
            reply = post(card, key)
        return settle(reply)
"""
ADR = "# 1. Use a queue\n\n## Status\n\nAccepted\n\n## Decision\n\nWe queue jobs.\n"


def assert_kept_and_quiet(clone, id, cause):
    [pin] = clone.json("show", id)["pins"]
    assert (pin["state"], pin["cause"]) == ("unavailable", cause)
    clone.run("check", "--all", "--fail-on", "needs-review")
    clone.run("verify", id)
    assert clone.git("status", "--porcelain") == ""


@pytest.mark.parametrize("place", ["ext/lib.py::charge", "ext/lib.py"])
def test_a_pin_in_a_submodule_that_is_not_checked_out(repo, place):
    library = Repo(repo.root.parent / "library")
    library.git("init", "-q")
    library.write("lib.py", CHARGE)
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "ext")
    id = repo.add("decision", "Three times", "--at", place, "--scope", "ext/*.py")
    repo.commit()
    mate = repo.clone("mate")
    assert_kept_and_quiet(mate, id, "in a submodule that is not checked out")
    mate.git("-c", "protocol.file.allow=always", "submodule", "update", "--init")
    assert mate.json("show", id)["pins"][0]["state"] == "intact"


def test_a_sparse_checkout_reads_the_records_that_it_leaves_out(repo):
    repo.write("pay/pay.py", CHARGE)
    repo.write("web/app.py", "app = make()\n")
    repo.write("docs/adr/0001-use-queue.md", ADR)
    repo.run("config", "adr.folders", "docs/adr")
    id = repo.add("decision", "Three times", "--at", "pay/pay.py::charge")
    repo.commit()
    mate = repo.clone("mate")
    for cone in (["web", ".waypost"], ["web"]):
        mate.git("sparse-checkout", "set", *cone)
        assert mate.titles("list") == ["Use a queue", "Three times"]
    assert "sparse-checkout add" in mate.error("add", "risk", "New", "--verified")["message"]
    repo.run("edit", id, "--title", "Thrice")
    repo.commit()
    mate.git("pull", "-q")
    assert mate.titles("list") == ["Use a queue", "Thrice"]
    assert mate.json("doctor")["healthy"]
    mate.git("sparse-checkout", "add", ".waypost")
    assert_kept_and_quiet(mate, id, "outside the sparse checkout")


def test_code_in_two_places_is_said_to_be_and_keeps_its_pin(repo):
    repo.write("pay.py", CHARGE)
    id = repo.add("decision", "Try three times", "--at", "pay.py::charge")
    repo.commit()
    repo.write("pay.py", "def refund(payment):\n    return reverse(payment.id)\n")
    for path in ("bank.py", "card.py"):
        repo.write(path, CHARGE)
    repo.commit()
    shown = repo.json("show", id)
    assert shown["pins"][0]["copies"] == ["bank.py::charge", "card.py::charge"]
    assert [(f["code"], f["priority"]) for f in shown["needs_review"]] == [("pin-ambiguous", "low")]
    assert "--move" in repo.run("verify", id).stderr
    assert repo.git("status", "--porcelain") == ""
    for path in ("bank.py", "card.py"):
        repo.replace(path, "range(3)", "range(30)")
    assert repo.json("show", id)["needs_review"][0]["priority"] == "high"
    assert repo.json("pin", id, "card.py::charge", "--move")["needs_review"] == []
