"""`export` and `import` of JSON Lines."""

import json

import pytest

from waypost import limits
from waypost.sources.imports.batch import Batch
from waypost.sources.imports.jsonl import read_lines

RETRY = {"kind": "decision", "title": "Retry with the same key"}


def load(repo, *rows, flags=()):
    text = "".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows)
    return repo.json("import", "-", *flags, stdin=text)


def cards(repo):
    return {file.name: file.read_bytes() for file in repo.root.glob(".waypost/cards/*.md")}


def test_export_then_import_loses_nothing(shop):
    empty = shop.clone("empty")
    base = shop.add("decision", "Retry", "--at", "src/pay.py::Gateway.charge", "--body", "A\u2028b")
    old = shop.add("risk", "Limits", "--at", "src/pay.py:10-11", "--scope", "src/**", "--tag", "t")
    shop.run("link", base, "depends-on", old)
    shop.run("retire", old, "--reason", "Raised")
    shop.run("verify", base)
    shop.add("knowledge", "Only mine", "--private")
    shop.run("add", "deadend", "Pickle", "--pattern", "pickle.loads($X)", "--error", "Bad opcode")
    was = shop.add("deadend", "Eval", "--pattern", "eval($X)", "--at", "src/pay.py:3")
    shop.run("edit", was, "--kind", "risk", "--scope", "src/**")
    shop.card("later", "kind: policy\ntitle: 规则\nowner: {team: pay}\nfingerprint: f9 abc")
    shop.run("edit", "later", "--tag", "x")
    exported = shop.run("export", "--private").stdout

    empty.write("src/pay.py", "\n\n" + shop.read("src/pay.py"))
    done = empty.json("import", "-", "--keep-status", stdin=exported)
    assert (done["imported"], done["skipped"]) == (6, [])
    assert empty.run("export", "--private").stdout == exported
    assert cards(empty) | {"later.md": b""} == cards(shop) | {"later.md": b""}  # it was typed
    assert empty.json("import", "-", stdin=exported)["known"] == 6


def test_an_adr_s_pins_survive_with_or_without_the_adr(shop):
    without = shop.clone("without")
    shop.write("adr/0001-retry.md", "# Retry\n\nStatus: accepted\n")
    shop.run("init")
    shop.commit()
    having = shop.clone("having")
    shop.run("pin", "adr-0001", "src/pay.py::Gateway.charge")
    exported = shop.run("export").stdout
    for other, home in ((without, "card"), (having, "source")):
        other.run("import", "-", "--keep-status", stdin=exported)
        [record] = other.json("why", "src/pay.py:3")["records"]
        assert (record["title"], record["home"]) == ("Retry", home)


def test_rows_arrive_as_candidates_and_a_second_import_adds_nothing(shop):
    rows = [{**RETRY, "status": "verified", "at": ["src/pay.py:2-8"]}, {**RETRY, "title": "Другое"}]
    assert [r["status"] for r in load(shop, *rows)["records"]] == ["candidate", "candidate"]
    again = load(shop, *rows, flags=["--keep-status"])
    assert (again["imported"], again["known"], cards(shop)) == (0, 2, {})


def test_a_dry_run_reports_the_same_and_changes_nothing(shop):
    row = {**RETRY, "status": "verified"}
    dry = load(shop, row, "{", flags=["--dry-run", "--keep-status"])
    assert shop.titles("list") == []
    assert load(shop, row, "{", flags=["--keep-status"]) == {**dry, "dry_run": False}


def test_a_bad_line_is_skipped_with_its_number_and_why(shop):
    shop.card("broken", "kind: [")
    bad = {
        '{"kind": "decision", "title": }': "It is not JSON",
        "[1]": "It must be an object",
        '{"kind": "decision"}': "`title` is missing",
        '{"kind": "decison", "title": "A"}': 'Did you mean "decision"?',
        '{"kind": "risk", "title": "A", "title": "B"}': "given twice",
        '{"kind": "risk", "title": {"a": 1}}': "`title` must be text",
        '{"kind": "risk", "title": "A", "id": "../a"}': "not a usable id",
        '{"kind": "risk", "title": "B", "created": "01/02/2024"}': "Cannot read the date",
        '{"kind": "risk", "title": "C", "status": "fine"}': 'No status "fine"',
        '{"kind": "risk", "title": "D", "frontmatter": "at: [.env]"}': "has a key of its own",
        '{"kind": "risk", "title": "E", "frontmatter": "a: b\\n---\\nc"}': "has a key of its own",
        '{"kind": "risk", "title": "F", "id": "broken"}': "broken card",
        json.dumps({**RETRY, "body": "é" * 200_000}): "the limit is",
        json.dumps(RETRY): "It repeats",
        "[" * 100_000: "It is not JSON",
    }
    done = load(shop, RETRY, *bad, flags=["--keep-status"])
    skipped = {item["where"]: item["reason"] for item in done["skipped"]}
    assert (done["imported"], len(skipped)) == (1, len(bad))
    for number, why in enumerate(bad.values(), 2):
        assert why in skipped[f"line {number}"]


