"""The functions, types and constants that a file defines, with their qualified names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from waypost.text.ast_grep import parse
from waypost.text.languages import language_of
from waypost.text.source import SourceText

if TYPE_CHECKING:
    from waypost.text.ast_grep import Node


class Symbol(NamedTuple):
    """A function, type or constant. Its lines count from 1, and take in its decorators."""

    name: str
    start: int
    end: int


class _Kinds(NamedTuple):
    functions: str
    types: str = ""
    values: str = ""  # symbols outside a function, and inside one if they hold a function
    scopes: str = ""  # only lend their name to what they hold


_JAVASCRIPT = _Kinds(
    "function_declaration generator_function_declaration method_definition",
    "class_declaration",
    "variable_declarator field_definition pair assignment_expression",
)
_TYPESCRIPT = _Kinds(
    f"{_JAVASCRIPT.functions} method_signature abstract_method_signature",
    "class_declaration abstract_class_declaration interface_declaration enum_declaration "
    "type_alias_declaration internal_module",
    "variable_declarator public_field_definition pair assignment_expression",
)
_C = _Kinds(
    "function_definition preproc_function_def",
    "struct_specifier union_specifier enum_specifier",
    "type_definition preproc_def init_declarator",
)
_KINDS = {
    "python": _Kinds("function_definition", "class_definition", "assignment"),
    "javascript": _JAVASCRIPT,
    "typescript": _TYPESCRIPT,
    "tsx": _TYPESCRIPT,
    "go": _Kinds(
        "function_declaration method_declaration method_elem",
        "type_spec type_alias",
        "const_spec var_spec",
    ),
    "rust": _Kinds(
        "function_item function_signature_item macro_definition",
        "struct_item enum_item union_item trait_item type_item mod_item",
        "const_item static_item",
        "impl_item",
    ),
    "java": _Kinds(
        "method_declaration constructor_declaration",
        "class_declaration interface_declaration enum_declaration record_declaration "
        "annotation_type_declaration",
        "variable_declarator",
    ),
    "kotlin": _Kinds(
        "function_declaration",
        "class_declaration object_declaration type_alias",
        "property_declaration",
    ),
    "c": _C,
    "cpp": _C._replace(types=f"{_C.types} class_specifier", scopes="namespace_definition"),
    "csharp": _Kinds(
        "method_declaration constructor_declaration property_declaration local_function_statement",
        "class_declaration struct_declaration interface_declaration enum_declaration "
        "record_declaration delegate_declaration",
        "variable_declarator",
        "namespace_declaration",
    ),
    "ruby": _Kinds("method singleton_method", "class module", "assignment"),
    "php": _Kinds(
        "function_definition method_declaration",
        "class_declaration interface_declaration trait_declaration enum_declaration",
        "const_element",
    ),
    "swift": _Kinds("function_declaration", "class_declaration protocol_declaration"),
    "scala": _Kinds("function_definition", "class_definition object_definition trait_definition"),
    "bash": _Kinds("function_definition"),
    "lua": _Kinds("function_declaration"),
}
_NAME_FIELDS = ("name", "declarator", "left", "key", "property")
_NAME_KINDS = ("simple_identifier", "type_identifier", "identifier", "name", "variable_declaration")
_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
_WRAPPERS = ("decorated_definition", "template_declaration", "export_statement")
_DECORATORS = ("attribute_item", "decorator")


def has_symbols(path: str) -> bool:
    return language_of(path).grammar in _KINDS


def named(symbols: Sequence[Symbol], name: str, *, whole: bool = False) -> list[Symbol]:
    """The symbols with this whole name, or else, unless `whole`, those whose name ends with it."""
    name = _dotted(name)
    exact = [symbol for symbol in symbols if symbol.name == name]
    return exact if exact or whole else [s for s in symbols if s.name.endswith(f".{name}")]


def symbols_of(source: SourceText) -> list[Symbol]:
    grammar = language_of(source.path).grammar or ""
    root = parse(source) if grammar in _KINDS else None
    if root is None:
        return []
    symbols: list[Symbol] = []
    for symbol in _walk(root, _KINDS[grammar]):
        last = symbols[-1] if symbols else None
        # Python's overloads, and a property with its setter, are one definition. So is a typedef.
        if last and last.name == symbol.name and (grammar == "python" or last.end >= symbol.start):
            symbols[-1] = last._replace(end=max(last.end, symbol.end))
        else:
            symbols.append(symbol)
    return symbols


def _walk(root: Node, kinds: _Kinds) -> Iterator[Symbol]:
    functions, types, values, scopes = (set(group.split()) for group in kinds)
    around: list[tuple[int, str, bool]] = []  # where it ends, its name, whether it is a function
    for node in root.find_all(any=[{"kind": kind} for kind in functions | types | values | scopes]):
        kind, extent = node.kind(), node.range()
        while around and around[-1][0] <= extent.start.index:
            around.pop()
        value = node.field("value") or node.field("right")
        is_function = kind in functions or bool(value and value.kind() in _FUNCTION_VALUES)
        is_local = any(inside for _, _, inside in around) or kind in (
            "pair",
            "assignment_expression",
        )
        name = None if kind in values and is_local and not is_function else _name(node)
        if name:
            qualified = f"{around[-1][1]}.{name}" if around else name
            if kind != "type_definition":
                around.append((extent.end.index, qualified, is_function))
            if kind not in scopes:
                end = extent.end.line + (extent.end.column > 0)
                yield Symbol(qualified, _first_line(node) + 1, end)


def _name(node: Node) -> str | None:
    kind = node.kind()
    if kind.endswith("_specifier") and node.field("body") is None:
        return None
    part = node.field("type") if kind == "impl_item" else _name_node(node)
    if part is None:
        return None
    name = _dotted(re.sub(r"<.*>|^(?:module\.)?exports\.|\.prototype|[\"'&*]", "", part.text()))
    if receiver := node.field("receiver"):
        owner = receiver.find(kind="type_identifier")
        name = f"{owner.text()}.{name}" if owner else name
    return name if re.fullmatch(r"[\w$~#][\w$.~#-]{0,200}[?!=]?", name) else None


def _name_node(node: Node) -> Node | None:
    part = next(filter(None, map(node.field, _NAME_FIELDS)), None)
    part = part or next((child for child in node.children() if child.kind() in _NAME_KINDS), None)
    while part and part.kind().endswith(("_declarator", "variable_declaration")):
        part = part.field("declarator") or next(
            filter(lambda c: c.is_named(), part.children()), None
        )
    return part


def _first_line(node: Node) -> int:
    while (parent := node.parent()) and parent.kind() in _WRAPPERS:
        node = parent
    while (before := node.prev()) and before.kind() in _DECORATORS:
        node = before
    return node.range().start.line


def _dotted(name: str) -> str:
    return re.sub(r"::|(?<=\w)[#:]|\\", ".", name)
