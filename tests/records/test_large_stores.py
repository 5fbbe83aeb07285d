"""An answer does not depend on how many cards there are, or on how they are filed."""

import random
import shutil
import string

from support.repo import wait_for
from waypost.files import UNSTABLE
from waypost.operations import edit
from waypost.operations.review import inbox
from waypost.records.index.freshness import ALWAYS_SWEEP_CARDS

DEAD_END = "kind: deadend\ntitle: Pickled sessions"


def crowd(repo):
    chance = random.Random(1)
    for n in range(ALWAYS_SWEEP_CARDS + 10):
        words = ("".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(3))
        repo.card(f"filler-{n}", f"kind: risk\ntitle: Retry with the {' '.join(words)}")


def test_the_same_near_duplicates_are_listed_in_a_large_store(repo):
    repo.card("a", "kind: decision\ntitle: Retry with the same idempotency key")
    repo.card("b", "kind: decision\ntitle: Retries with the same idempotency keys")
    repo.card(
        "c", "kind: risk\ntitle: Refunds are slow", "The bank settles them in one nightly run."
    )
    repo.card("d", "kind: risk\ntitle: The bank settles refunds in one nightly run")
    repo.card("e", "kind: decision\ntitle: Never retry with the same idempotency key")

    def pairs():
        return [(item.twin, item.view.record.id) for item in inbox(repo.open()).duplicates]

    assert pairs() == [("a", "b"), ("c", "d")]
    crowd(repo)
    assert pairs() == pairs() == [("a", "b"), ("c", "d")]
    repo.card("b", "kind: decision\ntitle: Give up after three tries")
    assert pairs() == [("c", "d")]


def test_a_moved_pin_is_found_beside_pins_that_were_made_on_the_file_as_it_is(repo):
    charge = "def charge(card):\n    key = card.key\n    return gateway.post(card, key=key)\n"
    refund = "def refund(order):\n    return bank.settle(order.total)\n"
    repo.write("pay.py", charge + refund)
    id = repo.add("decision", "One key for each charge", "--at", "pay.py::charge")
    repo.commit()
    repo.write("pay.py", refund)
    repo.write("cards.py", charge)
    repo.run("pin", id, "pay.py::refund")
    repo.add("risk", "Refunds are slow", "--at", "pay.py::refund")
    shutil.rmtree(repo.open().layout.derived)
    views = repo.open().views
    assert views.refresh_moved_pins()
    assert [view.record.id for view in views.in_file("cards.py", search=False)] == [id]


def test_a_dead_end_that_was_edited_in_place_is_seen_without_a_whole_sweep(repo):
    crowd(repo)
    repo.card("pickle", DEAD_END)
    repo.card("broken", f"{DEAD_END}\npatterns: [")
    catalog = repo.open().catalog
    for id in ("pickle", "broken"):
        wait_for(
            lambda: catalog.refresh() and UNSTABLE not in dict(catalog._state.folders).values()
        )
        repo.card(id, f"{DEAD_END}\npatterns: [pickle.loads($X)]")
        before = catalog.refresh(sweep=False)
        catalog.sweep_dead_ends()
        assert catalog.version != before and catalog.get(id).record.patterns


def test_cards_in_subfolders_are_read_changed_and_restored_where_they_are(repo, tmp_path):
    id = repo.add("deadend", "Pickled sessions", "--pattern", "pickle.loads($X)")
    repo.commit()
    repo.run("backup", tmp_path / "flat.zip")
    (repo.root / ".waypost/cards/web/auth").mkdir(parents=True)
    assert repo.open().catalog.ids() == [id]
    path = f".waypost/cards/web/auth/{id}.md"
    repo.git("mv", f".waypost/cards/{id}.md", path)
    repo.write(".waypost/cards/web/README.md", "Not a card.")
    repo.write(".waypost/cards/.obsidian/note.md", "Nor this.")
    repo.commit()
    edit.edit(repo.open(), path, edit.NewValues(tags=["web"]))
    assert repo.git("status", "--short") == f"M {path}"
    repo.run("backup", tmp_path / "filed.zip")
    for name in ("flat.zip", "filed.zip"):
        repo.run("restore", tmp_path / name)
    assert repo.open().catalog.get(id).in_force and repo.open().catalog.problems() == []

    repo.card(f"other/{id}", DEAD_END)
    [problem] = repo.open().catalog.problems()
    assert "same id" in problem.message


def test_an_adrs_small_card_may_be_filed_too(shop):
    shop.open().settings.write("adr.folders", "docs/adr", personal=True)
    shop.write(
        "docs/adr/0001-one.md", "# 1. One key\n\n## Status\n\nAccepted\n\n## Decision\n\nOne.\n"
    )
    [id] = shop.open().catalog.ids()
    edit.edit(shop.open(), id, edit.NewValues(when=["charged twice"]))
    (shop.root / ".waypost/cards/adrs").mkdir()
    (shop.root / f".waypost/cards/{id}.md").rename(shop.root / f".waypost/cards/adrs/{id}.md")
    edit.edit(shop.open(), id, edit.NewValues(tags=["pay"]))
    record = shop.open().catalog.get(id).record
    assert (record.when, record.tags) == (("charged twice",), ("pay",))
    assert not (shop.root / f".waypost/cards/{id}.md").exists()
