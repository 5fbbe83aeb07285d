"""What Prettier, Black and gofmt rewrite is no change, and what only looks like that still is."""

import pytest

from waypost.pins.analysis.code import Code, Span
from waypost.pins.change.summary import Excerpt, change_between
from waypost.text.source import SourceText


def change(path, old, new):
    def whole(text):
        if path.endswith(".go") and not text.startswith("func"):
            text = f"func f() {{\n{text}\n}}"
        code = Code(SourceText(path, text + "\n"))
        return Excerpt(code, Span(0, len(code.source.lines) - 1))

    return change_between(whole(old), whole(new))


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.js", "send({'name': o.name, 'f'() {}})", "send({ name: o.name, f() {} });"),
        ("a.js", "x = a && b || c % 2 * d", "x = (a && b) || (c % 2) * d;"),
        ("a.js", "x = a && (b && c)", "x = a && b && c;"),
        ("a.js", "x = [1.50, .5, 5., 1.0E+3, 0XAB]", "x = [1.5, 0.5, 5, 1.0e3, 0xab];"),
        ("a.js", "x = (new Date).getTime()", "x = new Date().getTime();"),
        ("a.js", "f = x => x ? 1 : 2", "f = (x) => (x ? 1 : 2);"),
        ("a.js", "(function () { go() }())", "(function () {\n  go();\n})();"),
        ("a.js", "while (m = /a/ig.exec(`${ s }`)) {}", "while ((m = /a/gi.exec(`${s}`))) {}"),
        (
            "a.jsx",
            "x = <p id='a'>It's <b>b</b></p>",
            'x = (<p id="a">\n It\'s{" "}\n <b>b</b>\n</p>);',
        ),
        ("a.ts", "interface A { a: 1, b: 2 | 3 }", "interface A {\n a: 1;\n b:\n  | 2\n  | 3;\n}"),
        (
            "a.py",
            "class A():\n  x = u'a', F'{b}', 0XFF, 1., 1E5",
            'class A:\n    x = "a", f"{b}", 0xFF, 1.0, 1e5',
        ),
        ("a.py", "if a: b(); c()", "if a:\n    b()\n    c()"),
        ("a.py", "for (a, b) in (c): del (a)", "for a, b in c:\n    del a"),
        ("a.py", "x = 1,", "x = (1,)"),
        ("a.py", "try: await (a)\nexcept (E): pass", "try:\n    await a\nexcept E:\n    pass"),
        ("a.py", "with a as b, \\\n  c as d: pass", "with (\n  a as b,\n  c as d,\n):\n    pass"),
        ("a.go", "if (a > 0XF) { b(); c(); }", "if a > 0xF {\n\tb()\n\tc()\n}"),
        ("a.go", "for ; a; { switch (b) {} }", "for a {\n\tswitch b {\n\t}\n}"),
        ("a.go", "for range x {;}", "for range x {\n}"),
        ("a.go", "func f() (int) { return ((1)) }", "func f() int { return (1) }"),
        ("a.css", "a{color:#FFF;margin:.50em}", "a {\n  color: #fff;\n  margin: 0.5em;\n}"),
        ("a.md", "* *one*\n\n|a|\n|---|", "- _one_\n\n| a |\n| ----- |"),
        ("a.yml", "a:\n- b: 'c'\n  d:\n  - e", 'a:\n  - b: "c"\n    d:\n      - e'),
    ],
)
def test_a_formatters_rewrite_is_no_change(path, old, new):
    assert change(path, old, new) is None


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.js", "x = a && b || c", "x = a && (b || c)"),
        ("a.js", "x = a - (b - c)", "x = a - b - c"),
        ("a.js", "x = make", "x = make()"),
        ("a.js", "x = {a: 'b'}", "x = {a: b}"),
        ("a.js", "x = {['a']: 1}", "x = {[a]: 1}"),
        ("a.js", "x = [, a]", "x = [a]"),
        ("a.js", "x = /1.50/", "x = /1.5/"),
        ("a.js", "for (; go(); ) {}", "for (go(); ; ) {}"),
        ("a.js", "'use strict'; go()", "go()"),
        ("a.py", "x = 1.0", "x = 1"),
        ("a.py", "x = (1,)", "x = (1)"),
        ("a.py", "x = a[1,]", "x = a[1]"),
        ("a.py", "x = b'a'", "x = 'a'"),
        ("a.py", "x = {'a': 1}", "x = {a: 1}"),
        ("a.py", "assert (a, b)", "assert a, b"),
        ("a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"),
        ("a.go", "func f(int) {}", "func f() int {}"),
        ("a.css", "a { margin: 1.5em }", "a { margin: 15em }"),
        ("a.md", "Pass --force", "Pass force"),
        ("a.yml", "a:\n- b: 1\n  c: 2", "a:\n- b: 1\nc: 2"),
    ],
)
def test_a_lookalike_is_a_change(path, old, new):
    assert change(path, old, new) is not None


def test_a_pin_stays_intact_in_a_clone_and_without_a_search(pinned, repo):
    pinned.pin("a.js::job", {"a.js": "function job(o) {\n  return send({'at': new Date});\n}\n"})
    repo.replace("a.js", "{'at': new Date}", "{ at: new Date() }")
    assert pinned.now(search=False) == "a.js:1-3 job intact"
    repo.commit()
    assert pinned.now(repo.clone("teammate")) == "a.js:1-3 job intact"
