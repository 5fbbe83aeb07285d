"""What a command line printed. Its address holds the text, so a redraw runs nothing again."""

from attrs import frozen

from waypost_server.arguments import Texts
from waypost_server.lsp import offers
from waypost_server.lsp.call import Call
from waypost_server.lsp.page import Page, Section
from waypost_server.markdown import code, fenced


@frozen
class Arguments:
    words: Texts
    text: str
    has_failed: bool = False


async def page(call: Call) -> Page:
    given = call.arguments(Arguments)
    line = " ".join(["waypost", *given.words])
    buttons = [offers.REPAIR] if given.has_failed and given.words == ("doctor",) else []
    return Page(line, [Section(f"# {code(line)}", [fenced(given.text)], buttons)])
