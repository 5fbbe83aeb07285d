"""Answers a shell that asks, through argcomplete, how a command line may go on."""

import argparse
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import argcomplete
from argcomplete.completers import DirectoriesCompleter, FilesCompleter
from argcomplete.shell_integration import shellcode

from waypost.errors import WaypostError
from waypost.operations import config
from waypost.operations.typing_help import ids, places, tags
from waypost.privacy.display import one_line
from waypost.project import Project
from waypost.values.record import KINDS, RELATIONS, STATUSES
from waypost_server.cli import app, menu
from waypost_server.integrations.hosts import INTEGRATIONS

SHELLS = ("bash", "zsh", "fish")

Suggest = Callable[[Project, str, Path], Iterable[str]]  # from what is typed, and the folder


def _ids(project: Project, typed: str, _folder: Path) -> dict[str, str]:
    return {id: one_line(title, 60) for id, title in ids(project, typed).items()}


def _places(project: Project, typed: str, folder: Path) -> list[str]:
    """A shell expands `~` when it runs a command, but not when it asks how one may go on."""
    tilde = typed.partition("/")[0] if typed.startswith("~") and "/" in typed else ""
    home = os.path.expanduser(tilde)
    found = places(project, home + typed.removeprefix(tilde), folder)
    return [tilde + place.removeprefix(home) for place in found]


# By an argument's placeholder in `--help`, or else by its name.
_FROM_THE_PROJECT: dict[str, Suggest] = {
    "ID": _ids,
    "OLD": _ids,
    "NEW": _ids,
    "PLACE": _places,
    "KEY": lambda project, *_: [found.key for found in config.all_settings(project)],
    "tag": lambda project, *_: tags(project),
}
_WORDS: dict[str, Iterable[str]] = {
    "kind": KINDS,
    "status": STATUSES,
    "relation": RELATIONS,
    "host": INTEGRATIONS,
}


def script(shell: str) -> str:
    """What a shell must load to ask for completions."""
    return shellcode(["waypost"], use_defaults=False, shell=shell)


def complete() -> None:
    """Print the completions for the line in the environment, and exit."""
    parser = argparse.ArgumentParser(prog="waypost", allow_abbrev=False)
    folder: Any = parser.add_argument("-C", dest="folder", default=".", help="run in this folder")
    folder.completer = DirectoriesCompleter()
    commands = parser.add_subparsers()
    typed = os.environ.get("COMP_LINE", "").split()
    for name, (_, about) in menu.COMMANDS.items():
        command = commands.add_parser(name, help=about, allow_abbrev=False)
        if name in typed:  # importing every command would take several times as long
            for action in app.add_arguments(command, app.command_named(name)):
                _teach(action, is_about_notes=name == "note")
    argcomplete.autocomplete(parser, always_complete_options=False)


def _teach(action: Any, *, is_about_notes: bool) -> None:
    """Give an argument its completer. A note's kinds and ids are not a record's."""
    if action.choices:
        return
    suggests = _FROM_THE_PROJECT.get(action.metavar) or _FROM_THE_PROJECT.get(action.dest)
    if suggests and not is_about_notes:
        action.completer = partial(_ask_the_project, suggests)
    elif action.metavar in ("PATH", "FILE", "DIR"):
        action.completer = FilesCompleter()
    else:
        words = () if is_about_notes else _WORDS.get(action.dest, ())
        action.completer = lambda **_: list(map(str, words))


def _ask_the_project(
    suggests: Suggest, prefix: str, parsed_args: argparse.Namespace, **_: object
) -> Iterable[str]:
    """Outside a project, or with a store in trouble, there is nothing to suggest."""
    with suppress(WaypostError, OSError):
        folder = Path(parsed_args.folder).expanduser().absolute()
        return suggests(Project.open(folder, channel="cli"), prefix, folder)
    return ()
