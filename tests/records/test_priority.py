"""A flag says what changed, and is high only when the record is likely to be wrong."""

import pytest

from support.charge import CHARGE
from waypost.operations import govern
from waypost.operations.add import NewRecord, add
from waypost.operations.review import code_changes
from waypost.values.pin import Place


@pytest.fixture
def till(repo):
    repo.write("pay.py", CHARGE)
    repo.commit()
    return repo


def record(repo, title):
    new = NewRecord("decision", title, at=[Place("pay.py", "charge")], verified=True)
    return add(repo.open(), new).view.record.id


def view_of(repo, id, **options):
    project = repo.open()
    return project.views.of([project.catalog.find(id)], **options)[0]


def flag_of(repo, id, **options):
    [flag] = view_of(repo, id, **options).flags
    return f"{flag.priority}: {flag.message.partition('has changed')[2].removeprefix(': ')}"


@pytest.mark.parametrize(
    ("title", "old", "new", "expected"),
    [
        (
            "Try three times",
            "(3)",
            "(9)",
            "high: `for attempt in range(3):` is now `for attempt in range(9):`",
        ),
        ("Limit the attempts", "(3)", "(9)", "high: `for attempt"),
        (
            "Always verify certificates",
            "=True",
            "=False",
            "high: `reply = gateway.post(",
        ),
        ("Send the same token", "token=key", "token=fresh()", "high: "),
        (
            "Return only when it is ok",
            "if reply.ok",
            "if not reply.ok",
            "high: `if reply.ok:` is now",
        ),
        ("Payments are audited", "audit.write", "print", "high: `audit.write("),
        ("Never cache", "verify=True", "verify=True, cache=True", "high: "),
        ("Be careful", CHARGE[CHARGE.index("    for") :], "    return queue(key)\n", "high: "),
        (
            "Be careful",
            "            return Receipt",
            "        return Receipt",
            "high: the same code is nested",
        ),
        (
            "Try three times",
            "amount):",
            "amount: int) -> Receipt:",
            "low: only its type annotations differ",
        ),
        (
            "Try three times",
            "    raise",
            "    trace(card)\n    raise",
            "low: `trace(card)` was added",
        ),
        ("Try three times", '"starting"', '"begun"', 'low: `log.info("starting"'),
    ],
)
def test_priority_depends_on_what_the_record_speaks_of(till, title, old, new, expected):
    id = record(till, title)
    till.replace("pay.py", old, new)
    assert flag_of(till, id, search=False).startswith(expected)
    assert flag_of(till, id).startswith(expected)  # now from the cache


