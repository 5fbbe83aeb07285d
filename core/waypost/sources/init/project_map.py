"""Candidates for the map of a project. They are few, since each costs a person a review."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from waypost.privacy.display import one_line
from waypost.records import ids
from waypost.records.card import validate
from waypost.records.record import Kind, Origin, Record, Status
from waypost.repo.text.languages import language_of
from waypost.repo.worktree import Worktree
from waypost.sources.init.manifests import MANIFESTS, introduction, package_in
from waypost.sources.parsing.prose import TITLE_WIDTH, title_and_body
from waypost.tripwires.noise import is_product_path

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
