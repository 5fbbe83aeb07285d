"""The next steps that a message names: setting a project up, and any other command line."""

import asyncio
import subprocess
import sys

from attrs import frozen

from waypost.errors import InputError
from waypost.operations import init
from waypost.operations.status import status
from waypost.plural import count
from waypost_server.arguments import Texts
from waypost_server.lsp import offers, pages
from waypost_server.lsp.call import Call, Json, NoArguments, command, missing

_ALWAYS_OFFERED = [offers.DOCTOR.arguments["words"], offers.REPAIR.arguments["words"]]


@frozen
class Line:
    words: Texts  # after `waypost`


@command("internal.initialize", NoArguments)
async def initialize(call: Call, _: NoArguments) -> Json:
    if call.folder is None:
        raise missing("root")
    request = init.InitRequest(call.folder)
    done = await asyncio.to_thread(init.init, request, "lsp", lambda *_: None)
    call.server.projects.around(done.root)
    counts = (await call.run(status)).counts
    verified, candidates = counts.verified, counts.candidates
    call.say(
        f"Waypost is set up in {done.root.name}.",
        f"It has {count(verified, 'record')}." if verified else None,
        f"It proposes {count(candidates, 'record')} for your review." if candidates else None,
        then=[
            *([offers.page("Show Records", "browse")] if verified else ()),
            *([offers.page("Review", "inbox")] if candidates else ()),
        ],
    )
    return done.to_json()


@command("internal.run", Line)
async def run(call: Call, given: Line) -> None:
    """Only a line that this server has offered. The program may be on nobody's PATH."""
    if given.words not in (*call.client.hinted, *_ALWAYS_OFFERED):
        raise InputError("usage", "That button is from before a restart.", "Try the action again.")
    program = [sys.executable, "-P", "-m", "waypost_server", "-C", str(call.session.root)]
    done = await call.write(
        lambda _: subprocess.run(
            [*program, *given.words],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    )
    if "\n" in (text := done.stdout.strip()):
        await pages.show(call, "output", text=text, hasFailed=done.returncode != 0)
    else:
        call.say(text or "Done.")
