"""Some lines as the pieces of their syntax tree, without what Prettier, Black or gofmt rewrites.

No stored hash depends on this, so it may learn more of what formatters do.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from waypost.pins.analysis.code import Code, Span
from waypost.pins.analysis.normalize import canonical_lines
from waypost.pins.analysis.outline import indent_of
from waypost.text.ast_grep import parse
from waypost.text.languages import SCRIPT_GRAMMARS, language_of
from waypost.text.source import SourceText
from waypost.text.tokens import token_set

if TYPE_CHECKING:
    from waypost.text.ast_grep import Node


# A syntax tree takes over a hundred times the memory of its text, and two are compared.
_PARSED_WHOLE_CHARS = 400_000
_FORMATTED_GRAMMARS = ("python", "go", *SCRIPT_GRAMMARS)
_TYPES = token_set("type type_annotation type_arguments type_parameters")
_STRINGS = token_set("string concatenated_string")
_NUMBERS = token_set("number integer float int_literal float_literal imaginary_literal")
_TUPLES = token_set("tuple expression_list pattern_list tuple_pattern")
# Nodes that come and go with a pair of parentheses, or a semicolon.
_WRAPPERS = token_set(
    "parenthesized_expression parenthesized_type formal_parameters required_parameter "
    "parameter_declaration statement_list"
)
_LISTS_MAY_BE_EMPTY = token_set("new_expression class_definition")
_KEYED = token_set("pair pair_pattern property_signature method_definition enum_assignment")
_LOOP_HEADS = token_set("for_statement for_clause")
_MEMBER_LISTS = token_set("interface_body object_type")
_ASSOCIATIVE = token_set("&& || ??")
_HEX_ESCAPE = re.compile(r"\\(?:x\w\w|u\w{4}|U\w{8}|N\{[^}]*\})")

_DECIMAL = re.compile(r"(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?")
_IN_STYLES = re.compile(r"""(["']).*?\1|url\([^)]*\)|(#[\da-fA-F]{3,8}\b|;)|(?<![\w-])(\d*\.\d+)""")
# Bullets, emphasis, escapes, and the dashes of a rule or under a table's head.
_MARKDOWN_MARKS = re.compile(r"(?m)^ *[-+*] |[*\\]|\b_+|_+\b|-{3,}")


class Role(Enum):
    CODE = auto()
    TYPE = auto()  # part of a type annotation
    SHAPE = auto()  # where a node of the tree starts or ends, or how a line is indented


class Atom(NamedTuple):
    text: str
    line: int
    role: Role = Role.CODE


def pieces_of(code: Code, span: Span) -> list[Atom]:
    """In a language that none of the three formats, they are the lines' tokens."""
    grammar = language_of(code.path).grammar
    is_formatted = not code.is_prose and grammar in _FORMATTED_GRAMMARS
    if is_formatted and (root := _root(_worth_parsing(code.source, span))):
        try:
            return list(_Walk(span, is_script=grammar in SCRIPT_GRAMMARS).inside(root, Role.CODE))
        except RecursionError:  # generated code nests without limit
            pass
    return list(_tokens(code, span))


def _tokens(code: Code, span: Span) -> Iterator[Atom]:
    source = respelled(code.source)
    lines = code.canonical if source is code.source or code.is_prose else canonical_lines(source)
    depths = yaml_depths(source) if code.path.endswith((".yml", ".yaml")) else {}
    for line, (joint, tokens) in enumerate(lines[span.cut], span.first):
        if steps := str(depths.get(line) or joint.replace(",", "")):
            yield Atom(steps, line, Role.SHAPE)
        comma = [","] if "," in joint and line > span.first else []
        yield from (Atom(token, line) for token in (*comma, *tokens))


def _worth_parsing(source: SourceText, span: Span) -> SourceText:
    """Of a very long file, only the outermost statements that hold the span, on their own lines."""
    if len(source.text) <= _PARSED_WHOLE_CHARS:
        return source
    lines = source.lines
    before, after = range(span.first, 0, -1), range(span.last + 1, len(lines))
    start = next((at for at in before if lines[at][:1].isidentifier()), 0)
    end = next((at for at in after if lines[at][:1].isidentifier()), len(lines))
    return SourceText(source.path, "\n" * start + "\n".join(lines[start:end]))


@lru_cache(maxsize=2)  # one file, as it was and as it is
def _root(source: SourceText) -> Node | None:
    return parse(source)


class _Walk:
    def __init__(self, span: Span, *, is_script: bool) -> None:
        self._span = span
        self._is_script = is_script

    def inside(self, parent: Node, role: Role, around: Span | None = None) -> Iterator[Atom]:
        for node in _without_layout(parent):
            # Asking for a node's place takes as long as its line is.
            lines = around if around and around.size == 1 else _lines_of(node)
            if lines.first > self._span.last:
                return
            if lines.last >= self._span.first:
                yield from self._pieces(node, parent, lines, role)

    def _pieces(self, node: Node, parent: Node, lines: Span, role: Role) -> Iterator[Atom]:
        kind = node.kind()
        if kind in _TYPES and node.is_named():
            role = Role.TYPE
        if _is_wrapper(node, parent):
            yield from self.inside(node, role, lines)
        elif kind in _STRINGS and node.is_named() and not _is_key(node, parent):
            yield from self._shown(_string(node), lines, role)
        elif node.is_leaf() or kind in _STRINGS or kind.endswith("string_literal"):
            yield from self._shown(self._leaf(node), lines, role)
        else:
            yield Atom("tuple" if kind in _TUPLES else kind, lines.first, Role.SHAPE)
            yield from self.inside(node, role, lines)
            yield Atom("", lines.last, Role.SHAPE)

    def _shown(self, texts: list[str], lines: Span, role: Role) -> Iterator[Atom]:
        """A string is a piece for each of its lines, and may run on past the pin."""
        for text in texts:
            for line, part in enumerate(text.split("\n"), lines.first):
                if part and line in self._span.lines:
                    yield Atom(part, line, role)

    def _leaf(self, node: Node) -> list[str]:
        kind, text = node.kind(), node.text()
        if kind == "jsx_text":
            return text.split()
        if kind == "regex_flags":
            return ["".join(sorted(text))]
        if kind == "string" and node.is_named():  # a quoted key
            return [text[1:-1]]
        if kind in _NUMBERS and node.is_named():
            return [plain_number(text, has_integers=not self._is_script)]
        return [text] if text else []


def _lines_of(node: Node) -> Span:
    where = node.range()
    return Span(where.start.line, where.end.line)


def _without_layout(parent: Node) -> list[Node]:
    """A node's children, less comments and the punctuation that its shape makes needless."""
    kind, nodes = parent.kind(), [n for n in parent.children() if not _says_nothing(n, parent)]
    if kind == "for_clause" and _is_only_a_condition(parent):
        return [node for node in nodes if node.is_named()]
    layout = {"(", ")"} if kind in _LOOP_HEADS else {"(", ")", ";", "empty_statement"}
    if kind in _MEMBER_LISTS:
        layout.add(",")
    nodes = [node for node in nodes if node.kind() not in layout]
    if kind in ("union_type", "intersection_type") and not nodes[0].is_named():
        return nodes[1:]
    last = len(nodes) - 1 - bool(nodes and nodes[-1].kind() in ("]", "}", ">"))
    is_index_of_one = kind == "subscript" and last == 3  # `a[1,]` is not `a[1]`
    if last >= 0 and nodes[last].kind() == "," and not is_index_of_one:
        del nodes[last]
    return nodes


def _says_nothing(node: Node, parent: Node) -> bool:
    kind = node.kind()
    if kind == "expression_statement":  # a docstring
        only, *others = node.children()
        return not others and _is_python_string(only)
    if kind == "jsx_expression":
        return node.text() in ('{" "}', "{' '}")
    if kind in ("arguments", "argument_list") and parent.kind() in _LISTS_MAY_BE_EMPTY:
        return not node.named_children()
    return kind in ("comment", "line_continuation")


def _is_wrapper(node: Node, parent: Node) -> bool:
    kind = node.kind()
    if kind in _TUPLES:
        return node.text() != "()" and all(child.kind() != "," for child in node.children())
    if kind == "parameter_list":  # Go's, of which only the results' parentheses are optional
        return node == parent.field("result")
    if kind in ("union_type", "intersection_type"):
        return parent.kind() == kind or len(node.named_children()) == 1
    if kind == "binary_expression" and (operator := _operator(node)) in _ASSOCIATIVE:
        around = next(n for n in node.ancestors() if n.kind() not in _WRAPPERS)
        return around.kind() == kind and _operator(around) == operator
    return kind in _WRAPPERS or (kind == "for_clause" and _is_only_a_condition(node))


def _operator(node: Node) -> str:
    return found.kind() if (found := node.field("operator")) else ""


def _is_only_a_condition(clause: Node) -> bool:
    return not (clause.field("initializer") or clause.field("update"))


def _is_key(node: Node, parent: Node) -> bool:
    """Whether a script's string is a member's name, which means the same without its quotes."""
    return parent.kind() in _KEYED and node.prev() is None and not _is_python_string(node)


def _is_python_string(node: Node) -> bool:
    first = node.child(0)
    return first is not None and first.kind() == "string_start"


def _string(node: Node) -> list[str]:
    parts = node.named_children() if node.kind() == "concatenated_string" else [node]
    prefix, content = set[str](), ""
    for part in (part for part in parts if part.kind() == "string"):
        text = part.text()
        start = re.match(r"(\w*)('''|\"\"\"|.)", text)
        assert start
        prefix |= set(start[1].lower()) - {"u"}
        content += text[start.end() : len(text) - len(start[2])]
    if "r" not in prefix:
        content = _HEX_ESCAPE.sub(lambda escape: escape[0][:2] + escape[0][2:].lower(), content)
        content = content.replace("\\'", "'").replace('\\"', '"')
    return [f'{"".join(sorted(prefix))}"{content}"']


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
