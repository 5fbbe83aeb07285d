"""Code as HTML, coloured by Pygments."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from posixpath import basename
from textwrap import dedent

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_by_name, get_lexer_for_filename
from pygments.util import ClassNotFound

_SPANS = HtmlFormatter(nowrap=True)
_LIGHT, _DARK = "xcode", "github-dark"
_DIFF_CLASSES = {"+": "added", "-": "removed", "@": "hunk"}
# A sample that is longer is data, and some lexers take quadratic time.
_COLOURED_CHARS = 20_000


def excerpt(path: str, lines: Sequence[str]) -> list[Markup]:
    """Each line of an excerpt from a file, without the indentation that all of them have."""
    html = highlight(dedent("\n".join(lines)), _lexer_for_file(basename(path)), _SPANS)
    return [Markup(line) for line in html.removesuffix("\n").split("\n")]


def sample(code: str, language: str) -> str:
    """A fenced sample, in the language that its fence names."""
    if language == "diff":
        return "".join(map(_diff_line, code.removesuffix("\n").split("\n")))
    is_coloured = language and len(code) <= _COLOURED_CHARS
    return highlight(code, _lexer_named(language), _SPANS) if is_coloured else escape(code)


def stylesheet() -> str:
    """The colours of code, in a light and a dark scheme."""
    return "\n".join(
        f"@media {query} {{\n{_colours(style)}\n}}"
        for query, style in (
            ("not (prefers-color-scheme: dark)", _LIGHT),
            ("(prefers-color-scheme: dark)", _DARK),
        )
    )


def _diff_line(line: str) -> str:
    kind = "hunk" if re.match(r"[-+]{3} [ab/]", line) else _DIFF_CLASSES.get(line[:1], "same")
    return f'<span class="line {kind}">{escape(line)}\n</span>'


def _colours(style: str) -> str:
    rules: list[str] = HtmlFormatter(style=style).get_token_style_defs("pre")  # type: ignore[no-untyped-call]
    return "\n".join(rule for rule in rules if " .err " not in rule)  # an excerpt may not parse


@cache
def _lexer_for_file(name: str) -> Lexer:
    try:
        lexer: Lexer = get_lexer_for_filename(name, stripnl=False, startinline=True)
    except ClassNotFound:
        lexer = TextLexer(stripnl=False)
    return lexer


@lru_cache(maxsize=256)
def _lexer_named(language: str) -> Lexer:
    try:
        lexer: Lexer = get_lexer_by_name(language, startinline=True)
    except ClassNotFound:
        lexer = TextLexer()
    return lexer
