"""The commands of `workspace/executeCommand`. Each module here adds those that it defines."""

from importlib import import_module
from pkgutil import iter_modules

from waypost_server.lsp.call import Command


def all_commands() -> dict[str, Command]:
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    members = (member for module in modules for member in vars(module).values())
    return {member.name: member for member in members if isinstance(member, Command)}
