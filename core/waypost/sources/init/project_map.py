"""Candidates for the map of a project. They are few, since each costs a person a review."""

import json
import posixpath
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from configparser import ConfigParser
from configparser import Error as ConfigError
from typing import Any, NamedTuple

from waypost.privacy.display import one_line
from waypost.records import ids
from waypost.records.card import validate
from waypost.repo.worktree import Worktree
from waypost.sources.adr.markup import lines_of, plain
from waypost.sources.parsing.headers import read_header, yaml_fields
from waypost.sources.parsing.prose import TITLE_WIDTH, title_and_body
from waypost.text.languages import language_of
from waypost.tripwires.noise import is_product_path
from waypost.values.record import Kind, Origin, Record, Status

_NAME_CHARS, _ABOUT_CHARS = 80, 400
_READMES = ("README.md", "README.rst", "README.adoc", "readme.md", "Readme.md", "README")
# Many a README opens with badges, a notice or a command, so only a definition is taken from one.
_DESCRIBES = r"(?:An?|This (?:folder|directory|package|module|crate)|\S+ (?:is an?|provides)) .{20}"
_DOCSTRINGS = {
    "__init__.py": r'\A(?:#.*\n|\s)*+r?"""(?s:(.*?))"""',
    "doc.go": r"(?m)^// (Package .*(?:\n// .*)*)",
    "mod.rs": r"\A//! (.*(?:\n//! .*)*)",
}

MAX_MODULES = 6
# With fewer source files, a folder explains itself.
_MODULE_FILES = 3
_PACKAGE_DEPTH = 3
# A folder with this share of the code is the project itself, and its folders are the modules.
_NEARLY_ALL = 0.8
_CONTAINERS = frozenset(
    {"src", "lib", "libs", "pkg", "internal", "app", "apps", "packages", "crates"}
)
_NOT_MODULES = re.compile(
    r"(?i)(?:^|/)(?:\.|(?:scripts?|tools|bin|utils?|misc|assets|static|public|migrations|deps"
    r"|playground|templates?|template-[^/]*|website|site)(?:/|$))|[*?\[\\!#]"
)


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


class ProjectMap(NamedTuple):
    records: list[Record]
    undescribed: int  # modules of which the repository gives only the name


def outline(tree: Worktree, paths: Sequence[str]) -> ProjectMap:
    """Ids and text come from the repository alone, so teammates are offered the same records."""
    project, modules = [], []
    package = package_in("", tree)
    if package and (about := package.about or introduction("", tree)):
        project.append(_candidate(Kind.PROJECT, package.name, about, package.manifest, ""))
    sizes = _code_by_folder(paths)
    folders = sorted(_packages(paths, sizes) or _layout(sizes), key=lambda f: (-sizes[f], f))
    for folder in folders:
        package = package_in(folder, tree)
        if about := (package and package.about) or introduction(folder, tree):
            name, manifest = (package.name, package.manifest) if package else (folder, None)
            modules.append(_candidate(Kind.MODULE, name, about, manifest, folder))
    return ProjectMap(project + modules[:MAX_MODULES], len(folders) - len(modules))


def _code_by_folder(paths: Sequence[str]) -> Counter[str]:
    """How many source files each folder holds, at any depth. The root is the empty path."""
    code = (path for path in paths if language_of(path).grammar and is_product_path(path))
    sizes: Counter[str] = Counter()
    for folder, files in Counter(map(posixpath.dirname, code)).items():
        if not _NOT_MODULES.search(folder) and folder.isprintable():
            parts = folder.split("/") if folder else []
            sizes.update({"/".join(parts[:depth]): files for depth in range(len(parts) + 1)})
    return sizes


def _packages(paths: Sequence[str], sizes: Counter[str]) -> list[str]:
    """Folders with a manifest of their own, if that is how the project is divided."""
    packages = {
        folder for folder, _, file in (p.rpartition("/") for p in paths) if file in MANIFESTS
    }
    packages = {f for f in packages if f and sizes[f] and f.count("/") < _PACKAGE_DEPTH}
    tops = [f for f in packages if not any(f.startswith(f"{other}/") for other in packages)]
    return tops if len(tops) > 1 and 2 * sum(sizes[f] for f in tops) > sizes[""] else []


def _layout(sizes: Counter[str]) -> list[str]:
    found, waiting = [], [""]
    while waiting:
        parent = waiting.pop()
        for folder in (f for f in sizes if f and posixpath.dirname(f) == parent):
            only_holds = posixpath.basename(folder) in _CONTAINERS
            if only_holds or sizes[folder] >= _NEARLY_ALL * sizes[""]:
                waiting.append(folder)
            elif sizes[folder] >= _MODULE_FILES:
                found.append(folder)
    return found if len(found) > 1 else []  # one part divides nothing


def _candidate(kind: Kind, name: str, about: str, manifest: str | None, folder: str) -> Record:
    sentence, body = title_and_body(about)
    repeats_name = sentence.lower().startswith(name.lower())
    title = sentence if repeats_name else ": ".join(filter(None, (name, sentence)))
    record = Record(
        id=ids.mint(kind, validate.text(folder) or Kind.PROJECT, f"manifest:{kind}:{folder}"),
        kind=kind,
        title=one_line(title, TITLE_WIDTH),
        body=about if len(title) > TITLE_WIDTH else body,
        status=Status.CANDIDATE,
        scope=(f"{folder}/**",) if folder else (),
        origin=Origin("manifest", path=manifest),
    )
    return validate.storable(record)
