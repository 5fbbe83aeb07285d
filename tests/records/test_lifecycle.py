import sys

import pytest


def flags(repo, id):
    return [flag["code"] for flag in repo.json("show", id)["needs_review"]]


def test_an_illegal_transition_names_the_legal_ones(repo):
    id = repo.json("add", "risk", "T")["id"]
    assert "`verify`, `reject`" in repo.error("retire", id)["message"]
    repo.run("reject", id)
    assert "`revive`" in repo.error("verify", id)["message"]


def test_verifying_several_changes_all_or_none(repo):
    good, bad = (repo.json("add", "risk", title)["id"] for title in ("Good", "Bad"))
    repo.run("reject", bad)
    repo.error("verify", good, bad)
    assert repo.json("show", good)["status"] == "candidate"


def test_changed_code_needs_review_until_it_is_verified_again(shop):
    id = shop.add("decision", "Three tries", "--at", "src/pay.py::Gateway.charge")
    shop.commit()
    shop.replace("src/pay.py", "range(3)", "range(9)")
    [item] = shop.json("review")["records"]
    assert (item["status"], flags(shop, id)) == ("verified", ["pin-changed"])
    assert "range(9)" in item["changes"][0]
    assert "NEEDS REVIEW" in shop.json("compile", "--at", "src/pay.py")["text"]
    shop.run("verify", id)
    assert shop.json("review") == {"records": []}


def test_a_whole_file_pin_flags_only_when_lost_and_a_dead_end_never(shop):
    whole = shop.add("decision", "One gateway", "--at", "src/pay.py")
    dead = shop.add("deadend", "Endless retries", "--at", "src/pay.py::Gateway.charge")
    shop.replace("src/pay.py", "range(3)", "range(9)")
    assert (flags(shop, whole), flags(shop, dead)) == ([], [])
    (shop.root / "src/pay.py").unlink()
    assert (flags(shop, whole), flags(shop, dead)) == (["pin-lost"], [])


def test_a_lost_pin_can_be_moved_or_confirmed(shop):
    moved, kept = (shop.add("risk", t, "--at", "src/pay.py::Gateway.refund") for t in "AB")
    shop.write("src/pay.py", "LIMIT = 5\n")
    assert shop.json("pin", moved, "src/pay.py:1", "--move")["needs_review"] == []
    assert "now pins its file" in shop.json("verify", kept)["warnings"][0]
    assert flags(shop, kept) == []


def test_a_bare_place_works_at_once_and_gains_hashes_at_verify(shop):
    file = shop.card("bare", "kind: risk\ntitle: Bare\nat: [src/pay.py::Gateway.refund]")
    assert shop.titles("why", "src/pay.py:11") == ["Bare"]
    shop.run("verify", "bare")
    assert "anchors:" in file.read_text()


def test_unpin_takes_the_place_as_it_is_today(shop):
    id = shop.add("risk", "T", "--at", "src/pay.py:10-11", "--at", "src/pay.py:2-8")
    shop.replace("src/pay.py", "class Gateway:", "import os\n\nclass Gateway:")
    assert [pin["start"] for pin in shop.json("unpin", id, "src/pay.py:12-13")["pins"]] == [4]
    assert shop.error("unpin", id, "src/pay.py:1")["code"] == "unknown-pin"


def test_a_withdrawn_dependency_flags_one_link_away(repo):
    top, middle, base = (repo.add("decision", title) for title in ("Top", "Middle", "Base"))
    repo.run("link", top, "depends-on", middle)
    repo.run("link", middle, "depends-on", base)
    assert repo.json("retire", base, "--reason", "Gone")["status_reason"] == "Gone"
    assert (flags(repo, top), flags(repo, middle)) == ([], ["dependency-withdrawn"])
    repo.run("verify", middle)
    assert flags(repo, middle) == []


def test_a_contradiction_flags_both_records(repo):
    tabs, spaces = repo.add("decision", "Indent with tabs"), repo.add("decision", "Spaces only")
    repo.run("link", tabs, "contradicts", spaces)
    assert flags(repo, tabs) == flags(repo, spaces) == ["contradiction"]
    assert f"CONTRADICTS {tabs}" in repo.json("compile", "indent tabs")["text"]


def test_a_cycle_is_refused_and_a_dangling_link_reported(repo):
    one, two = repo.add("decision", "One"), repo.add("decision", "Two")
    repo.run("link", one, "depends-on", two)
    assert repo.error("link", two, "depends-on", one)["code"] == "cycle"
    repo.card("loose", "kind: risk\ntitle: Loose\nrelated: [nowhere]")
    assert "nowhere (dangling)" in repo.run("graph").stdout
    assert repo.json("unlink", "loose", "related", "nowhere")["links"] == []