POST = """\
def pay(cart, key):
    total = sum(item.price * item.count for item in cart.items)
    log.info("paying", cart.owner, total, key)
    for attempt in range(3):
        if reply := post(total, PASSED):
            return Receipt(reply.id, cart.owner, key)
    raise Declined(cart.owner, key)
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("key", "new_key()"),
        ("key", "str(uuid.uuid4())"),
        ("key", ""),
        ("key=key", "key=new_key()"),
        ('{"id": key}', '{"id": other_key}'),
        ("cart.key", "new_key()"),
        ("SHARED_KEY", "new_key()"),
    ],
)
def test_a_named_value_that_is_swapped_is_high_though_other_lines_use_it(repo, old, new):
    repo.write("pay.py", POST.replace("PASSED", old))
    repo.commit()
    at = [Place("pay.py", "pay")]
    named, other = (
        add(repo.open(), NewRecord("decision", title, at=at, verified=True)).view.record.id
        for title in ("Post with the same key", "Make a new receipt for the owner")
    )
    repo.write("pay.py", POST.replace("PASSED", new))
    assert flag_of(repo, named).startswith("high: `if reply := post(")
    assert flag_of(repo, other).startswith("low")


def test_each_record_leads_with_its_own_edit(till):
    ids = [record(till, title) for title in ("Try three times", "Always verify")]
    till.write("pay.py", CHARGE.replace("(3)", "(9)").replace("True", "False"))
    tries, verifies = (flag_of(till, id) for id in ids)
    assert "range(9)" in tries
    assert "verify=False" in verifies


def test_renamed_variables_do_not_make_a_change_large(till):
    id = record(till, "Each reply has a receipt")
    till.write("pay.py", CHARGE.replace("reply", "answer").replace("starting", "begun"))
    assert flag_of(till, id).startswith("low")


def test_code_that_was_never_committed_still_has_a_diff(till):
    till.replace("pay.py", "(3)", "(4)")
    id = record(till, "Limit the attempts")
    till.replace("pay.py", "(4)", "(5)")
    assert "range(4):` is now" in flag_of(till, id)

    govern.verify(till.open(), [id])
    till.replace("pay.py", "(5)", "(6)")
    till.commit()
    [diff] = code_changes(till.open(), view_of(till, id))
    assert "-    for attempt in range(5):\n+    for attempt in range(6):" in diff


def test_a_secret_is_neither_kept_nor_quoted(till):
    secret = "ghp_" + "a1B2" * 9
    till.write("pay.py", f'TOKEN = "{secret}"\n{CHARGE}')
    id = record(till, "Always verify")
    till.replace("pay.py", "verify=True", f'verify="{secret}"')
    assert flag_of(till, id).startswith("high: `")
    stored = (file for file in till.open().layout.local.rglob("*") if file.is_file())
    assert not any(b"a1b2a1b2" in file.read_bytes().lower() for file in stored)


def test_a_teammate_compares_with_the_commit_that_first_had_the_code(till):
    till.replace("pay.py", "(3)", "(4)")
    id = record(till, "Limit the attempts")
    till.write("pay.py", "import gateway\n" + till.read("pay.py"))
    till.commit()
    till.replace("pay.py", "starting", "begun")
    till.commit()
    teammate = till.clone("teammate")
    unseen = "low: , but it could not be compared with the code as it was verified"
    assert flag_of(teammate, id, search=False) == unseen
    assert flag_of(teammate, id).startswith("low: `")
    assert flag_of(till.clone("shallow", "--depth=1"), id) == unseen


def test_a_shallow_clone_calls_high_only_what_it_can_see_until_it_is_deepened(till):
    till.write("ledger/book.py", "ENTRIES = []\n")
    till.write("old.py", "def obsolete(order):\n    return order.total * LEGACY_RATE\n")
    till.commit()
    ids = [record(till, "Try three times")]
    ids += [till.add("risk", "Be careful", "--at", at) for at in ("ledger", "old.py::obsolete")]
    till.commit()
    till.replace("pay.py", "(3)", "(9)")
    till.git("mv", "ledger", "accounts")
    till.git("rm", "old.py")
    till.commit()
    shallow = till.clone("shallow", "--depth=1")

    def priorities(repo):
        return [view_of(repo, id).priority for id in ids]

    assert priorities(shallow) == ["low", "low", "high"]
    assert "too shallow" in view_of(shallow, ids[1]).flags[0].message
    shallow.git("fetch", "--unshallow")
    assert priorities(shallow) == priorities(till) == ["high", None, "high"]


def test_a_minified_line_is_refused_and_a_pin_that_grows_into_one_is_not_compared(repo):
    def bundle(functions, call):
        line = "".join(f"function f{n}(a,b){{return a*{n}+{call}(b)}};" for n in range(functions))
        repo.write("app.js", f"{line}\nfunction main() {{\n  return f1(1, 2);\n}}\n")

    bundle(100, "g")
    repo.commit()
    line, symbol = (
        repo.add("risk", f"Ship {at}", "--at", at) for at in ("app.js:1", "app.js::main")
    )
    bundle(100, "h")
    assert "is now" in flag_of(repo, line)
    bundle(20_000, "h")
    assert flag_of(repo, line).startswith("low: , but it could not be compared")
    assert view_of(repo, symbol).flags == ()
    for place in ("app.js:1-2", "app.js::f7"):
        error = repo.error("add", "risk", "Again", "--at", place)
        assert error["code"] == "too-large"
        assert "Line 1 of app.js" in error["message"]
