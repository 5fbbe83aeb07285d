"""A pin goes where its code goes, and is lost rather than guessed."""

import pytest

from waypost.values.pin import Pin, parse_place

CHARGE = """\
def charge(card, amount):
    key = card.idempotency_key
    for attempt in range(3):
        reply = gateway.post("/charges", amount=amount, key=key)
        if reply.ok:
            return reply
    raise TimeoutError("the gateway did not answer")
"""
REFUND = """\
def refund(charge_id):
    log.info("refunding %s", charge_id)
    return gateway.post("/refunds", charge=charge_id)
"""
REPORT = """\
def monthly_report(ledger):
    return sorted(ledger.entries, key=by_date)
"""
PAY = f"{CHARGE}\n\n{REFUND}"


@pytest.fixture
def pay(pinned):
    """Pins on a symbol, on its lines, and on two lines inside it."""
    pinned.pin("pay.py::charge", {"pay.py": PAY, "books.py": REPORT})
    pinned.pin("pay.py:1-7")
    pinned.pin("pay.py:4-5")
    return pinned


def at(path, shift=0, name="charge", state="intact", inner="intact"):
    whole = f"{path}:{1 + shift}-{7 + shift}"
    return f"{whole} {name} {state}, {whole} {state}, {path}:{4 + shift}-{5 + shift} {inner}"


def test_lines_added_above(pay, repo):
    repo.write("pay.py", f"import gateway\n\n{PAY}")
    assert pay.everywhere() == at("pay.py", 2)


def test_a_renamed_function(pay, repo):
    repo.replace("pay.py", "def charge", "def capture")
    assert pay.everywhere() == at("pay.py", name="capture")


def test_a_renamed_file(pay, repo):
    repo.git("mv", "pay.py", "billing.py")
    assert pay.everywhere() == at("billing.py")


def test_a_move_to_another_file(pay, repo):
    repo.write("pay.py", REFUND)
    repo.write("books.py", f"{REPORT}\n\n{CHARGE}")
    assert pay.everywhere() == at("books.py", 4)


def test_a_move_with_a_rename_and_an_edit(pay, repo):
    repo.write("pay.py", REFUND)
    repo.write("new/cards.py", CHARGE.replace("def charge", "def capture").replace("3", "5"))
    assert pay.everywhere() == at("new/cards.py", name="capture", state="changed")


def test_a_function_that_becomes_a_method_of_a_renamed_class(pinned, repo):
    method = "".join(f"    {line}\n" for line in CHARGE.splitlines())
    pinned.pin("pay.py::charge", {"pay.py": CHARGE})
    repo.write("pay.py", f"class Gateway:\n{method}")
    pinned.pin("pay.py::Gateway.charge")
    repo.replace("pay.py", "class Gateway", "class Processor")
    assert pinned.everywhere() == ", ".join(["pay.py:2-8 Processor.charge intact"] * 2)


def test_deleted_code_is_lost_and_undoing_brings_it_back(pay, repo):
    repo.write("pay.py", REFUND)
    assert pay.everywhere() == "lost, lost, lost"
    repo.write("pay.py", f"# Payments\n{PAY}")
    assert pay.now() == at("pay.py", 1)


def test_two_equal_places_mean_lost(pay, repo):
    repo.write("pay.py", REFUND)
    repo.write("one.py", CHARGE)
    repo.write("two.py", CHARGE)
    assert pay.everywhere() == "lost, lost, lost"
    (repo.root / "one.py").unlink()
    assert pay.now() == at("two.py")


def test_a_copy_does_not_draw_the_pin_away(pay, repo):
    repo.write("copy.py", CHARGE)
    repo.replace("pay.py", "range(3)", "range(4)")
    assert pay.everywhere() == at("pay.py", state="changed")


def test_a_twin_that_was_always_there_is_not_the_deleted_code(pinned, repo):
    pinned.pin("pay.py::charge", {"pay.py": PAY, "old.py": CHARGE})
    repo.write("pay.py", REFUND)
    repo.write("old.py", f"import gateway\n{CHARGE}")
    assert pinned.now() == "lost"


def test_twin_lines_are_told_apart_by_what_is_around_them(pinned, repo):
    save = "def save_{0}({0}):\n    check_{0}({0})\n    db.commit()\n\n"
    pinned.pin("db.py:7", {"db.py": "".join(map(save.format, ["user", "order", "card"]))})
    repo.write("db.py", "".join(map(save.format, ["card", "item", "user", "order"])))
    assert pinned.everywhere() == "db.py:15-15 intact"
    repo.write("db.py", "".join(map(save.format, ["card", "user"])))
    assert pinned.everywhere() == "lost"


