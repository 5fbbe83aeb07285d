"""Set Up a Coding Agent: the hosts, and for one of them, the change that would connect it."""

from hashlib import sha256

from attrs import frozen

from waypost.project import Project
from waypost_server.integrations.hosts import INTEGRATIONS
from waypost_server.integrations.set_up import SetUp, set_up
from waypost_server.integrations.status import Installed, installed
from waypost_server.lsp import offers
from waypost_server.lsp.call import Call
from waypost_server.lsp.offers import Offer
from waypost_server.lsp.page import Aside, Block, Page, Row, Section
from waypost_server.markdown import code, fenced, literal, safe

_TITLE = "Set Up a Coding Agent"
_NAMES = {
    "claude": "Claude Code",
    "codex": "Codex",
    "cursor": "Cursor",
    "gemini": "Gemini CLI",
    "copilot": "GitHub Copilot",
    "opencode": "OpenCode",
}


@frozen
class Arguments:
    host: str | None = None


def name_of(host: str) -> str:
    return _NAMES.get(host, host)


def standings(project: Project) -> dict[str, Installed | None]:
    found = {status.host: status for status in installed(project.root)}
    return {host: found.get(host) for host in INTEGRATIONS}


def standing(status: Installed | None) -> str:
    if status is None:
        return "not set up"
    if not status.finds_waypost:
        return "its hooks cannot find Waypost"
    return "needs mending" if status.problem or not status.hooks else "set up"


def digest_of(planned: SetUp) -> str:
    """Stands for the diff that a person saw, so that no other is applied."""
    return sha256("".join(change.diff() for change in planned.changes).encode()).hexdigest()


async def page(call: Call) -> Page:
    if (host := call.arguments(Arguments).host) is None:
        rows = [
            Row(f"{name_of(host)} ({standing(status)})", offers.page("Choose", "agent", host=host))
            for host, status in (await call.run(standings)).items()
        ]
        return Page(_TITLE, [Section(f"# {_TITLE}", rows)])
    planned = await call.run(lambda project: set_up(project.root, host, apply=False))
    title = f"Set Up {name_of(planned.host)}"
    about = "These files will change. Commit them to share the set-up."
    blocks: list[Block] = [Aside(about if planned.changes else "Its settings are in place.")]
    for change in planned.changes:
        blocks += [f"## {code(change.file.path)}", fenced(change.diff().rstrip("\n"), "diff")]
    blocks += ["## Then", *(safe(note) for note in INTEGRATIONS[planned.host].notes)]
    given = {"host": planned.host, "seen": digest_of(planned)}
    apply = Offer("Apply" if planned.changes else "Connect and test", "internal.setUpAgent", given)
    return Page(title, [Section(f"# {literal(title)}", blocks, [apply])])
