"""Which commits `why` finds, through everything that hides them from blame."""

import pytest

from waypost.text.source import SourceText

PAY = "src/pay.py"
FIX, FIRST = "Retry seven times (#41)", "Add payments"
CALL = 'self.post("/charges", card=card, amount=amount, key=key)'


def test_the_last_change_comes_before_the_commit_that_wrote_the_code(shop):
    assert shop.subjects(f"{PAY}:4") == [FIX, FIRST]


def test_a_symbol_and_a_file_have_a_history(shop):
    assert set(shop.subjects(f"{PAY}::Gateway.charge")) == {FIX, FIRST}
    assert set(shop.subjects(PAY)) == {FIX, FIRST}
    assert shop.subjects(f"{PAY}::Gateway.refund")[0] == FIRST
    assert shop.subjects("src") == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    ", "\t"),
        ('"', "'"),
        ("\n", "\r\n"),
        (CALL, 'self.post(\n "/charges",\n card=card,\n amount=amount,\n key=key,\n )'),
        ("range(7):", "range(\n7\n):"),
    ],
)
def test_a_new_layout_is_no_change(shop, old, new):
    shop.edit(PAY, old, new, "Tuesday")
    assert set(shop.subjects(f"{PAY}:4-7")) == {FIX, FIRST}


def test_brackets_on_one_line_are_a_change(shop):
    shop.edit(PAY, "reply.ok", "reply.ok()", "Call the method")
    assert shop.subjects(f"{PAY}:6")[0] == "Call the method"


def test_a_renamed_file_keeps_its_history(shop):
    shop.git("mv", PAY, "src/billing é.py")
    assert shop.subjects("src/billing é.py:4") == [FIX, FIRST]
    shop.commit("Tuesday")
    assert shop.subjects("src/billing é.py:4") == [FIX, FIRST]


@pytest.mark.parametrize("target", ["src/old.py", "src/new.py", PAY])
def test_code_that_moves_keeps_its_history(shop, target):
    others = "".join(f"limit_{n} = compute({n})\n" for n in range(40))
    shop.write("src/old.py", "import os\n")
    shop.write(PAY, shop.read(PAY) + others)
    shop.commit("Add limits")
    lines = shop.read(PAY).splitlines(keepends=True)
    shop.write(PAY, "".join([lines[0], *lines[8:]]))
    before = shop.read(target) if (shop.root / target).exists() else ""
    shop.write(target, before + "".join(line[4:] for line in lines[1:8]))
    shop.commit("Tuesday")
    subjects = shop.subjects(f"{target}:{len(before.splitlines()) + 3}")
    assert subjects[:2] == [FIX, FIRST]


def test_a_new_order_within_a_function_is_a_change(shop):
    check = "        if amount > card.limit_for_today:\n"
    check += "            raise OverLimit(card, amount, key)\n"
    shop.edit(
        PAY, "        raise TimeoutError", f"{check}        raise TimeoutError", "Add a limit"
    )
    shop.replace(PAY, check, "")
    shop.edit(PAY, "        key = card", f"{check}        key = card", "Check before charging")
    first, *rest = shop.subjects(f"{PAY}:3")
    assert (first, "Add a limit" in rest) == ("Check before charging", True)


def test_a_mass_change_comes_after_the_reason(shop):
    for number in range(60):
        shop.write(f"src/m{number}.py", "attempt = 0\n")
    shop.commit("Add modules")
    for number in range(60):
        shop.replace(f"src/m{number}.py", "attempt", "trial")
    shop.edit(PAY, "attempt", "trial", "Tuesday")
    assert shop.subjects(f"{PAY}:4")[0] == FIX


@pytest.mark.parametrize(
    ("message", "position"),
    [
        ("chore: refresh the guide\n\nThe range is 9 because failovers got slower.", 0),
        ("Add the guide", 2),
        ("Reformat everything", None),
    ],
)
def test_a_large_commit_that_changed_the_line_still_counts(shop, message, position):
    for number in range(30):
        shop.write(f"docs/{number}.txt", "A page\n")
    large = shop.edit(PAY, "range(7)", "range(9)", message)
    found = [past.commit for past in shop.history(f"{PAY}:4").commits]
    assert (found.index(large) if large in found else None) == position


def test_gits_own_settings_are_honoured_as_soon_as_they_change(shop, tmp_path):
    noise = shop.edit(PAY, "for attempt in", "for _ in", "Tuesday")
    listed = tmp_path / "revs"
    listed.write_text("")
    assert "Tuesday" in shop.subjects(f"{PAY}:4")
    shop.git("config", "blame.ignoreRevsFile", str(listed))
    assert "Tuesday" in shop.subjects(f"{PAY}:4")
    listed.write_text(f"{noise}\n")
    assert shop.subjects(f"{PAY}:4") == [FIX, FIRST]

    shop.write("people", "Ada <tester@example.com>\n")
    shop.git("config", "mailmap.file", "people")
    assert shop.history(f"{PAY}:4").commits[0].author == "Ada"

    shop.git("switch", "--quiet", "--orphan", "fresh")
    shop.git("checkout", "main", "--", ".")
    shop.commit("Import")
    assert shop.fix not in shop.found("gateway drops")
    assert shop.subjects(f"{PAY}:4") == ["Import"]
    shop.git("replace", "--graft", "HEAD", "main")
    assert (shop.subjects(f"{PAY}:4")[0], shop.found("gateway drops")[0]) == (FIX, shop.fix)


