"""Markdown, reStructuredText and AsciiDoc as one list of lines: headings, prose and code."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from waypost.records.cited_names import DOCUMENT_SUFFIXES
from waypost.values.document import syntax_of

SUFFIXES = DOCUMENT_SUFFIXES

# Nothing that is looked for is further along a line, and it bounds every pattern's work.
LINE_CHARS = 1_000


class Line(NamedTuple):
    number: int
    text: str  # of a heading, without its marks
    level: int = 0  # of a heading, from 1
    code: bool = False


def lines_of(path: str, body: str, first: int = 1) -> list[Line]:
    """A document's lines, without comments or the rules that underline headings."""
    syntax = syntax_of(path)
    numbered = [Line(n, text.rstrip()) for n, text in enumerate(body.split("\n"), first)]
    blocks = _indented_blocks(numbered) if syntax == "rst" else _fenced_blocks(numbered, syntax)
    return list(_with_headings(list(blocks), syntax))


def plain(text: str) -> str:
    """The words of a line, without inline markup."""
    if not re.search(r"[\[<`*_&\\]", text):
        return " ".join(text[:LINE_CHARS].split())
    text = re.sub(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])", r"\1", text[:LINE_CHARS])
    text = re.sub(r"\b(?:link:|xref:|https?://)[^\s\[]*\[([^\[\]]*)\]", r"\1", text)
    text = re.sub(r"(?::\w+:)?`([^`<]*?) ?<[^`<>]*>`_*", lambda m: _role(m[0], m[1]), text)
    text = re.sub(
        r"(?i)</?(?:a|b|i|p|em|br|strong|span|div|font|code|mark|img)\b[^<>]*>", " ", text
    )
    text = re.sub(r":\w+:(?=`)|`|\*\*|(?<!\S)__(?=\w+ )", "", text)
    text = re.sub(r"(?<![\w*\\])([*_])(?=[^\s_])([^*_]+)\1(?![\w*])", r"\2", text)
    return " ".join(html.unescape(re.sub(r"\\([^\w\s])", r"\1", text)).split())


def _role(whole: str, label: str) -> str:
    """`List<T>` in backticks is code, and not a link of reStructuredText."""
    return label if whole.startswith(":") or whole.endswith("_") else whole


def _fenced_blocks(lines: list[Line], syntax: str) -> Iterator[Line]:
    opening = r"\s*(?:[-*] +)?(`{3,}|~{3,})[^`]*" + (
        "|(-{4,6}|\\.{4,})" if syntax == "adoc" else ""
    )
    fence, comment_end, above = "", "", ""
    for line in lines:
        text = line.text
        if fence:
            closes = text.strip().startswith(fence) and not text.strip().strip(fence[0])
            fence = "" if closes else fence
            yield line._replace(text="```" if closes and syntax == "adoc" else text, code=True)
        elif (
            not comment_end
            and (found := re.fullmatch(opening, text))
            and not (syntax == "adoc" and above[:1].isalpha() and abs(len(above) - len(text)) < 2)
        ):
            fence = found[found.lastindex or 1]
            yield line._replace(text="```" if syntax == "adoc" else text, code=True)
        else:
            kept, comment_end = _uncommented(text, comment_end, syntax)
            if kept.strip() or not text:
                yield line._replace(text=kept.rstrip())
        above = text


def _uncommented(text: str, comment_end: str, syntax: str) -> tuple[str, str]:
    """What is left of the line, and what will end the comment that it leaves open."""
    if comment_end:
        _, ended, text = text.partition(comment_end)
        if not ended:
            return "", comment_end
    if syntax == "adoc" and text.startswith("//"):
        return "", "////" if text.startswith("////") else ""
    if "<!--" not in text:
        return text, ""
    text = re.sub(r"(?<!`)<!--.{0,500}?-->", "", text)
    opened = re.search(r"(?<!`)<!--", text)
    return (text[: opened.start()], "-->") if opened and "-->" not in text else (text, "")


def _indented_blocks(lines: list[Line]) -> Iterator[Line]:
    """In reStructuredText, what is indented under `::` is code, and under `..` a comment."""
    block, indent = "", 0
    for line in lines:
        text = line.text.lstrip()
        if block and (not text or len(line.text) - len(text) > indent):
            if block == "code" or not text:
                yield line._replace(code=block == "code")
            continue
        block, indent = "", len(line.text) - len(text)
        if re.match(r"\.\. +(?:code|code-block|sourcecode|uml|mermaid|graphviz)::", text):
            block = "code"
        elif re.match(r"\.\.(?:$| +(?:contents::|toctree::|(?![\w-]+::)))", text):
            block = "comment"
        else:
            block = "code" if text.endswith("::") and not text.startswith("..") else ""
            yield line


def _with_headings(lines: list[Line], syntax: str) -> Iterator[Line]:
    marks = "#=" if syntax == "adoc" else "#"
    rule = r"""([=\-~^*#+"'`_])\1{2,}""" if syntax == "rst" else r" {0,3}([=-])\1{1,}"
    rules = [not line.code and bool(re.fullmatch(rule, line.text)) for line in lines] + [False]
    styles = ["=", "-"] if syntax != "rst" else []
    for at, line in enumerate(lines):
        text = line.text[:LINE_CHARS]
        stands_alone = at == 0 or rules[at - 1] or not lines[at - 1].text or syntax == "rst"
        if rules[at]:
            continue
        if line.code or not text.strip():
            yield line
        elif marked := re.match(rf" {{0,3}}([{marks}])(\1{{0,5}}+)(?:\s+|(?=[^\W\d]|0))(.*)", text):
            title = re.sub(r" (?:[#=]+|\{#[\w-]+\})$", "", marked[3]).strip()
            yield Line(line.number, title, len(marked[2]) + 1)
        elif rules[at + 1] and stands_alone and not re.match(r"\s*(?:[-*+] |\|)", text):
            overlined = syntax == "rst" and at > 0 and lines[at - 1].text == lines[at + 1].text
            style = lines[at + 1].text.strip()[0] * (1 + overlined)
            styles += [] if style in styles else [style]
            yield Line(line.number, text.strip(), styles.index(style) + 1)
        elif tagged := re.fullmatch(r"(?i)\s*<h([1-6])[^<>]*>(.*)</h\1>", text):
            yield Line(line.number, tagged[2], int(tagged[1]))
        else:
            yield line
