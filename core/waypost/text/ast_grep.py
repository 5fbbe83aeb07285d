"""Syntax trees and pattern searches, from ast-grep. No stored hash depends on them."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from waypost import limits
from waypost.text.languages import language_of
from waypost.text.source import SourceText

if TYPE_CHECKING:
    from ast_grep_py import SgNode as Node

__all__ = ["Node", "is_pattern", "matches", "parse"]

# At the top of a file these grammars read a call as a conversion or a declaration.
_IN_A_FUNCTION = {"go": "func f() {{\n{}\n}}", "c": "void f() {{\n{};\n}}"}
_IN_A_FUNCTION["cpp"] = _IN_A_FUNCTION["c"]
# Where a pattern may stand and be valid code.
_SETTINGS = ("{}\n", "{};\n", "class C {{ void f() {{ {}; }} }}", "class C {{ {} }}")
_LONGEST_PATTERN = 2_000
# Each list multiplies the worst case of a match, and a cloned pattern is untrusted.
_MOST_LISTS = 6
# A long line with more commas and semicolons than this is minified code, and not one long string.
_MOST_SEPARATORS = 500


def parse(source: SourceText, grammar: str | None = None) -> Node | None:
    """The root of the file's tree, or None for a language with no grammar.

    Minified lines are left out: asking for a node's place takes as long as its line is.
    """
    grammar = grammar or language_of(source.path).grammar
    if grammar is None:
        return None
    from ast_grep_py import SgRoot

    text = source.text
    if len(text) > limits.PINNED_LINE_CHARS:
        text = "\n".join("" if _is_minified(line) else line for line in text.split("\n"))
    return SgRoot(text.encode(errors="replace").decode(), grammar).root()


def _is_minified(line: str) -> bool:
    is_long = len(line) > limits.PINNED_LINE_CHARS
    return is_long and line.count(",") + line.count(";") > _MOST_SEPARATORS


@lru_cache(maxsize=256)
def matches(pattern: str, path: str, code: str) -> list[tuple[int, int, str]]:
    """The first line, last line and text of each match. Empty for a pattern it refuses."""
    root = parse(SourceText(path, code)) if _is_bounded(pattern) else None
    try:
        nodes = root.find_all({"rule": {"pattern": _rule(pattern, path)}}) if root else []
    except RuntimeError:
        return []
    return [(n.range().start.line + 1, n.range().end.line + 1, n.text()) for n in nodes]


def is_pattern(pattern: str, path: str) -> bool:
    """Whether it is one piece of valid code in the file's language, once its holes are filled."""
    grammar = language_of(path).grammar
    if grammar is None or not _is_bounded(pattern) or not _is_balanced(pattern, path):
        return False
    settings = filter(None, (*_SETTINGS, _IN_A_FUNCTION.get(grammar)))
    opening = "<?php " if grammar == "php" else ""
    samples = (
        opening + setting.format(_filled(pattern, lists))
        for setting in settings
        for lists in ("hole", "")
    )
    return any(_is_valid(path, code) and matches(pattern, path, code) for code in samples)


@lru_cache(maxsize=256)
def _rule(pattern: str, path: str) -> Any:
    setting = _IN_A_FUNCTION.get(language_of(path).grammar or "")
    if setting and re.fullmatch(r"(?s)[\w$.:>-]+\(.*\)", pattern):
        return {"context": setting.format(pattern), "selector": "call_expression"}
    return pattern


def _is_bounded(pattern: str) -> bool:
    return len(pattern) <= _LONGEST_PATTERN and pattern.count("$$$") <= _MOST_LISTS


def _filled(pattern: str, lists: str) -> str:
    return re.sub(r"\$\$?[A-Z_][A-Z\d_]*", "hole", re.sub(r"\$\$\$[A-Z\d_]*", lists, pattern))


def _is_valid(path: str, code: str) -> bool:
    root: Node | None = parse(SourceText(path, code))
    return root is not None and root.kind() != "ERROR" and root.find(kind="ERROR") is None


def _is_balanced(pattern: str, path: str) -> bool:
    """A parser supplies a missing bracket without reporting an error."""
    tokens = [token for line in SourceText(path, pattern).tokens for token in line]
    return all(tokens.count(left) == tokens.count(right) for left, right in ("()", "[]", "{}"))
