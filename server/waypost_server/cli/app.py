"""Parse one command line, run its command, and turn the result or the failure into output."""

import argparse
import json
import os
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from waypost.errors import (
    InputError,
    StoreError,
    WaypostError,
    command_hint,
    did_you_mean,
    io_failed,
)
from waypost.notices import collected_notices
from waypost.privacy.secrets import redact
from waypost.version import VERSION
from waypost_server.cli import menu, terminal
from waypost_server.cli.command import Call, Command, Reply
from waypost_server.cli.terminal import bold, cyan, dim, red

BAD_INPUT, STORE_PROBLEM, INTERRUPTED, BROKEN_PIPE = 2, 3, 130, 141

_USAGE = "usage: waypost [-C DIR] COMMAND [--json] …"
_MCP_TOOLS = {
    "add": "propose",
    "abandon": "propose",
    "checkpoint": "checkpoint",
    "note": "checkpoint",
}


def run(words: list[str], folder: str) -> int:
    terminal.prepare_streams()
    as_json = "--json" in words[: words.index("--") if "--" in words else None]
    try:
        status = _dispatch(words, Path(folder).absolute())
        sys.stdout.flush()
        return status
    except WaypostError as error:
        return _fail(_with_mcp_tool(error, words), as_json)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        return _fail(io_failed(error), as_json)
    except Exception as error:
        if os.environ.get("WAYPOST_DEBUG"):
            raise
        message = f"Waypost failed unexpectedly: {error!r}."
        advice = command_hint(
            "Try {}. WAYPOST_DEBUG=1 shows the details for a bug report.", "doctor"
        )
        return _fail(StoreError("internal", message, advice), as_json)


def _dispatch(words: list[str], folder: Path) -> int:
    if words in (["help", "--all"], ["--help", "--all"]):
        terminal.say(_all_commands())
        return 0
    if words[:1] in (["--json"], ["help"]) and len(words) > 1:
        words = [words[1], "--json" if words[0] == "--json" else "--help", *words[2:]]
    if not words or words[0] in ("-h", "--help", "help"):
        terminal.say(_overview())
        return 0
    if words[0] == "-C":
        raise InputError("usage", "-C needs a folder, as in `waypost -C DIR status`.")
    if words[0] == "--version":
        terminal.say(f"waypost {VERSION}")
        return 0
    found = command_named(words[0])
    call = Call(_parser(words[0], found).parse_args(words[1:]), folder)
    try:
        with collected_notices() as notices:
            reply = found.run(call)
        call.warnings += map(str, notices)
        call.progress.close()
        _print(call, reply)
    finally:
        call.progress.close()
    return reply.status


def command_named(name: str) -> Command:
    if name not in menu.COMMANDS:
        advice = did_you_mean(name, menu.COMMANDS, "`waypost help --all` lists them.")
        raise InputError("usage", f'No command "{name}".', advice)
    module = vars(import_module(f"waypost_server.cli.commands.{menu.COMMANDS[name][0]}"))
    found: Command = module.get(f"{name}_") or module[name]
    return found


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(
            "usage", f"{message[0].upper()}{message[1:]}.", f"See `{self.prog} --help`."
        )


def _parser(name: str, found: Command) -> _Parser:
    about = [f"{menu.COMMANDS[name][1]}.", *(found.run.__doc__ or "").strip().split("\n")]
    parser = _Parser(
        prog=f"waypost {name}",
        description="\n".join(line.strip() for line in about).strip(),
        epilog="\n  ".join(["examples:", *found.examples]),
        # A given width spares every run the import that measures the terminal.
        formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=100),
        allow_abbrev=False,
    )
    add_arguments(parser, found)
    return parser


def add_arguments(parser: argparse.ArgumentParser, found: Command) -> list[argparse.Action]:
    actions = [parser.add_argument(*each.names, **each.options) for each in found.arguments]
    if found.takes_json:
        parser.add_argument("--json", action="store_true", help="ask nothing; print one JSON value")
    return actions


def _print(call: Call, reply: Reply) -> None:
    said = call.all_warnings()
    if call.json:
        warnings = list(map(redact, said))
        _print_json({**reply.data, "warnings": warnings} if warnings else reply.data)
    elif text := (reply.text if isinstance(reply.text, str) else "\n".join(reply.text)):
        terminal.say(text.rstrip("\n"))
    for warning in said:
        terminal.warn(warning)


def _print_json(data: object) -> None:
    print(json.dumps(data, indent=2 if sys.stdout.isatty() else None), flush=True)


def _with_mcp_tool(error: WaypostError, words: list[str]) -> WaypostError:
    """Codex's sandbox makes `.git` read-only for the shell, but not for an MCP server."""
    tool = next((_MCP_TOOLS[word] for word in words[:2] if word in _MCP_TOOLS), None)
    if error.code != "store-read-only" or tool is None:
        return error
    advice = f"In an agent's sandbox, do neither: call Waypost's MCP tool `{tool}`."
    return StoreError(error.code, error.cause, *error.hints, advice)


def _fail(error: WaypostError, as_json: bool) -> int:
    if as_json:
        _print_json({"error": {"code": error.code, **error.notice.changed(redact).to_json()}})
    else:
        terminal.say(f"{red('error:')} {error.message}", sys.stderr)
    return STORE_PROBLEM if isinstance(error, StoreError) else BAD_INPUT


def _overview() -> str:
    about = "is a repository's memory: decisions, knowledge and dead ends, pinned to code."
    lines = [f"{bold('Waypost')} {about}", "", _USAGE, "", *map(_listed, menu.EVERYDAY), ""]
    lines += [bold("Examples"), *(f"  {example}" for example in menu.EXAMPLES), ""]
    more = f"`waypost help --all` lists all {len(menu.COMMANDS)} commands."
    return "\n".join([*lines, dim(f"{more} `waypost COMMAND --help` says more.")])


def _all_commands() -> str:
    lines = [_USAGE]
    for job, commands in menu.MENU.items():
        lines += ["", bold(job), *map(_listed, commands)]
    return "\n".join([*lines, "", dim("`waypost COMMAND --help` says more.")])


def _listed(name: str) -> str:
    return f"  {cyan(name.ljust(11))} {menu.COMMANDS[name][1]}"
