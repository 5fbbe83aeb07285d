"""The brief with which a coding agent brings the records up to date."""

from waypost.operations.tend import TendRequest, tend
from waypost_server.lsp.call import Call
from waypost_server.lsp.page import Aside, Page, Section
from waypost_server.markdown import fenced

_TITLE = "Tend the Records"


async def page(call: Call) -> Page:
    brief = await call.run(tend, TendRequest())
    about = Aside("Give this to a coding agent. What it proposes is reviewed with its change.")
    return Page(_TITLE, [Section(f"# {_TITLE}", [about, fenced(brief.text.strip())])], brief.text)
