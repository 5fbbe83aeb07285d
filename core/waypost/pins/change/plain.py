"""Files that Prettier formats and Waypost does not parse: style sheets, Markdown and YAML."""

import re
from decimal import Decimal
from functools import lru_cache

from waypost.pins.analysis.outline import indent_of
from waypost.repo.text.source import SourceText

_DECIMAL = re.compile(r"(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?")
_IN_STYLES = re.compile(r"""(["']).*?\1|url\([^)]*\)|(#[\da-fA-F]{3,8}\b|;)|(?<![\w-])(\d*\.\d+)""")
# Bullets, emphasis, escapes, and the dashes of a rule or under a table's head.
_MARKDOWN_MARKS = re.compile(r"(?m)^ *[-+*] |[*\\]|\b_+|_+\b|-{3,}")


def plain_number(text: str, *, has_integers: bool) -> str:
    """`1.50` is `1.5`. In a language that has integers, `1.0` is not `1`."""
    text = text.lower()
    if not _DECIMAL.fullmatch(text) or text.isdecimal():
        return text
    plain = f"{Decimal(text):f}"
    plain = plain.rstrip("0").rstrip(".") if "." in plain else plain
    return f"{plain}.0" if has_integers and "." not in plain else plain


@lru_cache(maxsize=2)  # one file, as it was and as it is
def respelled(source: SourceText) -> SourceText:
    """The same lines, with one spelling for what has several."""
    if source.path.endswith((".css", ".scss", ".less")):
        return SourceText(source.path, _IN_STYLES.sub(_in_a_style, source.text))
    if source.path.endswith((".md", ".markdown")):
        return SourceText(source.path, _MARKDOWN_MARKS.sub("", source.text).replace("'", '"'))
    return source


@lru_cache(maxsize=2)
def yaml_depths(source: SourceText) -> dict[int, int]:
    """How deep each line lies. A list may be indented under its key or not."""
    depths, columns = {}, list[float]()
    for at, line in enumerate(source.lines):
        if tokens := source.tokens[at]:
            indent, is_item = indent_of(line), tokens[0] == "-"
            column = indent + 0.5 * is_item
            columns = [*(outer for outer in columns if outer < column), column]
            depths[at] = len(columns)
            if is_item:  # its first key
                columns.append(len(line) - len(line.lstrip().removeprefix("-").lstrip()))
    return depths


def _in_a_style(found: re.Match[str]) -> str:
    if found[3]:
        return plain_number(found[3], has_integers=False)
    return found[2].lower().replace(";", " ") if found[2] else found[0]
