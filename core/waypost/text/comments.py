"""Where a comment can go above a line without changing what the code means."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from waypost.text.ast_grep import parse
from waypost.text.languages import Language, comment_marks, language_of
from waypost.text.source import SourceText

if TYPE_CHECKING:
    from waypost.text.ast_grep import Node

# Grammars that pins and patterns do not use, by suffix.
_MORE_GRAMMARS = {"yml": "yaml", "yaml": "yaml", "tf": "hcl", "hcl": "hcl", "nix": "nix"}
_MORE_GRAMMARS |= {"hs": "haskell", "dart": "dart", "sol": "solidity"}
_MARKUP = ("html", "htm", "xml", "svg", "vue", "svelte", "astro")

_HOLDS_STATEMENTS = re.compile(
    r"(?<!heredoc_)body|block$|statements|(?:statement|declaration)_list|compound_statement"
    r"|^(?:then|else|do|do_group|binding_set|declarations|block_mapping|block_sequence)$"
)
_STATEMENT = re.compile(r"_statement$|^command$")
# These speak of the line below them, so nothing may come between.
_DIRECTIVE = re.compile(
    r"(?i)^\s*(?://|#|/\*|--|<!--).*(?:next[- ]line|disable|ignore|expect-error|noinspection"
    r"|suppress|nolint|nosemgrep|\bgo:\w|\bfmt:|shellcheck|__PURE__)"
)
_EMBEDDED = re.compile(
    r"(?is)<(script)\b[^>]*>(.*?)</script|<(style)\b[^>]*>(.*?)</style|\A---(\n.*?\n)---"
)
_VERBATIM = r"(?is)<(pre|textarea|title|text)\b.*?</\1\s*>|<!\[CDATA\[.*?\]\]>"
_LONG_TEXTS = (
    r"(?P<quotes>\"{3}|'{3}).*?(?P=quotes)",
    r"<<[-~]?\s*[\"']?(?P<word>[A-Za-z_]\w*).*?^\s*(?P=word)\b",
    r"(?P<dollars>\$\w*\$).*?(?P=dollars)",
    r"\[(?P<level>=*)\[[^\]]*\n.*?\](?P=level)\]",
    r"^define\b.*?^endef|^=\w.*?^=cut|^__(?:END|DATA)__.*|\\begin\{(?:verbatim|lst).*?\\end\{",
)


class Spot(NamedTuple):
    """A comment may be put above this line, which is counted from 1."""

    line: int
    indent: str
    opener: str
    closer: str = ""  # empty for a comment that ends with its line


def spot_above(source: SourceText, line: int) -> Spot | None:
    """Above the statement that holds the line. None where no comment is safe."""
    suffix, row = source.path.rpartition(".")[2].lower(), line - 1
    language = language_of(source.path)
    if not 0 <= row < len(source.lines) or suffix in ("md", "markdown"):
        return None
    if suffix in _MARKUP:
        return _in_markup(source, row, is_astro=suffix == "astro")
    if not (marks := comment_marks(language)):
        return None
    grammar = language.grammar or _MORE_GRAMMARS.get(suffix)
    rows = _statements(source, row, grammar) if grammar else _margin_rows(source, row, language)
    if grammar == "php":
        rows = (start for start in rows if _is_in_php_tags(source, start))
    spots = (_spot(source, start, *marks) for start in rows if _starts_afresh(source, start))
    return next((s for s in spots if not grammar or _reads_as_comment(source, s, grammar)), None)


def _spot(source: SourceText, row: int, opener: str, closer: str) -> Spot:
    line = source.lines[row]
    while row > 1 and _DIRECTIVE.match(source.lines[row - 1]):
        row -= 1
    return Spot(row + 1, line[: len(line) - len(line.lstrip())], opener, closer)


def _starts_afresh(source: SourceText, row: int) -> bool:
    """Whether the line neither continues the one above, nor has to be the file's first."""
    if row == 0:
        return not source.lines[0].startswith(("#!", "<?"))
    continuation = "`" if source.path.lower().endswith(".ps1") else "\\"
    return not source.lines[row - 1].endswith(continuation)


