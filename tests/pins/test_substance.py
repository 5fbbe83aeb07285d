"""What makes pinned code `changed`, and what does not."""

import pytest

from waypost.text.source import SourceText
from waypost.values.pin import Place

PYTHON = """\
def charge(card, amount):
    key = make_key(card, "charge")
    for attempt in range(3):
        reply = gateway.post(card, amount, key=key)
        record(reply)
    if reply.ok and amount > 0:
        return reply.id, (key,)
    return charge(card, amount)
"""
SCRIPT = """\
export function charge(card: Card, amount: number) {
  const key = makeKey(card, 'charge');
  const ids = card.items.map((item) => item.id);
  return post({ key: key, ids, retries: 3 });
}
"""
FILES = {
    "a.py": PYTHON,
    "a.ts": SCRIPT,
    "a.go": "func (g *Gateway) charge(card Card) error {\n\tkey := makeKey(card, 3)\n"
    "\treturn g.post(card, key)\n}\n",
    "a.rs": "fn charge(card: &Card) -> Reply {\n    let key = make_key(card, 3);\n"
    "    post(card, key)\n}\n",
    "A.java": "class A {\n  Reply charge(Card card) {\n    Key key = makeKey(card, 3);\n"
    "    return post(card, key);\n  }\n}\n",
    "a.kt": "fun charge(card: Card): Reply {\n    val key = makeKey(card, 3)\n"
    "    return post(card, key)\n}\n",
    "a.c": "int charge(struct Card *card)\n{\n    int key = make_key(card, 3);\n"
    "    return post(card, key);\n}\n",
    "a.cpp": "Reply Gateway::charge(Card &card) {\n  auto key = make_key(card, 3);\n"
    "  return post(card, key);\n}\n",
    "A.cs": "class A\n{\n    Reply charge(Card card)\n    {\n        var key = MakeKey(card, 3);\n"
    "        return Post(card, key);\n    }\n}\n",
    "a.rb": "def charge(card)\n  key = make_key(card, 3)\n  post(card, key)\nend\n",
    "a.php": "<?php\nfunction charge($card) {\n    $key = make_key($card, 3);\n"
    "    return post($card, $key);\n}\n",
}


@pytest.fixture
def state(repo):
    def after(path, old, new, place=None):
        assert old in FILES[path]
        locator = repo.open().locator
        pin = locator.capture(place or Place(path, "charge"), SourceText(path, FILES[path]))
        repo.write(path, FILES[path].replace(old, new).encode())
        return locator.locate([pin])[0].state

    return after


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", "    for", "    # Why three?\n\n    for"),
        ("a.py", "amount):\n", 'amount):\n    """Charge it."""\n'),
        ("a.py", '"charge"', "'charge'"),
        ("a.py", '"charge"', '\n        "cha"\n        "rge"\n    '),
        (
            "a.py",
            "(card, amount, key=key)",
            "(\n            card,\n            amount, key=key,\n        )",
        ),
        ("a.py", "reply.ok and amount > 0", "(\n        reply.ok\n        and amount > 0\n    )"),
        ("a.py", "reply.ok and", "reply.ok \\\n            and"),
        ("a.py", "reply.id, (key,)", "(\n            reply.id,\n            (key,),\n        )"),
        ("a.py", "    ", "\t"),
        ("a.py", "reply", "answer"),
        ("a.py", "charge(", "capture("),
        ("a.ts", ";", ""),
        ("a.ts", "(item) =>", "item =>"),
        ("a.ts", "'charge'", "`charge`"),
        (
            "a.ts",
            "{ key: key, ids, retries: 3 }",
            "{\n    key: key,\n    ids,\n    retries: 3,\n  }",
        ),
        ("a.go", "Gateway", "Processor"),
        ("a.cpp", "Gateway", "Processor"),
        ("a.c", ")\n{", ") {"),
    ],
)
def test_no_change_in_substance(state, path, old, new):
    assert state(path, old, new) == "intact"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", "> 0", ">= 0"),
        ("a.py", " and ", " or "),
        ("a.py", "gateway.post", "gateway.put"),
        ("a.py", "record(", "forget("),
        ("a.py", '"charge"', '"Charge"'),
        ("a.py", '"charge"', ""),
        ("a.py", "(key,)", "(key)"),
        ("a.py", "post(card, amount", "post(amount, card"),
        ("a.py", "key=key", "amount=key"),
        ("a.py", "        record", "    record"),
        ("a.py", "    return charge(card, amount)\n", "    return charge(card, amount)\n    x()\n"),
        ("a.py", "def charge", "@cached\ndef charge"),
        ("a.ts", "key: key", "card: key"),
        ("a.ts", "Card", "Wallet"),
    ],
)
def test_a_change_in_substance(state, path, old, new):
    assert state(path, old, new) == "changed"


