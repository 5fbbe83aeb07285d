import random

import pytest

from support.attempts import checker, places, scan
from waypost.errors import InputError
from waypost.tripwires.patterns import check_patterns
from waypost.values.record import Record

LOAD = "def load(cookie):\n    return pickle.loads(cookie)\n"


def forbid(repo, pattern, *scope):
    draft = Record("", "deadend", "Pickled sessions", patterns=(pattern,), scope=scope)
    return repo.open().editor.add(draft).entry.record.id


@pytest.mark.parametrize(
    ("pattern", "path", "code"),
    [
        ("pickle.loads($X)", "a.py", "def f():\n    pickle.loads(\n        raw)\n"),
        ("fmt.Println($$$)", "a.go", 'func f() {\n\tfmt.Println(\n"a", 1)\n}\n'),
        ("strcpy($A, $B)", "a.c", "int f() {\n  int n = strcpy(a,\n b);\n}\n"),
        ("$X.unwrap()", "a.rs", "fn f() {\n    lock\n        .unwrap();\n}\n"),
        ("JSON.parse(JSON.stringify($X))", "a.ts", "let a;\nJSON.parse(\nJSON.stringify(a));\n"),
        ("Thread.sleep($X)", "A.java", "class A { void f() {\nThread.sleep(\n5); } }\n"),
        ("unserialize($X)", "a.php", "<?php\nunserialize(\n$raw);\n"),
    ],
)
def test_a_pattern_finds_its_structure(repo, pattern, path, code):
    forbid(repo, pattern, f"*.{path.partition('.')[2]}")
    assert scan(repo, path, code) == [(2, 3)]


def test_words_in_comments_strings_or_another_scope_do_not_match(repo):
    forbid(repo, "pickle.loads($X)", "web/**")
    assert scan(repo, "web/a.py", '# pickle.loads(x)\nhelp = "pickle.loads(x)"\n') == []
    assert (scan(repo, "web/a.py", LOAD), scan(repo, "tools/a.py", LOAD)) == ([(2, 2)], [])


def test_only_a_new_use_warns(repo):
    id = forbid(repo, "pickle.loads($X)")
    assert scan(repo, "a.py", LOAD.replace("cookie", "raw"), LOAD) == []
    assert scan(repo, "a.py", f"first = pickle.loads(cookie)\n{LOAD}", LOAD) == [(1, 1)]
    allowed = f"# waypost: allow {id} signed\na = pickle.loads(a)\nb = pickle.loads(b)\n"
    assert scan(repo, "a.py", allowed) == [(3, 3)]


def test_a_use_may_move_to_another_file_but_not_be_copied(repo):
    forbid(repo, "pickle.loads($X)")
    repo.write("old.py", LOAD)
    repo.commit()
    repo.write("new.py", LOAD)
    assert places(checker(repo).changes()) == ["new.py:2"]
    repo.write("old.py", "")
    assert places(checker(repo).changes()) == []


@pytest.mark.parametrize(
    ("path", "opening", "member", "closing"),
    [
        ("a.py", "class A:\n", "    def m{0}(self):\n        x = 1\n        {1}(x)\n\n", ""),
        ("a.ts", "class A {\n", "  m{0}() {{\n\n    {1}(x);\n  }}\n\n", "}\n"),
    ],
)
def test_a_use_deep_in_a_long_class_is_on_the_right_line(repo, path, opening, member, closing):
    def code(call):
        members = (member.format(n, call if n == 50 else "json.loads") for n in range(80))
        return opening + "".join(members) + closing

    forbid(repo, "pickle.loads($X)")
    line = 1 + 50 * member.count("\n") + 3
    assert scan(repo, path, code("pickle.loads"), code("json.loads")) == [(line, line)]


@pytest.mark.parametrize(
    ("kind", "pattern", "scope", "cause"),
    [
        ("deadend", "pickle.loads($X", (), "not code"),
        ("deadend", "never unpickle a cookie again", ("*.py",), "not code in python"),
        ("deadend", "a($X); b($X)", ("*.js",), "not code"),
        ("deadend", "$F($X)", (), "names nothing"),
        ("deadend", "f($X)", ("*.toml",), "no file in its scope"),
        ("decision", "f($X)", (), "Only a dead end"),
    ],
)
def test_a_useless_pattern_is_refused_when_it_is_saved(kind, pattern, scope, cause):
    with pytest.raises(InputError, match=cause):
        check_patterns(Record("", kind, "T", patterns=(pattern,), scope=scope))


def test_no_pattern_in_a_hand_written_card_stops_the_others(repo, rounds):
    choose = random.Random(9)
    pieces = [*'(){}[].,;:=#"\\ é', "pickle", "loads", "$X", "$$$", "$", "def "]
    for number in range(rounds(60)):
        junk = "".join(choose.choices(pieces, k=choose.randrange(1, 9)))
        repo.card(f"junk-{number}", f"kind: deadend\ntitle: J\npatterns: ['pickle{junk}']")
    repo.card("good", "kind: deadend\ntitle: G\npatterns: ['pickle.loads($X)']")
    for suffix in ("py", "go", "ts", "c"):
        repo.write(f"a.{suffix}", LOAD)
    assert ("good", "a.py") in [(f.id, f.path) for f in checker(repo).changes().findings]