def _is_in_php_tags(source: SourceText, row: int) -> bool:
    above = "\n".join(source.lines[:row])
    return above.rfind("<?") > above.rfind("?>")


def _around(source: SourceText, row: int, grammar: str) -> list[Node]:
    """The nodes that hold the first character of a line, from the root inwards."""
    at = (row, len(source.lines[row]) - len(source.lines[row].lstrip()))
    nodes, node = [], parse(source, grammar)
    while node:
        nodes.append(node)
        ends = ((child, child.range().end) for child in node.children())
        node = next((child for child, end in ends if (end.line, end.column) > at), None)
    return nodes


def _statements(source: SourceText, row: int, grammar: str) -> Iterator[int]:
    """The first lines of the statements around a line, the innermost first."""
    nodes = _around(source, row, grammar)
    for depth in range(len(nodes) - 1, 0, -1):
        node, parent = nodes[depth], nodes[depth - 1].kind()
        is_statement = _HOLDS_STATEMENTS.search(parent) or _STATEMENT.search(node.kind())
        is_a_block = node.text().startswith("{") and depth > 1
        if (is_statement or depth == 1) and node.is_named() and not is_a_block:
            yield from _if_first_on_its_line(source, node)


def _if_first_on_its_line(source: SourceText, node: Node) -> Iterator[int]:
    start = node.range().start
    if start.line < len(source.lines) and not source.lines[start.line][: start.column].strip():
        yield start.line


def _reads_as_comment(source: SourceText, spot: Spot, grammar: str) -> bool:
    row, comment = spot.line - 1, f"{spot.opener} x {spot.closer}".strip()
    lines = [*source.lines[:row], spot.indent + comment, *source.lines[row:]]
    nodes = _around(SourceText(source.path, "\n".join(lines) + "\n"), row, grammar)
    return any("comment" in node.kind() and comment in node.text() for node in nodes)


def _margin_rows(source: SourceText, row: int, language: Language) -> Iterator[int]:
    """With no grammar: the lines at the margin that are within no string or comment."""
    forms = [rf"{re.escape(mark)}[^\n]*" for mark in language.line_comments]
    if language.block_comment:
        forms.insert(0, ".*?".join(map(re.escape, language.block_comment)))
    forms += [*_LONG_TEXTS, *(rf"{q}(?:[^{q}\\]|\\.)*+{q}" for q in language.quotes)]
    inside = _rows_inside(source, f"(?sm){'|'.join(forms)}")
    for start in range(row, -1, -1):
        if start not in inside and re.match(r"[^\s)\]}{]", source.lines[start]):
            yield start


def _rows_inside(source: SourceText, pattern: str) -> set[int]:
    """The lines that begin within a match."""
    rows: set[int] = set()
    row = at = 0
    for found in re.finditer(pattern, source.text):
        row, at = row + source.text.count("\n", at, found.start()), found.start()
        rows.update(range(row + 1, row + 1 + found[0].count("\n")))
    return rows


def _in_markup(source: SourceText, row: int, *, is_astro: bool) -> Spot | None:
    for found in _EMBEDDED.finditer(source.text):
        first = source.text.count("\n", 0, found.start(found.lastindex or 0))
        code = found[found.lastindex or 0]
        is_data = re.match(r"[^>]*\btype=(?![\"']?(?:module|text/(?:javascript|css)))", found[0])
        if first < row < first + code.count("\n") and not is_data:
            inner = SourceText("a.css" if found[3] else "a.ts", "\n" * first + code)
            if (spot := spot_above(inner, row + 1)) and spot.line > first + 1:
                return spot
    verbatim = _rows_inside(source, _VERBATIM)
    for node in reversed(_around(source, row, "html")):
        for start in _if_first_on_its_line(source, node) if "element" in node.kind() else ():
            spot = _spot(source, start, "<!--", "-->")
            # Astro's expressions hold elements too, and no comment may stand beside those.
            if start not in verbatim and not (is_astro and spot.indent):
                return spot
    return None
