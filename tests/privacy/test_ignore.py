import random
import subprocess

import pytest

from waypost.privacy.ignore import IgnoreRules

NAMES = ["a b", " a", "a ", *r"a b ab a.md [a] #a !a * - ] 1 é \ ".split()]  # noqa: SIM905
PIECES = [
    *(" ", "\\ "),
    *r"a a b b * * ? / / / /**/ /**/ .md é - [ ] \ \* \# \! \[".split(),  # noqa: SIM905
    *r"[ab] [!a] [^b] [a-c] [c-a] []a] [a-] [a/] [\]]".split(),  # noqa: SIM905
    *("[[:digit:]]", "[![:alpha:]]", "[[:punct:]-a]", "[[:no:]]", "[[:a]"),
]


def any_rule(rng):
    start, end = rng.choice(["", "", "/", "**/"]), rng.choice(["", "", "", "/", "/**", "/**/", " "])
    middle = "".join(rng.choices(PIECES, k=rng.choice([1, 1, 1, 2, 2, 3, 5])))
    # Versions of git differ on `**` after a letter.
    return (
        rng.choice(["", "", "!"]) + start + middle.replace("**", "*").replace("/*/", "/**/") + end
    )


def test_rules_agree_with_git(plain_repo, rounds):
    rng, hidden = random.Random(1), 0
    for _ in range(rounds(300)):
        text = "".join(f"{any_rule(rng)}\n" for _ in range(rng.randint(1, 6)))
        plain_repo.write(".gitignore", text.encode())
        paths = {"/".join(rng.choices(NAMES, k=rng.randint(1, 4))) for _ in range(80)}
        answer = subprocess.run(
            ["git", "check-ignore", "--no-index", "-z", "--stdin"],
            input="".join(f"./{path}\0" for path in paths).encode(),
            cwd=plain_repo.root,
            capture_output=True,
        )
        by_git = {path[2:] for path in answer.stdout.decode().split("\0")[:-1]}
        assert set(filter(IgnoreRules(text).ignores, paths)) == by_git, text
        hidden += len(by_git)
    assert hidden > 1000


@pytest.mark.parametrize(
    ("rules", "path", "ignored"),
    [
        ("private/\n!*.md", "private/plan.md", True),
        ("private/*\n!*.md", "private/plan.md", False),
        ("private/*", "private/", False),
        ("Private/", "PRIVATE/plan.md", True),
        ("*.md\n!README.md", "readme.md", True),
        ("!vendor/ours/", "vendor/ours/a.go", False),
        ("!src/", "src/node_modules/a.js", True),
        ("*a" * 40 + "*b", "a" * 200, False),
        ("**/a/" * 40 + "b", "a/" * 200 + "c", False),
        ("*a*b*c*d*e*f*g*", "abcdefg", True),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_rule(rules, path, ignored):
    assert IgnoreRules(rules).ignores(path) == ignored


def test_a_rule_that_does_nothing_is_reported(shop):
    shop.write(".waypostignore", b"# ours\nok/\n[abc\n./hr\nhr\\pay\npriv\xe9/\n")
    for output in (shop.run("why", "src/pay.py").stderr, shop.run("doctor", status=1).stdout):
        named = [line for line in range(1, 7) if f".waypostignore:{line}:" in output]
        assert named == [3, 4, 5, 6]
    shop.write(".waypostignore", b"\1\2\0\0\0")
    assert "its rules do nothing" in shop.run("why", "src/pay.py").stderr
