"""A page: Markdown that is safe to render, and what can be done from each part of it."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import count
from typing import NamedTuple

from waypost_server import markdown
from waypost_server.lsp.offers import Offer
from waypost_server.lsp.text import Lines
from waypost_server.render.direction import is_right_to_left


class Row(NamedTuple):
    """An item of a list, whose text may lead somewhere."""

    text: str
    link: Offer | None = None
    lead: str = ""  # what stands before the link
    is_ticked: bool | None = None  # of a step, whose box runs the link


class Aside(NamedTuple):
    """A line of lesser facts, which is drawn in a quieter colour."""

    text: str


class Prose(NamedTuple):
    """A record's whole text. In its HTML, each of its links starts with `PROSE_LINK`."""

    text: str  # as Markdown, for an editor that shows no HTML
    html: str
    links: Sequence[Offer]


PROSE_LINK = '<a href="#" data-offer>'
Block = str | Row | Aside | Prose


class Section(NamedTuple):
    heading: str
    blocks: Sequence[Block] = ()  # an empty one is left out
    buttons: Sequence[Offer] = ()


class Placed(NamedTuple):
    offer: Offer
    lines: Lines  # of the page's Markdown
    is_link: bool


class Page(NamedTuple):
    title: str  # plain text, for a tab
    sections: Sequence[Section]
    copy: str = ""  # what the page is a rendering of, if that is meant to be copied

    def markdown(self) -> str:
        return "\n".join(self._laid_out()[0])

    def offers(self) -> list[Placed]:
        return self._laid_out()[1]

    def offers_at(self, line: int) -> list[Offer]:
        """The row's link, the buttons of its section, and those of the whole page."""
        here = [placed for placed in self.offers() if placed.lines.touches(Lines(line, line))]
        return [placed.offer for placed in sorted(here, key=lambda p: -p.lines.start)]

    def html(self) -> str:
        """Each button and link has `data-offer`: its index in `offers`."""
        numbers = count()
        return "".join(f"<section>{''.join(_html(s, numbers))}</section>" for s in self.sections)

    def _laid_out(self) -> tuple[list[str], list[Placed]]:
        lines: list[str] = []
        spans = []
        for section in self.sections:
            first, links, last_block = len(lines) + 1, [], None
            for block in filter(None, [section.heading, *section.blocks]):
                if isinstance(block, Row) and isinstance(last_block, Row):
                    lines.pop()
                if isinstance(block, Row) and block.link:
                    links.append(Placed(block.link, Lines(len(lines) + 1, len(lines) + 1), True))
                elif isinstance(block, Prose):
                    whole = Lines(len(lines) + 1, len(lines) + 1 + block.text.count("\n"))
                    links += [Placed(link, whole, True) for link in block.links]
                lines += [*_markdown(block).split("\n"), ""]
                last_block = block
            spans.append((Lines(first, len(lines)), links))
        offers = []
        for section, (span, links) in zip(self.sections, spans, strict=True):
            reach = Lines(1, len(lines)) if span.start == 1 else span
            offers += [*(Placed(button, reach, False) for button in section.buttons), *links]
        return lines[:-1], offers


def _markdown(block: Block) -> str:
    if isinstance(block, Row):
        box = {None: "", False: "[ ] ", True: "[x] "}[block.is_ticked]
        return f"- {box}{block.lead}{block.text}"
    return block if isinstance(block, str) else block.text


def _html(section: Section, numbers: Iterator[int]) -> Iterator[str]:
    buttons = "".join(
        f'<button data-offer="{next(numbers)}">{escape(offer.label)}</button>'
        for offer in section.buttons
    )
    blocks = list(filter(None, section.blocks))
    yield _directed(markdown.html(section.heading), section.heading)
    if blocks and isinstance(blocks[0], Aside):
        yield _block_html(blocks.pop(0), numbers)
    yield f"<nav>{buttons}</nav>" if buttons else ""
    yield from (_block_html(block, numbers) for block in blocks)


def _block_html(block: Block, numbers: Iterator[int]) -> str:
    if isinstance(block, str):
        from waypost_server.render.document import fragment

        return fragment(block)
    if isinstance(block, Prose):
        return re.sub(PROSE_LINK, lambda _: _link(next(numbers)), block.html)
    text = markdown.inline_html(block.text)
    if isinstance(block, Aside):
        return f"<aside>{text}</aside>"
    if block.is_ticked is not None:
        state = f'aria-label="{escape(block.text)}"' + (" checked" if block.is_ticked else "")
        text = f'<input type="checkbox" data-offer="{next(numbers)}" {state}> {text}'
    elif block.link:
        text = f"{_link(next(numbers))}{text}</a>"
    row = f'<div class="row"><span>{escape(block.lead)}</span>{text}</div>'
    return _directed(row, block.text.partition(" (")[0])


def _link(number: int) -> str:
    return f'<a href="#" data-offer="{number}">'


def _directed(html: str, text: str) -> str:
    return html.replace(">", ' dir="rtl">', 1) if is_right_to_left(text) else html