@pytest.mark.parametrize("path", FILES)
def test_each_language(state, path):
    assert state(path, "card", "wallet") == "intact"
    assert state(path, "charge(", "capture(") == "intact"
    assert state(path, "card, ", "card,\n            ") == "intact"
    assert state(path, "3", "4") == "changed"


def test_a_line_that_leaves_its_loop(state):
    line = Place("a.py", None, 5, 5)
    assert state("a.py", "        record", "    record", line) == "changed"
    assert state("a.py", "    ", "  ", line) == "intact"


def test_lines_whose_variable_is_renamed_where_it_is_declared(state):
    lines = Place("a.py", None, 4, 5)
    assert state("a.py", "card", "wallet", lines) == "intact"
    assert state("a.py", "post(card", "post(attempt", lines) == "changed"


def test_an_argument_whose_call_is_joined_onto_one_line(pinned, repo):
    call = "def connect():\n    return open_socket(\n      host,\n      timeout=LONG_WAIT,\n    )\n"
    pinned.pin("a.py:4", {"a.py": call})
    repo.write("a.py", "def connect():\n    return open_socket(host, timeout=LONG_WAIT)\n")
    assert pinned.everywhere() == "a.py:2-2 intact"
    repo.replace("a.py", "LONG_WAIT", "LONG_WAIT * 2")
    assert pinned.now() == "a.py:2-2 changed"


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "expected"),
    [
        (
            "a.py",
            "send(\n    card,\n    amount,\n    retries,\n    timeout,\n)\n",
            "send",
            "drop",
            "changed",
        ),
        ("a.py", "reply = send(\n    card,\n    amount,\n)\n", "amount", "total", "changed"),
        ("a.py", "if val and ready:\n    run(val)\n", " and ", " or ", "changed"),
        ("a.py", "for at, line in rows:\n    show(at, line)\n", "line", "item", "intact"),
        ("a.js", "before(name, () => {\n  open(name)\n})\n", "before", "after", "changed"),
        ("a.js", "const f = item => {\n  open(item)\n}\n", "item", "file", "intact"),
        ("a.js", "save(rows.map((item) => item.id))\n", "item", "row", "intact"),
        ("a.rs", "fn f(n: &mut Small) {\n    put(n as u32);\n}\n", "u32", "u64", "changed"),
        ("a.rs", "fn f(n: &mut Small) {\n    put(n as u32);\n}\n", "Small", "Big", "changed"),
        ("a.c", "int f() {\n  const size_t n = 1;\n}\n", "size_t", "off_t", "changed"),
        ("a.go", "for running {\n\tstep(1, 2)\n}\n", "running", "waiting", "changed"),
        ("a.kt", "launch(scope) {\n  step(1, 2)\n}\n", "launch", "async", "changed"),
        ("a.rb", "total = items.sum { |one| one.price }\n", "one", "it", "intact"),
        ("a.yml", "test:\n  run: make check\n", "test", "lint", "changed"),
    ],
)
def test_only_a_declared_name_can_be_renamed(pinned, repo, path, text, old, new, expected):
    repo.write(path, text)
    pinned.pin(f"{path}:1-{len(text.splitlines())}")
    repo.replace(path, old, new)
    assert pinned.now().endswith(expected)
