"""Fingerprints are committed in cards. If a golden vector fails, add a scheme: never edit one."""

import random

import pytest

from support.attempts import PASTED, scan
from waypost.repo.blobs import FileEdit
from waypost.text.source import SourceText
from waypost.tripwires import fingerprint
from waypost.tripwires.grams import SHAPE
from waypost.tripwires.sketching import sketch

GOLDEN = [
    (
        "a.py",
        "",
        "def f(key):\n    entry = CACHE.get(key)\n"
        '    log.debug(f"{entry} é", key.id)\n    return entry.value or load(key, 30)\n',
        "f1 s::4:A5gcmQjK8MwONLHsH0D1fSZS+Eww7qeGQgjYU0JJGblHFRjWVpMcaWdn+7J2UWkCe3ESlZX6WZWaOl"
        "B9mz59BKYP2aKmwVQ+rEfxbMfFLlLYXIJW/zeZwA==",
    ),
    (
        "src/Pool.rs",
        "fn size() -> u32 { count() * 2 + SPARE - used() }\n",
        "fn size() -> u32 { count() / 2 + SPARE - used() }\n",
        "f1 x::1:EpjiIlNiXtdZZYXhvCKXor9pl3rG3ZwA x:04e24ae5:1:EpjiIlNiXtdZZYXhvCKXor9pl3rG3ZwA",
    ),
    ("a.go", "", "runtime.GOMAXPROCS(limits.CPU + 1)\n", "f1 x::1:CJhjzl2x0Vh+u3tNipZict2C7Rs="),
]


def of(path, before, after):
    edit = FileEdit(SourceText(path, before), SourceText(path, after))
    return fingerprint.encode(found.part for found in sketch([edit]))


@pytest.mark.parametrize(("path", "before", "after", "stored"), GOLDEN)
def test_golden_vectors(path, before, after, stored):
    assert of(path, before, after) == stored
    assert fingerprint.encode(fingerprint.decode(stored)) == stored


def test_a_shape_keeps_members_calls_and_namespaces():
    [line] = SourceText("a.rs", 'let n = io::read(self.buf, p->len, MAX, fmt!("{n}"));').tokens
    assert " ".join(SHAPE.words(line)) == 'let _ = io : : read self . buf _ - > len MAX fmt ! "{_}'


def test_a_damaged_or_newer_fingerprint_is_passed_over(repo, rounds):
    sound, choose = of("a.py", "", PASTED), random.Random(5)
    for _ in range(rounds(2000)):
        at = choose.randrange(len(sound))
        junk = "".join(choose.choices(" :=-9²é\0sx", k=choose.randrange(4)))
        parts = fingerprint.decode(sound[:at] + junk + sound[at + choose.randrange(9) :])
        assert all(part.hashes and part.lines >= 0 for part in parts)
    for id, text in {"newer": f"f9{sound[2:]}", "cut": sound[:-3], "empty": "f1 s::1:"}.items():
        repo.card(id, f"kind: deadend\ntitle: T\nfingerprint: '{text}'")
    repo.card("sound", f"kind: deadend\ntitle: T\nfingerprint: '{sound}'")
    assert scan(repo, "b.py", PASTED) == [(1, 9)]
