"""reStructuredText, through docutils. It reads no file, and raw output stays source."""

import re
from collections.abc import Iterator

from docutils import nodes
from docutils.core import publish_doctree
from markdown_it.token import Token

from waypost.values.document import WrittenText, target_path
from waypost_server.render import tokens

_LINE_CHARS = 10_000  # docutils refuses a document with a longer line
_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "line_length_limit": _LINE_CHARS,
    "report_level": 5,
    "halt_level": 5,
}
# By the name of docutils' node. Any other shows only what is in it.
_TAGS = {
    "attribution": "p",
    "block_quote": "blockquote",
    "bullet_list": "ul",
    "caption": "p",
    "citation": "div",
    "definition": "dd",
    "definition_list": "dl",
    "description": "dd",
    "emphasis": "em",
    "enumerated_list": "ol",
    "field_body": "dd",
    "field_list": "dl",
    "field_name": "dt",
    "footnote": "div",
    "line": "div",
    "list_item": "li",
    "option_group": "dt",
    "option_list": "dl",
    "paragraph": "p",
    "row": "tr",
    "rubric": "p",
    "strong": "strong",
    "subscript": "sub",
    "subtitle": "p",
    "superscript": "sup",
    "table": "table",
    "tbody": "tbody",
    "term": "dt",
    "thead": "thead",
    "title_reference": "em",
}
_UNSEEN = (nodes.comment, nodes.substitution_definition, nodes.pending, nodes.raw, nodes.meta)
_ALERTS = {"attention": "important", "danger": "caution", "error": "caution", "hint": "tip"}
_ROLE = r"(?s):([\w:.+-]+):`(?:(.*?)\s*<([^<>]+)>|(.*))`"


def parse(written: WrittenText) -> list[Token]:
    if max(map(len, written.text.expandtabs().split("\n"))) > _LINE_CHARS:
        return tokens.source(written.text)
    # Sphinx's options for code are unknown to docutils, which would refuse the whole block.
    text = re.sub(r"(?m)^ +:(?:linenos|lineno-start|emphasize-lines):.*\n", "", written.text)
    try:
        return list(_Reader(written).node(publish_doctree(text, settings_overrides=_SETTINGS)))
    except Exception:  # docutils fails in many ways on odd input, and the page must still show it
        return tokens.source(written.text)


class _Reader:
    def __init__(self, written: WrittenText) -> None:
        self._labels = written.labels
        self._path = written.path
        self._depth = 0

    def node(self, node: nodes.Node) -> Iterator[Token]:
        if not isinstance(node, nodes.Element):
            yield tokens.text(node.astext())
        elif isinstance(node, nodes.system_message):
            # Of a directive that docutils does not know, or may not run, it has the source.
            for block in node.findall(nodes.literal_block):
                yield from tokens.source(block.astext()) if node["level"] > 1 else ()
        elif not isinstance(node, _UNSEEN):
            anchors = [t for id in node["ids"] for t in tokens.element("span", (), id=id)]
            is_among_items = isinstance(node, nodes.list_item | nodes.section)
            yield from () if is_among_items else anchors
            yield from self._special(node) or self._plain(node)

    def _special(self, node: nodes.Element) -> list[Token]:
        match node:
            case nodes.section():
                self._depth += 1
                inside = self._children(node)
                self._depth -= 1
                return inside
            case nodes.title(parent=nodes.section() as section):
                first, *others = section["ids"]
                anchors = [t for id in others for t in tokens.element("span", (), id=id)]
                return tokens.heading(self._depth, [*anchors, *self._children(node)], first)
            case nodes.title():
                title = tokens.element("strong", self._children(node))
                return tokens.element("p", tokens.inline(title))
            case nodes.literal_block() | nodes.doctest_block() | nodes.math_block():
                return [tokens.code(node.astext(), "".join(node["classes"][1:2]))]
            case nodes.Admonition():
                return self._alert(node)
            case nodes.entry():
                return self._cell(node)
            case nodes.transition():
                return [Token("hr", "hr", 0)]
            case nodes.topic() if "contents" in node["classes"]:
                return [tokens.text("")]  # the page has its own
        return self._special_inline(node)

    def _special_inline(self, node: nodes.Element) -> list[Token]:
        match node:
            case nodes.literal() | nodes.math():
                return [Token("code_inline", "code", 0, content=node.astext())]
            case nodes.image():
                image = [tokens.image(node["uri"], node.get("alt", ""))]
                return self._in_line(node, image)
            case nodes.reference():
                href = node.get("refuri") or f"#{node.get('refid', '')}"
                return self._in_line(node, tokens.link(href, self._children(node)))
            case nodes.footnote_reference() | nodes.citation_reference() | nodes.label():
                mark = [tokens.text(f"[{node.astext()}]")]
                linked = tokens.link(f"#{node['refid']}", mark) if "refid" in node else mark
                return tokens.element("sup", linked)
            case nodes.problematic():
                return self._role(node.astext())
        return []

    def _plain(self, node: nodes.Element) -> list[Token]:
        inside = self._children(node)
        if isinstance(node, nodes.TextElement) and not isinstance(node, nodes.Inline):
            inside = tokens.inline(inside)
        tag = _TAGS.get(node.tagname)
        is_all_of_it = tag == "p" and len(node.parent) == 1
        if not tag or (is_all_of_it and isinstance(node.parent, nodes.list_item | nodes.entry)):
            return inside
        start = {"start": str(node["start"])} if "start" in node else {}
        return tokens.element(tag, inside, **start)

    def _children(self, node: nodes.Element) -> list[Token]:
        return [token for child in node.children for token in self.node(child)]

    def _in_line(self, node: nodes.Element, inside: list[Token]) -> list[Token]:
        """An image, or a link around one, may stand where a paragraph would."""
        is_inline = isinstance(node.parent, nodes.TextElement)
        return inside if is_inline else tokens.element("p", tokens.inline(inside))

    def _alert(self, node: nodes.Element) -> list[Token]:
        name = tokens.inline([tokens.text(node.tagname.capitalize())])
        has_title = isinstance(node, nodes.admonition)
        title = [] if has_title else tokens.element("p", name, "markdown-alert-title")
        kind = _ALERTS.get(node.tagname, node.tagname)
        inside = [*title, *self._children(node)]
        return tokens.element("div", inside, f"markdown-alert markdown-alert-{kind}")

    def _cell(self, node: nodes.entry) -> list[Token]:
        more = {"colspan": node.get("morecols"), "rowspan": node.get("morerows")}
        spans = {name: str(count + 1) for name, count in more.items() if count}
        tag = "th" if isinstance(node.parent.parent, nodes.thead) else "td"
        return tokens.element(tag, self._children(node), **spans)

    def _role(self, written: str) -> list[Token]:
        """Sphinx's roles, such as `:doc:`, which docutils does not know."""
        if not (found := re.fullmatch(_ROLE, written)):
            return [tokens.text(written)]
        role, label, target = found[1], found[2] or found[4] or found[3], found[3] or found[4]
        if role == "doc":
            # `/a/b` starts from Sphinx's own folder, wherever that is.
            end = target if target[:1] == "/" else f"/{target_path(target, self._path)}"
            paths = [f"/{path}" for name, path in self._labels.items() if name.endswith(end)]
            return tokens.link(min(paths, key=len, default=""), [tokens.text(label)])
        if role == "ref":
            name = " ".join(target.lower().split())
            href = f"/{self._labels[name]}#{nodes.make_id(name)}" if name in self._labels else ""
            return tokens.link(href, [tokens.text(label)])
        return tokens.element("em" if role == "term" else "code", [tokens.text(label)])
