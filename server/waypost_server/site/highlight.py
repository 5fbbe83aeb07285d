"""Code as HTML, coloured by Pygments."""

from collections.abc import Sequence
from functools import cache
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


def excerpt(path: str, lines: Sequence[str]) -> list[Markup]:
    """Each line of an excerpt from a file, without the indentation that all of them have."""
    html = highlight(dedent("\n".join(lines)), _lexer_for_file(basename(path)), _SPANS)
    return [Markup(line) for line in html.removesuffix("\n").split("\n")]


def sample(code: str, language: str) -> str:
    """A fenced sample, in the language that its fence names."""
    return highlight(code, _lexer_named(language), _SPANS)


def stylesheet() -> str:
    """The colours of code, in a light and a dark scheme."""
    return "\n".join(
        f"@media {query} {{\n{_colours(style)}\n}}"
        for query, style in (
            ("not (prefers-color-scheme: dark)", _LIGHT),
            ("(prefers-color-scheme: dark)", _DARK),
        )
    )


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


@cache
def _lexer_named(language: str) -> Lexer:
    try:
        lexer: Lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    return lexer
