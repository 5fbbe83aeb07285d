"""A card's Markdown, made fit to render: no HTML, no images, and no links but to the web.

Renderers disagree about what is code, so nothing here relies on theirs: fences are written anew,
and in a passage with anything to defuse, only code spans that none could misread are kept.
"""

import re
from collections.abc import Iterator

_FENCE = re.compile(r"( *)(`{3,}(?=[^`]*$)|~{3,}) *([\w+#.-]*)")
_ACTIVE = re.compile(r"<(?![\s=])|\][(:]")
_SPAN_OR_LINK = re.compile(
    r"(?<!\S)[(\"*]{0,2}`[^`|\n]+`(?!`)"
    r"|!?\[([^\[\]\n]{0,500})\]\(((?:[^()\n]|\([^()\n]{0,200}\)){0,2000})\)"
)
_WEB = re.compile(r"https?://[\w./?=&%#~+:@,;-]+")


def safe(markdown: str) -> str:
    parts = (
        _prose(text) if language is None else fenced(text, language)
        for language, text in _passages(markdown)
    )
    return "\n\n".join(filter(None, parts))


def literal(text: str) -> str:
    """One line that reads as it was typed."""
    escaped = re.sub(r"[\\`*\[\]~|]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", without_links(text))
    return escaped.replace("<", "&lt;")


def code(text: str) -> str:
    return literal(text) if "`" in text or "\n" in text else f"`{text}`"


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def without_links(text: str) -> str:
    return text.replace("](", "] (")


def _passages(markdown: str) -> Iterator[tuple[str | None, str]]:
    """Prose, with None, and the content of each code fence, with its language."""
    lines = iter(markdown.split("\n"))
    prose: list[str] = []
    for line in lines:
        if not (opening := _FENCE.match(line)):
            prose.append(line)
            continue
        indent, fence, language = opening.groups()
        content = []
        for inner in lines:
            if inner.strip().startswith(fence) and not inner.strip().strip(fence[0]):
                break
            content.append(inner.removeprefix(indent))
        yield from ((None, "\n".join(prose).strip("\n")), (language, "\n".join(content)))
        prose = []
    yield None, "\n".join(prose).strip("\n")


def _prose(text: str) -> str:
    if not _ACTIVE.search(text):
        return text
    parts, waiting, at = [], "", 0
    for found in _SPAN_OR_LINK.finditer(text):
        waiting, at = waiting + text[at : found.start()], found.end()
        label, target = found.groups()
        if target is not None and not _WEB.fullmatch(target):
            waiting += label
            continue
        # An image becomes a link to it.
        kept = found[0] if target is None else f"[{_defused(label) or 'link'}]({target})"
        parts += [_defused(waiting), kept]
        waiting = ""
    return "".join([*parts, _defused(waiting + text[at:])])


def _defused(text: str) -> str:
    text = re.sub(r"<(?![\s=])", "&lt;", text).replace("`", "&#96;")
    text = re.sub(r"\](?=[(:])", "] ", text)
    return re.sub(r"!$", "&#33;", text)  # it would make an image of a link that follows
