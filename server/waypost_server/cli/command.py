"""What a command is: its arguments, what it is called with, and what it answers."""

import argparse
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from waypost.pins.pin import Place, place_in
from waypost.project import Project
from waypost.records.record import Entry
from waypost_server.cli import terminal
from waypost_server.cli.progress import ProgressBar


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
        return Project.open(self.folder, channel="cli", progress=self.progress)

    @property
    def may_ask(self) -> bool:
        return not self.json and terminal.is_attended()

    def place(self, text: str) -> Place:
        return place_in(self.project.tree, text, self.folder)

    def places(self, texts: Iterable[str]) -> tuple[Place, ...]:
        return tuple(map(self.place, texts))

    def asked_about(self, texts: Iterable[str]) -> tuple[Place, ...]:
        """Places for a read. One that does not exist may be about to, so it only gets a warning."""
        places, tree = self.places(texts), self.project.tree
        for path in (place.path for place in places):
            if not (tree.exists(path) or tree.ignore.ignores(path)):
                self.warn(tree.no_such_file(path).message)
        self.project.views.settle(place.path for place in places)
        return places

    def find(self, reference: str) -> Entry:
        return self.project.catalog.find(reference)

    def warn(self, message: str) -> None:
        """Said on standard error when the command ends, and in JSON as `warnings`."""
        self.warnings.append(message)

    def all_warnings(self) -> list[str]:
        opened = vars(vars(self)["project"]) if "project" in vars(self) else {}
        found = [f"Degraded. {why}" for why in getattr(opened.get("catalog"), "degraded", ())]
        found += getattr(opened.get("settings"), "problems", ())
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
    """Decorates a function named as its command, or with `_` after a name that Python has."""
    return lambda run: Command(run, arguments, tuple(examples), takes_json)


RECORD = arg("id", metavar="ID", help="an id or alias, or a unique start or end of an id")
RECORDS = arg("ids", metavar="ID", nargs="+", help="ids, or unique starts or ends of them")
PLACE_HELP = "PATH, PATH:12, PATH:12-20 or PATH::Class.method"
