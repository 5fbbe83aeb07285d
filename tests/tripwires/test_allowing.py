"""An allow comment silences a warning, and never changes what the code means."""

import ast
import configparser
import subprocess
import tomllib
from textwrap import dedent

import pytest
import yaml

from waypost.text.allow import allow_above, is_allowed
from waypost.text.ast_grep import parse
from waypost.text.languages import _LANGUAGES
from waypost.text.source import SourceText

# The warning is on the line with HERE, and its comment belongs above the one that starts `start`.
WITH_GRAMMAR = {
    "a.py": "def f():\n    start = 1 + \\\n        HERE\n    s = 1; \\\n    g()\n",
    "a.jsx": "function A() {\n  start = (\n    <p>\n      <b>{HERE}</b>\n    </p>\n  );\n}\n",
    "a.tsx": "const A = () => {\n  start(<p\n    a={1}>\n    HERE\n  </p>);\n};\n",
    "a.ts": "function f() {\n  start = `a\n  ${HERE}\n  b`;\n}\n",
    "a.go": "package a\n\nfunc f() {\n\tstart := `a\n\tHERE\n\t`\n}\n",
    "a.rs": 'fn f() {\n    start(\n        r#"a\n        HERE"#,\n    );\n}\n',
    "a.java": 'class A {\n  void f() {\n    start("""\n      HERE\n      """);\n  }\n}\n',
    "a.kt": 'fun f() {\n    start("""\n        HERE\n    """)\n}\n',
    "a.c": "#define A(x) \\\n  b(x)\nvoid f() {\n  start(1,\n    HERE);\n}\n",
    "a.cpp": 'void f() {\n  start(R"(a\n  HERE\n  )");\n}\n',
    "a.cs": 'class A {\n  void F()\n  {\n    start(@"a\n    HERE");\n  }\n}\n',
    "a.rb": "def f\n  start %w[\n    HERE\n  ]\n  g(<<~A)\n    text\n  A\nend\n",
    "a.php": "<p>\ntext\n</p>\n<?php\nfunction f() {\n  start(<<<A\n  HERE\n  A);\n}\n",
    "a.swift": 'func f() {\n    start("""\n    HERE\n    """)\n}\n',
    "a.scala": 'object A {\n  def f() = {\n    start("""a\n    HERE""")\n  }\n}\n',
    "a.css": 'a {\n  start: "a\\\n  HERE";\n}\n',
    "a.sh": "#!/bin/sh\nif true; then\n  start --a \\\n    HERE\n  cat <<A\ntext\nA\nfi\n",
    "a.ex": 'def f do\n  start("""\n  HERE\n  """)\nend\n',
    "a.lua": "function f()\n  start([[\n  HERE\n  ]])\nend\n",
}
WITHOUT_GRAMMAR = {
    "a.yml": "job:\n  start: |\n    a\n    HERE\n  other: >\n    b\n",
    "a.toml": 'a = 1\nstart = """\nHERE\n"""\n',
    "a.ini": "[a]\nstart = one\n  HERE\n",
    "a.tf": 'resource "a" "b" {\n  start = <<A\nHERE\nA\n}\n',
    "a.nix": "{\n  start = ''\n    HERE\n  '';\n}\n",
    "a.dart": "void f() {\n  start('''\nHERE\n''');\n}\n",
    "a.hs": 'module A where\nstart = "a\\\n  \\HERE"\n',
    "a.sql": "select 1;\nstart as $$\nHERE\n$$;\n",
    "a.gradle": "a = 1\nstart '''\nHERE\n'''\n",
    "a.pl": "#!/usr/bin/perl\nstart <<A;\nHERE\nA\n",
    "a.ps1": "start -A `\nHERE\n",
    "Makefile": "start:\n\tcc a \\\nHERE\n",
    "Dockerfile": "# syntax=docker/dockerfile:1\nFROM a\nstart a \\\n  && HERE\n",
    "a.html": "<div>\n  <start\n    a='HERE'>\n  </start>\n</div>\n",
    "b.html": "<start><pre>\n<b>HERE</b>\n</pre></start>\n",
    "c.html": "<script>\n  start(\n    HERE);\n</script>\n",
    "a.vue": "<template>\n  <start>\n    {{ HERE }}\n  </start>\n</template>\n",
    "a.svelte": "<style>\n  a {\n    start:\n      HERE;\n  }\n</style>\n",
    "a.astro": "---\nstart(\n  HERE);\n---\n<p></p>\n",
}
SAMPLES = WITH_GRAMMAR | WITHOUT_GRAMMAR
OPENERS = {"a.vue": "<!--", "a.html": "<!--", "c.html": "//", "a.svelte": "/*", "a.astro": "//"}


def allowed(path, code, line):
    """The code with the comment for a warning on that line, and where the comment went."""
    if (found := allow_above(SourceText(path, code), "x-1", "why", line)) is None:
        return code, None
    lines = code.split("\n")
    lines.insert(found[0] - 1, found[1])
    return "\n".join(lines), found[0]


def tree(node):
    children = [tree(child) for child in node.children() if "comment" not in child.kind()]
    return node.kind(), children or node.text()


def ini(code):
    parser = configparser.ConfigParser()
    parser.read_string(code)
    return {name: dict(section) for name, section in parser.items()}


def shell(code):
    script = f"f() {{\n{code}\n}}; declare -f f"
    return subprocess.check_output(["bash", "-c", script])


READERS = {
    "a.py": lambda code: ast.dump(ast.parse(code)),
    "a.sh": shell,
    "a.yml": yaml.safe_load,
    "a.toml": tomllib.loads,
    "a.ini": ini,
}


def test_every_grammar_has_a_sample():
    grammars = {language.grammar for language in _LANGUAGES.values()} - {None}

    assert len(WITH_GRAMMAR) == len(grammars)


@pytest.mark.parametrize("path", SAMPLES)
def test_the_comment_goes_above_the_statement_and_silences_it(path):
    code = SAMPLES[path]
    line = code[: code.index("HERE")].count("\n") + 1

    after, at = allowed(path, code, line)

    comment, statement = after.split("\n")[at - 1 : at + 1]
    assert statement.lstrip(" \t<").startswith("start")
    assert comment.lstrip().startswith(OPENERS.get(path, ""))
    assert is_allowed(SourceText(path, after), "x-1", line + 1, line + 1)


@pytest.mark.parametrize("path", sorted({*WITH_GRAMMAR, *READERS}))
def test_the_file_parses_the_same_whichever_line_is_allowed(path):
    code = SAMPLES[path]
    read = READERS.get(path, lambda text: tree(parse(SourceText(path, text))))

    for line in range(1, code.count("\n") + 1):
        assert read(allowed(path, code, line)[0]) == read(code), line


def test_a_directive_stays_next_to_its_line_and_other_statements_still_warn():
    code = dedent("""\
        function f() {
          // eslint-disable-next-line no-eval
          eval(a);
          eval(b);
        }
    """)

    after, at = allowed("a.js", code, 3)

    assert at == 2
    assert is_allowed(SourceText("a.js", after), "x-1", 4, 4)
    assert not is_allowed(SourceText("a.js", after), "x-1", 5, 5)


@pytest.mark.parametrize(
    ("path", "code"), [("a.json", "{}"), ("a.php", "<p>text</p>"), ("a.pl", "#!/usr/bin/perl")]
)
def test_nothing_is_offered_where_no_comment_is_safe(path, code):
    assert allowed(path, code, 1) == (code, None)
