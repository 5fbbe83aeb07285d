"""An ADR keeps its id and its added pins through renames, and follows the code that it names."""

import shutil

import pytest

OLD = "docs/adr/0001-use-queue.md"
ADR = "# {}\n\n## Status\n\nAccepted\n\n## Decision\n\n{}\n"
MOVES = {
    "file": (OLD, "docs/adr/0001-use-a-job-queue.md"),
    "number": (OLD, "docs/adr/0004-use-queue.md"),
    "folder": ("docs/adr", "docs/decisions"),
}


@pytest.fixture
def id(shop):
    shop.write("jobs.py", "def push(job):\n    return queue.put(job)\n")
    shop.write(OLD, ADR.format("1. Use a queue", "All work goes through `jobs.py`."))
    shop.run("config", "adr.folders", "docs/adr")
    shop.commit()
    return shop.json("list")["records"][0]["id"]


def ids(repo):
    return [record["id"] for record in repo.json("list", "--kind", "decision")["records"]]


@pytest.mark.parametrize("move", MOVES.values(), ids=MOVES)
def test_an_adr_keeps_its_id_before_and_after_the_commit(shop, id, move):
    shutil.move(*(shop.root / path for path in move))
    assert ids(shop) == [id]
    shop.commit()
    assert ids(shop) == ids(shop.clone("mate")) == [id]
    assert shop.json("doctor")["healthy"]


@pytest.mark.parametrize("move", MOVES.values(), ids=MOVES)
def test_its_added_pins_stay_in_a_shallow_clone_and_a_later_edit_is_an_edit(shop, id, move):
    shop.run("pin", id, "src/pay.py::Gateway.charge")
    shop.commit()
    shop.git("mv", *move)
    shop.commit()
    for clone in (shop, shop.clone("shallow", "--depth", "1")):
        assert clone.titles("why", "src/pay.py:4") == ["Use a queue"]
    shop.replace(shop.json("show", id)["file"], "All work", "Most work")
    assert [(r["id"], r["touched_as"]) for r in shop.json("impact")["records"]] == [
        (id, ["edited"])
    ]


def test_a_store_from_an_earlier_release_keeps_the_id_that_it_has(shop, id):
    shop.git("rm", "-q", ".waypost/format")
    shop.git("mv", *MOVES["file"])
    shop.commit()
    [then] = ids(shop)
    assert then.startswith("adr-0001-use-job-queue")
    shop.run("migrate")
    shop.commit()
    shop.git("mv", *MOVES["folder"])
    assert ids(shop) == [then]


def test_a_link_keeps_an_id_in_any_store(shop, id):
    shop.git("rm", "-q", ".waypost/format")
    shop.run("link", shop.add("risk", "Queues fill"), "depends-on", id)
    shop.commit()
    shop.git("mv", *MOVES["file"])
    shop.commit()
    assert ids(shop) == ids(shop.clone("shallow", "--depth", "1")) == [id]


def test_a_new_adr_does_not_inherit_from_one_that_was_deleted_with_it(shop, id):
    shop.run("pin", id, "src/pay.py::Gateway.charge")
    shop.commit()
    shop.write("docs/adr/0002-use-cache.md", shop.read(OLD).replace("1. Use a queue", "2. Cache"))
    shop.git("rm", "-q", OLD)
    shop.commit()
    assert shop.titles("why", "src/pay.py:4") == []


def test_it_follows_the_code_that_it_names_and_is_quiet_when_that_is_deleted(shop, id):
    shop.git("mv", "jobs.py", "worker.py")
    assert shop.titles("why", "worker.py") == ["Use a queue"]
    shop.commit()
    assert shop.clone("mate").titles("why", "worker.py") == ["Use a queue"]
    shop.git("rm", "-q", "worker.py")
    shown = shop.json("show", id)
    assert (shown["pins"], shown["needs_review"]) == ([], [])
