"""What a package's manifest, README or docstring says that it is."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable
from configparser import ConfigParser
from configparser import Error as ConfigError
from typing import Any, NamedTuple

from waypost.privacy.display import one_line
from waypost.records.card import validate
from waypost.repo.worktree import Worktree
from waypost.sources.adr.markup import lines_of, plain
from waypost.sources.parsing.headers import read_header, yaml_fields

_NAME_CHARS, _ABOUT_CHARS = 80, 400
_READMES = ("README.md", "README.rst", "README.adoc", "readme.md", "Readme.md", "README")
# Many a README opens with badges, a notice or a command, so only a definition is taken from one.
_DESCRIBES = r"(?:An?|This (?:folder|directory|package|module|crate)|\S+ (?:is an?|provides)) .{20}"
_DOCSTRINGS = {
    "__init__.py": r'\A(?:#.*\n|\s)*+r?"""(?s:(.*?))"""',
    "doc.go": r"(?m)^// (Package .*(?:\n// .*)*)",
    "mod.rs": r"\A//! (.*(?:\n//! .*)*)",
}


class Package(NamedTuple):
    name: str
    about: str
    manifest: str


def package_in(folder: str, tree: Worktree) -> Package | None:
    """The package in a folder, from the first manifest there that can be read and has a name."""
    for file, read in MANIFESTS.items():
        if text := tree.read(path := posixpath.join(folder, file)):
            try:
                table = read(text.text)
                name, about = table.get("name"), table.get("description")
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError, ConfigError):
                continue
            if isinstance(name, str) and name.strip():
                about = about if isinstance(about, str) else ""
                return Package(_line(name, _NAME_CHARS), _line(about, _ABOUT_CHARS), path)
    return None


def introduction(folder: str, tree: Worktree) -> str:
    """The first paragraph of the folder's own documentation."""
    for file, pattern in _DOCSTRINGS.items():
        text = tree.read(posixpath.join(folder, file))
        if text and (found := re.search(pattern, text.text)):
            paragraph = re.sub(r"\n//!? ", " ", found[1].strip().partition("\n\n")[0])
            return _line(paragraph, _ABOUT_CHARS) if len(paragraph.split()) > 2 else ""
    for file in _READMES:
        if text := tree.read(posixpath.join(folder, file)):
            lines = lines_of(file, read_header(text.text).body)[:60]
            prose = "\n".join("" if line.level or line.code else line.text for line in lines)
            paragraphs = (plain(part).lstrip("> ") for part in prose.split("\n\n"))
            return _line(next((p for p in paragraphs if re.match(_DESCRIBES, p)), ""), _ABOUT_CHARS)
    return ""


def _line(text: str, width: int) -> str:
    return one_line(validate.text(text), width)


def _pyproject(text: str) -> Any:
    table = tomllib.loads(text)
    return table.get("project") or table["tool"]["poetry"]


def _setup_cfg(text: str) -> Any:
    parser = ConfigParser(interpolation=None)
    parser.read_string(text)
    return parser["metadata"]


def _go_mod(text: str) -> Any:
    module = re.findall(r'(?m)^module +"?([^\s"]+)', text)
    return {"name": re.sub(r"/v\d+$", "", "".join(module[:1])).rpartition("/")[2]}


def _pom(text: str) -> Any:
    own = re.sub(r"(?s)<parent>.{0,2000}?</parent>", "", text[:20_000])
    head = re.split(r"<(?:dependenc|build|properties|profiles)", own)[0]
    tags = {"name": "artifactId", "description": "description"}
    return {key: "".join(re.findall(f"<{tag}>([^<$]*)<", head)[:1]) for key, tag in tags.items()}


MANIFESTS: dict[str, Callable[[str], Any]] = {
    "pyproject.toml": _pyproject,
    "Cargo.toml": lambda text: tomllib.loads(text)["package"],
    "go.mod": _go_mod,
    "pom.xml": _pom,
    "composer.json": json.loads,
    "pubspec.yaml": lambda text: {field.key: field.value for field in yaml_fields(text)},
    "setup.cfg": _setup_cfg,
    # Last, since projects in other languages keep one for their tools.
    "package.json": json.loads,
}