def test_a_rewrite_under_the_same_name_is_changed(pinned, repo):
    pinned.pin("pay.py::charge", {"pay.py": PAY})
    repo.write("pay.py", "def charge(order):\n    queue.put(order)\n")
    assert pinned.everywhere() == "pay.py:1-2 charge changed"


@pytest.mark.parametrize(
    ("before", "old", "after"),
    [
        ("def total(a):\n    return sum(a)\n", "total", "1-2"),
        ("LIMIT = 30\nOTHER = 1\n", "LIMIT", "1-1"),
    ],
)
def test_the_smallest_symbols_are_followed_through_a_rename(pinned, repo, before, old, after):
    pinned.pin(f"a.py::{old}", {"a.py": before})
    repo.replace("a.py", old, "renamed")
    assert pinned.everywhere() == f"a.py:{after} renamed intact"


def test_a_squash_that_drops_the_pinned_version(pinned, repo):
    pinned.pin("pay.py:4-5", {"pay.py": PAY})
    repo.write("pay.py", f"{REFUND}\n{CHARGE}".replace("/charges", "/v2/charges"))
    repo.git("commit", "--quiet", "--all", "--amend", "--no-edit")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--quiet", "--prune=now")
    assert pinned.now() == "pay.py:8-9 changed"
    assert pinned.locator().changes(pinned.pins[0]) is None


def test_a_checkout_with_other_line_ends_and_encoding(pay, repo):
    repo.write("pay.py", PAY.replace("\n", "\r\n").encode("utf-16"))
    assert pay.now() == at("pay.py")
    assert pay.pin("pay.py::charge") == pay.pins[0]


def test_a_file_that_does_not_parse(pay, repo):
    repo.write("pay.py", f"def broken(:\n    x = [\n{PAY}")
    assert pay.everywhere() == at("pay.py", 2)


def test_prose_and_comments(pinned, repo):
    pinned.pin("notes.txt:2-3", {"notes.txt": "Keys\nNever reuse a key\nfor a new charge.\n"})
    pinned.pin("a.py:1", {"a.py": "# Sorted by hand, on purpose.\nx = 1\n"})
    repo.write("notes.txt", "Notes\n\nKeys\nNever reuse a key for a new charge.\n")
    repo.write("a.py", "import os\n# Sorted by hand,\n# on purpose.\nx = 1\n")
    assert pinned.everywhere() == "notes.txt:4-4 intact, a.py:2-3 intact"


def test_a_file_outside_a_sparse_checkout_is_unavailable(pinned, repo):
    pinned.pin("far/pay.py::charge", {"far/pay.py": PAY, "near/a.py": PAY})
    for place in ("far/pay.py", "far", "near/a.py::charge", "near/a.py::refund"):
        pinned.pin(place)
    repo.write("near/a.py", REFUND)
    repo.write("far/books.py", CHARGE)
    repo.commit()
    repo.git("sparse-checkout", "set", "near", ".waypost")
    assert pinned.now() == "unavailable, " * 4 + "near/a.py:1-3 refund intact"


def test_a_whole_file_is_never_changed_and_follows_a_rename(pinned, repo):
    pinned.pin("pay.py", {"pay.py": PAY, "logo.png": b"\x89PNG\0\1\2"})
    pinned.pin("logo.png")
    repo.replace("pay.py", "range(3)", "range(4)")
    assert pinned.now() == "pay.py intact, logo.png intact"
    (repo.root / "pay.py").rename(repo.root / "billing.py")
    (repo.root / "logo.png").rename(repo.root / "mark.png")
    assert pinned.everywhere() == "billing.py intact, mark.png intact"
    (repo.root / "billing.py").unlink()
    assert pinned.now() == "lost, mark.png intact"


def test_a_file_rewritten_after_its_rename_is_found_through_history(pinned, repo):
    pinned.pin("pay.py", {"pay.py": PAY})
    repo.git("mv", "pay.py", "billing.py")
    repo.commit()
    repo.write("billing.py", REPORT)
    assert pinned.now() == "billing.py intact"


def test_a_renamed_folder(pinned, repo):
    pinned.pin("pay", {"pay/a.py": CHARGE, "pay/deep/b.py": REFUND, "other/a.py": REPORT})
    repo.git("mv", "pay", "billing")
    assert pinned.now() == "billing intact"
    repo.commit()
    assert pinned.now(repo.clone("fresh")) == "billing intact"