def test_a_merge_speaks_without_its_list_of_commits(shop):
    shop.git("switch", "--quiet", "--create", "topic")
    shop.edit(PAY, "range(7)", "range(9)", "Go up to nine")
    shop.commit("Mention nine in the guide for operators")
    shop.git("switch", "--quiet", "main")
    listed = "* Go up to nine\n* Mention nine in the guide for operators"
    shop.git("merge", "--no-ff", "topic", "-m", f"Merged in topic\n\n{listed}\n\nIt got slower.")
    assert shop.history(f"{PAY}:4").commits[0].reason == "It got slower."


def test_commits_listed_for_blame_to_ignore_are_passed_over(shop):
    noise = shop.edit(PAY, "for attempt in", "for _ in", "Tuesday")
    assert "Tuesday" in shop.subjects(f"{PAY}:4")
    shop.write(".git-blame-ignore-revs", f"# Lint\r\n{noise.upper()}  # too\r\n".encode())
    assert shop.subjects(f"{PAY}:4") == [FIX, FIRST]


def test_a_revert_that_only_deleted_lines_is_found_and_marked(shop):
    line = "        key = card.idempotency_key\n"
    attempt = shop.edit(PAY, line, f"{line}        self.warm_up(card, eager=True)\n", "Warm up")
    shop.git("revert", "--no-edit", attempt)
    [revert] = [past for past in shop.history(f"{PAY}:3").commits if past.revert]
    assert (revert.subject, revert.reason) == ('Revert "Warm up"', "")


def test_a_change_and_its_undoing_are_both_found(shop):
    shop.git("revert", "--no-edit", shop.fix)
    assert shop.subjects(f"{PAY}:4")[0] == f'Revert "{FIX}"'
    assert FIX in shop.subjects(f"{PAY}:4")


def test_both_sides_of_a_merge_keep_their_lines(shop):
    shop.git("switch", "--quiet", "--create", "topic")
    shop.edit(PAY, "/refunds", "/v2/refunds", "Use the second refund API")
    shop.git("switch", "--quiet", "main")
    shop.edit(PAY, "card.idempotency_key", "card.stable_key", "Use the stable key")
    shop.git("mv", PAY, "pay.py")
    shop.commit("Flatten")
    shop.git("merge", "--quiet", "--no-edit", "topic")
    assert shop.subjects("pay.py:11")[0] == "Use the second refund API"
    assert shop.subjects("pay.py:3")[0] == "Use the stable key"


def test_the_merge_speaks_for_a_commit_that_says_nothing(shop):
    shop.git("switch", "--quiet", "--create", "topic")
    shop.edit(PAY, "/refunds", "/v2/refunds", "Use v2")
    shop.git("switch", "--quiet", "main")
    message = "Merge pull request #7 from a/topic\n\nThe first API rounds refunds down."
    shop.git("merge", "--quiet", "--no-ff", "-m", message, "topic")
    merge = shop.git("rev-parse", "HEAD")
    shop.edit(PAY, "class Gateway", "class Bank", "Silent")
    past = shop.history(f"{PAY}:11").commits[0]
    assert (past.subject, past.merge, past.issues) == ("Use v2", merge, ("#7",))
    assert past.reason == "The first API rounds refunds down."
    assert [p.merge for p in shop.history(f"{PAY}:1").commits if p.subject == "Silent"] == [None]


def test_uncommitted_and_unsaved_lines_lead_to_their_past(shop):
    moved = "import os\n\n\n" + shop.read(PAY)
    assert shop.subjects(f"{PAY}:7", buffer=SourceText(PAY, moved))[0] == FIX
    shop.write(PAY, moved.replace("range(7)", "range(8)"))
    found = shop.history(f"{PAY}:7")
    assert (found.commits[0].subject, found.note) == (FIX, "Part of this is not committed yet.")


def test_an_answer_is_not_reused_after_a_commit(shop):
    assert shop.history(f"{PAY}:4") == shop.history(f"{PAY}:4")
    shop.git("commit", "--quiet", "--amend", "--message", "Retry more")
    assert shop.subjects(f"{PAY}:4")[0] == "Retry more"


def test_lines_are_never_followed_into_an_ignored_file(shop):
    shop.git("mv", PAY, "src/open.py")
    shop.commit("Publish")
    shop.write(".waypostignore", "src/pay.py\n")
    assert shop.subjects("src/open.py:4") == ["Publish"]
    shop.write(".waypostignore", "src/\n")
    assert shop.subjects("src/open.py:4") == []
