"""What a command is: its arguments, what it is called with, and what it answers."""

import argparse
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from waypost.operations import places
from waypost.project import Project
from waypost.values.pin import Place
from waypost_server.cli import terminal
from waypost_server.cli.terminal import ProgressBar


class Reply(NamedTuple):
    """`data` is printed for `--json`, and `text` otherwise."""

    data: Any
    text: str | Iterable[str] = ""  # an iterable gives lines, and is not read for `--json`
    status: int = 0


class Call:
    """One run of a command."""

    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args = args
        self.folder = folder
        self.json = bool(getattr(args, "json", False))
        self.progress = ProgressBar(enabled=not self.json)
        self.warnings: list[str] = []

    @cached_property
    def project(self) -> Project:
        return Project.open(self.folder, channel="cli", progress=self.progress, auto_sweep=True)

    @property
    def may_ask(self) -> bool:
        return not self.json and terminal.is_attended()

    def place(self, text: str) -> Place:
        return self.places([text])[0]

    def places(self, texts: Iterable[str]) -> tuple[Place, ...]:
        return places.parse(self.project, texts, self.folder)

    def asked_about(self, texts: Iterable[str]) -> tuple[Place, ...]:
        return places.asked_about(self.project, texts, self.folder)

    def warn(self, message: str) -> None:
        """Said on standard error when the command ends, and in JSON as `warnings`."""
        self.warnings.append(message)

    def all_warnings(self) -> list[str]:
        found = self.project.warnings if "project" in vars(self) else []
        return list(dict.fromkeys(self.warnings + found))


class Argument(NamedTuple):
    names: tuple[str, ...]
    options: dict[str, Any]


class Command(NamedTuple):
    run: Callable[[Call], Reply]
    arguments: tuple[Argument, ...]
    examples: tuple[str, ...]
    takes_json: bool


def arg(*names: str, **options: Any) -> Argument:
    """As for argparse's `add_argument`."""
    return Argument(names, options)


def flag(name: str, help: str) -> Argument:
    return arg(name, action="store_true", help=help)


def many(name: str, metavar: str, help: str) -> Argument:
    return arg(name, action="append", default=[], metavar=metavar, help=f"{help} (repeatable)")


def positive(text: str) -> int:
    if not (text.isdecimal() and len(text) < 12 and int(text) > 0):
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number above 0')
    return int(text)


def command(
    *arguments: Argument, examples: Iterable[str], takes_json: bool = True
) -> Callable[[Callable[[Call], Reply]], Command]:
    """Decorates a function named as its command, or with `_` after a name that is taken."""
    return lambda run: Command(run, arguments, tuple(examples), takes_json)


RECORD = arg(
    "id", metavar="ID", help="an id, a unique start or end of one, or a phrase of the title"
)
RECORDS = arg(
    "ids", metavar="ID", nargs="+", help="ids, unique starts or ends of them, or phrases of titles"
)
PLACE_HELP = "PATH, PATH:12, PATH:12-20 or PATH::Class.method"