def test_bare_places_work_and_follow_history(pinned, repo):
    repo.write("pay.py", PAY)
    repo.commit()
    places = ("pay.py::charge", "pay.py:4-5", "pay.py", "pay.py::nothing", "pay.py:90")
    pinned.pins = [Pin(parse_place(place)) for place in places]
    expected = "pay.py:1-7 charge intact, pay.py:4-5 intact, pay.py intact, lost, lost"
    assert pinned.now() == expected
    repo.git("mv", "pay.py", "billing.py")
    assert pinned.now() == expected.replace("pay.py", "billing.py")


def test_a_project_outside_git(pay, repo):
    (repo.root / ".git").rename(repo.root.parent / "put-away")
    (repo.root / "pay.py").rename(repo.root / "billing.py")
    assert pay.now() == at("billing.py")


def test_changes_are_a_diff_with_the_lines_of_each_file(pay, repo):
    repo.write("pay.py", "import gateway\n" + PAY.replace("reply.ok", "reply.done"))
    assert pay.locator().changes(pay.pins[2]).splitlines() == [
        "--- a/pay.py",
        "+++ b/pay.py",
        "@@ -4,2 +5,2 @@",
        '         reply = gateway.post("/charges", amount=amount, key=key)',
        "-        if reply.ok:",
        "+        if reply.done:",
    ]


def test_changes_of_a_pin_made_before_its_file_was_finished(pinned, repo):
    repo.write("pay.py", CHARGE)
    pin = pinned.pin("pay.py::charge")
    repo.write("pay.py", PAY)
    repo.commit()
    repo.replace("pay.py", "range(3)", "range(4)")
    assert "+    for attempt in range(4):" in pinned.locator().changes(pin)


def test_a_short_line_edited_in_place(pinned, repo):
    pinned.pin("a.py:3", {"a.py": "def f(a):\n    if a:\n        return md5(a)\n    return 0\n"})
    repo.replace("a.py", "md5", "sha256")
    assert pinned.everywhere() == "a.py:3-3 changed"


def test_a_method_does_not_inherit_the_pin_of_a_function_of_its_name(pinned, repo):
    method = "class Till:\n    def charge(self):\n        self.drawer.open()\n"
    pinned.pin("pay.py::charge", {"pay.py": f"{CHARGE}\n{method}"})
    repo.write("pay.py", method)
    assert pinned.everywhere() == "lost"


def test_a_pin_made_on_a_merged_branch_follows_a_later_move(pinned, repo):
    repo.git("switch", "--quiet", "--create", "topic")
    pinned.pin("pay.py::charge", {"pay.py": PAY})
    repo.write("pay.py", REFUND)
    repo.write("cards.py", CHARGE)
    repo.commit()
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
    assert pinned.now() == "cards.py:1-7 charge intact"


def test_lost_code_is_found_again_among_many_lookalikes(pinned, repo):
    pinned.pin("pay.py::charge", {"pay.py": PAY})
    repo.write("pay.py", REFUND)
    for number in range(8):
        repo.write(f"other{number}.py", "idempotency_key = TimeoutError = gateway = None\n")
    assert pinned.now() == "lost"
    repo.write("cards.py", CHARGE)
    assert pinned.now() == "cards.py:1-7 charge intact"


def test_a_lookalike_that_has_grown_since_is_not_the_deleted_code(pinned, repo):
    noted = PAY.replace("    for", "    # The sandbox drops every second request.\n    for")
    pinned.pin("fork/pay.py:1-8", {"fork/pay.py": noted, "pay.py": noted.replace("(3)", "(4)")})
    repo.git("rm", "fork/pay.py")
    steps = "".join(f"    key.add({number})\n" for number in range(6))
    repo.replace("pay.py", "    for", f"{steps}    for")
    assert pinned.now() == "lost"


def test_common_code_goes_with_its_file_when_many_files_move(pinned, repo):
    def codec(letter):
        return f"""
            class {letter}:
                def encode(self, message, destination, allocator, character_set):
                    destination.append(allocator.serialize(message, character_set).readable)
                    return {letter}
        """

    pinned.pin("old/A.py:2-4", {f"old/{letter}.py": codec(letter) for letter in "ABCDEFGHIJKL"})
    repo.git("mv", "old", "new")
    repo.replace("new/A.py", "class", "import io\nclass")
    assert pinned.everywhere() == "new/A.py:3-5 intact"
