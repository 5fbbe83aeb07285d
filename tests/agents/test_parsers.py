"""Edits, patches and shell commands are read as the hosts mean them, and nothing breaks that."""

import copy
import json
import random
import time

import pytest

from agents.stand_ins import HOSTS
from waypost.agents.edits import applied, touched
from waypost.agents.hook import HookHandler
from waypost.errors import InputError
from waypost.values.event import Edit
from waypost_server.hooks.patches import edits_in
from waypost_server.hooks.shell import ShellCommand
from waypost_server.hooks.translation import answer_json, event_of, payload_of

TEXT = "def a():\n    return 1\n\n\ndef b():\n    return 1\n"


def patched(body, text=TEXT):
    return applied(text, edits_in(f"*** Begin Patch\n*** Update File: f.py\n{body}*** End Patch"))


@pytest.mark.parametrize(
    ("edit", "result", "lines"),
    [
        (Edit("f", "2", "1"), TEXT.replace("1", "2", 1), ["f:2"]),
        (Edit("f", "2", "1", every=True), TEXT.replace("1", "2"), ["f:2", "f:6"]),
        (Edit("f", "def b():\r\n    x", "def b():\r\n\treturn 1"), TEXT[:-9] + "x\n", ["f:6"]),
        (Edit("f", TEXT.replace("def b", "def c")), TEXT.replace("def b", "def c"), ["f:5"]),
        (
            Edit("f", "def b():\n    log()\n", "def b():\n"),
            TEXT.replace("b():", "b():\n    log()"),
            ["f:5"],
        ),
        (Edit("f", "x", "not there"), TEXT, ["f"]),
    ],
)
def test_an_edit_in_memory(edit, result, lines):
    assert applied(TEXT, [edit]) == result
    assert [str(place) for place in touched(TEXT, edit, made=False)] == lines


def test_a_hunk_is_placed_by_its_heading_its_context_and_the_hunk_before_it():
    second = TEXT[:-2] + "2\n"
    assert patched("@@ def b():\n-    return 1\n+    return 2\n") == second
    assert patched("@@\n\n def b():\n-  return 1\n+    return 2\n*** End of File\n") == second
    both = "@@\n-def a():\n+def z():\n     return 1\n@@\n-    return 1\n+    return 2\n"
    assert patched(both) == second.replace("def a", "def z")
    assert patched("@@\n+c = 3\n", "b = 2") == "b = 2\nc = 3\n"


def test_a_patch_of_several_files():
    patch = (
        "apply_patch <<'EOF'\r\n*** Begin Patch\r\n*** Add File: a b.py\r\n+x = 1\r\n"
        "*** Delete File: old.py\r\n*** Update File: c.py\r\n*** Move to: d.py\r\n"
        "@@\r\n-y\r\n+z\r\n*** End Patch\r\nEOF"
    )
    assert edits_in(patch) == (
        Edit("a b.py", "x = 1\n"),
        Edit("old.py", ""),
        Edit("c.py", "z\n", "y\n", below=(), moved_to="d.py"),
    )


@pytest.mark.parametrize(
    ("command", "read", "only_looks"),
    [
        ("cat 'a b.py' c.py", ["a b.py", "c.py"], True),
        ("nl -ba a.py | sed -n '10,20p'", ["a.py:10-20"], True),
        ("sed -n 3,4p a.py; head -n 5 b.py", ["a.py:3-4", "b.py:1-5"], True),
        ("cat a.py && pytest", ["a.py"], False),
        ("cd src && cat a.py", ["src/a.py"], True),
        ("cd lib && cat a.py", ["a.py"], True),
        ("cd /other; cat a.py", ["/other/a.py"], True),
        ("cd $OUT && cat a.py", [], True),
        ("# Look first\ncat a.py 2>/dev/null \\\n | jq .", ["a.py"], True),
        (r"type src\a.py", [r"src\a.py"], True),
        (r"Get-Content C:\repo\.ci\a.py", [r"C:\repo\.ci\a.py"], True),
        (r"""cat 'x\a.py' "y\b.py" \\host\c.py""", [r"x\a.py", r"y\b.py", r"\\host\c.py"], True),
        (r"cat my\ file.py", ["my file.py"], True),
        ("cat > a.py", [], True),
        ("git commit -m 'unclosed", [], False),
    ],
)
def test_what_a_command_reads(command, read, only_looks):
    parsed = ShellCommand(command)
    places, looks = parsed.reads("/repo/lib"), parsed.only_looks
    assert ([str(p) for p in places if p.path.endswith(".py")], looks) == (read, only_looks)


ODD = [None, True, -1, 0, 2**70, 1.5, "", " ", "\0", "\ud800", "\r", "\\", "/", ".", "..", "../x"]
ODD += [
    "C:\\a b\\é.py",
    "file:///c%3A/%00%ff",
    "x" * 5_000,
    "\n" * 300,
    [],
    {},
    [None],
    [{}],
    [[""]],
]
ODD += [
    "*** Update File: ",
    "\n@@",
    "\n*** Move to: ",
    "\n*** Add File: src\n",
    "|",
    "'",
    ";;",
    "9" * 5_000,
]


def mutated(value, chance):
    """The JSON value with one part of it replaced, spliced or dropped."""
    if isinstance(value, dict | list) and value and chance.random() < 0.93:
        keys = list(value) if isinstance(value, dict) else range(len(value))
        key = (
            "tool_input" if "tool_input" in keys and chance.random() < 0.6 else chance.choice(keys)
        )
        if chance.random() < 0.1:
            del value[key]
        else:
            value[key] = mutated(value[key], chance)
        return value
    odd = copy.deepcopy(chance.choice(ODD))
    if isinstance(value, str) and isinstance(odd, str) and chance.random() < 0.7:
        cut = chance.randint(0, len(value))
        return value[:cut] + odd + value[cut + chance.randint(0, 3) :]
    return odd


@pytest.mark.parametrize("host", HOSTS)
def test_no_payload_breaks_a_hook(quick, memory, rounds, host):
    agent = quick(host)
    agent.start(), agent.prompt("Retry with the same key"), agent.read("src/pay.py")
    agent.edit("src/pay.py", "range(3)", "range(4)"), agent.write("src/x.py", "pickle.loads(x)")
    agent.fail("UnpicklingError: invalid load key"), agent.compact(), agent.stop()
    chance, project, answered = random.Random(host.name), memory.open(), 0
    for number in range(rounds(300)):
        payload = copy.deepcopy(chance.choice(agent.sent))
        payload |= dict.fromkeys(
            payload.keys() & {"session_id", "conversation_id"}, f"{number // 20}"
        )
        for _ in range(chance.randint(1, 3)):
            payload = mutated(payload, chance)
        data = bytearray(json.dumps(payload).encode())
        if chance.random() < 0.1:
            data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            payload = payload_of(bytes(data))
            event = event_of(host.name, payload)
        except InputError:
            continue
        if event:
            answer = HookHandler(project, event, time.monotonic() + 600).answer()
            assert max(map(len, answer)) <= host.cap, data
            if output := answer_json(host.name, payload, answer):
                answered += bool(json.loads(output))
    assert answered > 5