def test_the_graph_prints_as_a_tree_mermaid_and_json(repo):
    one, two = repo.add("decision", 'Say "hi"] --> <b>'), repo.add("risk", "Two")
    repo.run("link", one, "depends-on", two)
    assert "└─ needed by Decision" in repo.run("graph", two).stdout
    assert repo.run("graph", one, "--format", "mermaid").stdout.splitlines()[1:] == [
        '  n0["Decision: Say #34;hi#34;#93; --#62; #60;b#62;"]',
        '  n1["Risk: Two"]',
        "  n0 -->|depends-on| n1",
    ]
    edge = {"source": one, "relation": "depends-on", "target": two, "dangling": False}
    assert repo.json("graph")["edges"] == [edge]


def test_supersede_merges_and_splits(repo):
    a, b, c, d = (repo.add("decision", title) for title in ("Ant", "Bee", "Cat", "Dog"))
    repo.run("supersede", a, b, "--by", c, d)
    assert repo.titles("list", "--status", "superseded") == ["Ant", "Bee"]
    assert [link["target"] for link in repo.json("show", d)["links"]] == [a, b]


def test_revive_makes_a_new_candidate_that_points_back(repo):
    old = repo.add("decision", "Poll the gateway")
    repo.run("retire", old, "--archive")
    new = repo.json("revive", old)
    assert (new["status"], new["links"]) == ("candidate", [{"relation": "related", "target": old}])
    assert repo.json("show", old)["status"] == "archived"


def test_history_tells_who_and_through_which_channel(repo):
    repo.git("config", "user.name", "Tester")
    id = repo.json("add", "risk", "T")["id"]
    repo.run("verify", id)
    repo.commit("Keep it")
    steps = repo.json("show", id, "--history")["history"]
    assert [(step["actor"], step["channel"], step["action"]) for step in steps] == [
        ("Tester", "cli", "added"),
        ("Tester", "cli", "verified"),
        ("Tester", "git", "committed: Keep it"),
    ]


@pytest.mark.parametrize(
    ("title", "is_twin"),
    [
        ("Retry charges using the same idempotency key", True),
        ("Never retry charges with the same idempotency key", False),
        ("Log every refund", False),
    ],
)
def test_a_near_duplicate_is_added_and_names_its_twin(repo, title, is_twin):
    first = repo.add("decision", "Retry charges with the same idempotency key")
    assert repo.json("add", "decision", title)["twin"] == (first if is_twin else None)
    assert len(repo.titles("list")) == 2


def test_review_puts_this_branch_first(shop):
    shop.write("other.py", "x = 1\n")
    shop.commit()
    shop.run("add", "decision", "A: elsewhere", "--at", "other.py")
    shop.run("add", "risk", "B: here", "--at", "src/pay.py")
    shop.git("switch", "-c", "work")
    shop.replace("src/pay.py", "range(3)", "range(4)")
    shop.commit()
    shop.run("add", "task", "C: proposed here")
    assert shop.titles("review") == ["B: here", "C: proposed here", "A: elsewhere"]


def test_edit_narrows_scope_and_leaves_the_rest(repo):
    id = repo.add("risk", "T", "--scope", "src/**", "--tag", "x", "--body", "Why.")
    edited = repo.json("edit", id, "--scope", "src/pay/**")
    assert (edited["scope"], edited["tags"], edited["body"]) == (["src/pay/**"], ["x"], "Why.")
    assert repo.json("edit", id, "--scope", "")["scope"] == []


def test_edit_in_an_editor_keeps_text_that_it_cannot_accept(repo, tmp_path):
    id, script = repo.add("risk", "Old"), tmp_path / "editor.py"
    script.write_text(
        "import pathlib, sys\nfile = pathlib.Path(sys.argv[2])\n"
        "file.write_text(file.read_text().replace('title: Old', sys.argv[1]))"
    )

    def editor(new):
        return {"EDITOR": f'"{sys.executable}" "{script}" "{new}"'}

    assert (
        "Your text is kept in" in repo.run("edit", id, env=editor("title: a: b"), status=2).stderr
    )
    assert "title: a: b" in next(repo.root.glob(".git/waypost/drafts/terminal/*/*.md")).read_text()
    repo.run("edit", id, env=editor("title: New"))
    assert repo.titles("list") == ["New"]