def test_a_file_with_no_record_a_binary_or_a_huge_one_is_refused(repo):
    repo.write("a.csv", "kind,title\nrisk,A\n")
    assert "At line 1: It is not JSON" in repo.error("import", "a.csv")["message"]
    repo.write("a.bin", b"\0\1\2\0\0\0\xff")
    assert "not text" in repo.error("import", "a.bin")["message"]
    with (repo.root / "huge.jsonl").open("wb") as file:
        file.truncate(limits.IMPORT_BYTES + 1)
    assert repo.error("import", "huge.jsonl")["code"] == "too-large"
    assert "Check the path" in repo.error("import", "missing.jsonl")["message"]


def test_ignored_places_are_dropped_and_missing_ones_stay_as_lost_pins(shop):
    at = [".env", "../other/a.py", "gone.py:3", str(shop.root / "src/pay.py")]
    done = load(shop, {**RETRY, "id": "retry", "at": at})
    assert done["warnings"] == [
        'line 1: Dropped ".env": the path is ignored.',
        'line 1: Dropped "../other/a.py": outside the project.',
        "line 1: This project has no gone.py, so 1 pin is lost.",
    ]
    pins = shop.json("show", "retry")["pins"]
    assert [(p["place"], p["state"]) for p in pins] == [
        ("gone.py:3", "lost"),
        ("src/pay.py", "intact"),
    ]


def test_a_secret_reaches_neither_a_card_nor_an_id(repo):
    secret = "a1" * 18
    row = {
        "kind": "risk",
        "title": f"ghp_{secret} leaks",
        "status": "verified",
        "x": f"ghp_{secret}",
    }
    done = load(repo, row, flags=["--keep-status"])
    assert done["imported"] == 1
    assert "a1a1" not in f"{done}{cards(repo)}"


def test_twins_are_named_and_a_cycle_is_broken(repo):
    first = repo.add("decision", "Retry charges with the same key")
    done = load(
        repo,
        {"id": "a", "kind": "decision", "title": "Retry charge with the same key"},
        {"id": "b", "kind": "risk", "title": "Limits are low", "depends-on": "c"},
        {"id": "c", "kind": "risk", "title": "Limits are low!", "depends-on": ["b", "d"]},
    )
    assert [record["twin"] for record in done["records"]] == [first, None, "b"]
    assert done["warnings"] == [
        "line 3: Dropped depends-on b: it would close a cycle.",
        "line 3: 1 link leads to no record here: d.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        '{"Kind": "Decision", "TITLE": " A ", "tags": "x,y", "body": null}\n\n',
        '```json\n{"kind": "decision", "title": "A", "tags": ["x", "y"], "score": NaN}\n```',
        '# from a script\n{"kind": "decision", "title": "A", "tags": ["x", "y",],},\n',
        '[\n  {"kind": "decision",\n   "title": "A", "tags": ["x", "y"]}\n]',
        json.dumps({"kind": "decision", "title": "A", "tags": ["x", "y"]}, indent=2),
    ],
)
def test_rows_as_people_and_scripts_write_them(text):
    read_lines(text, batch := Batch())
    [arrival] = batch.arrivals
    assert (arrival.record[1:4], arrival.record.tags) == (("decision", "A", ""), ("x", "y"))


def test_a_line_past_the_limit_is_skipped_unread_but_an_array_may_be_longer(shop):
    wide = '{"kind": "risk", "title": "Wide", "tags": [' + "[]," * 800_000 + "[]]}"
    done = shop.json("import", "-", stdin=f'{wide}\n{{"kind": "risk", "title": "Narrow"}}')
    assert [record["title"] for record in done["records"]] == ["Narrow"]
    assert "the limit is 2,097,152" in done["skipped"][0]["reason"]
    assert "the limit is" in shop.error("import", "-", stdin=f"[{wide}]")["message"]

    rows = [{"kind": "risk", "title": f"Risk {n}", "body": "So. " * 50_000} for n in range(11)]
    assert shop.json("import", "-", "--dry-run", stdin=json.dumps(rows))["imported"] == 11
