"""`distill`: from a branch's work state to candidates."""


def test_decisions_and_notes_become_candidates_that_name_their_card(shop):
    card = shop.add("module", "Payment gateway retries and refunds", "--at", "src/pay.py")
    known = shop.add("decision", "Store amounts in cents")
    shop.replace("src/pay.py", "range(3)", "range(5)")
    shop.run("checkpoint", "Retries", "--decision", "pay.py makes five attempts. Three failed.")
    shop.run("checkpoint", "--decision", "Store amounts in cents")
    shop.run("note", "The sandbox is down on Sundays")
    shop.run("note", "Email the bank", "--kind", "action")

    done = shop.json("distill")
    assert [(r["kind"], r["title"], r["status"], r["belongs_to"]) for r in done["records"]] == [
        ("decision", "pay.py makes five attempts", "candidate", card),
        ("knowledge", "The sandbox is down on Sundays", "candidate", None),
    ]
    assert [pin["path"] for pin in done["records"][0]["pins"]] == ["src/pay.py"]
    assert done["known"] == [{"title": "Store amounts in cents", "id": known}]


def test_what_was_rejected_or_noted_on_another_branch_is_not_proposed(repo):
    repo.run("note", "Retries need a limit", "--kind", "problem")
    [risk] = repo.json("distill")["records"]
    repo.run("reject", risk["id"])
    assert repo.json("distill")["records"] == []
    repo.run("note", "The sandbox is down on Sundays")
    repo.git("switch", "--quiet", "--create", "other")
    assert repo.json("distill") == {"records": [], "known": []}
