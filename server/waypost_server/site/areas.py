"""Sorting records into areas of the code: folders that are neither too broad nor too many."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from waypost.records.record import Authority, View

WHOLE_PROJECT = ""

# An area with more records than this is split into its folders, if that leaves a few together.
_ROOMY, _FEWEST_TOGETHER = 12, 2
_MAX_DEPTH = 4
_HOLDS_PACKAGES = ("apps", "crates", "packages", "services")
_DOCUMENTS = re.compile(r"(?i)(?:^|/)[\w.-]*(?:docs?|adrs?|decisions?|architecture|rfcs?)\b.*")

Folders = Mapping[str, set[str]]  # by record id


def areas_of(views: Iterable[View], is_folder: Callable[[str], bool]) -> dict[str, list[str]]:
    """The ids in each area. A record is in every area that it has code in."""
    folders = {view.record.id: _folders(view, is_folder) for view in views}
    return _split(WHOLE_PROJECT, folders)


def _folders(view: View, is_folder: Callable[[str], bool]) -> set[str]:
    """The folders that a record is about. For an ADR that names none, that of its package."""
    paths = [placed.path for placed in view.placements if placed.path]
    found = {path if is_folder(path) else path.rpartition("/")[0] for path in paths}
    for glob in view.record.scope:
        literal = re.split(r"[*?\[]", glob.removeprefix("./").lstrip("/"))[0]
        found.add(literal if is_folder(literal) else literal.rpartition("/")[0])
    if not found and view.entry.authority == Authority.SOURCE and view.entry.path:
        found.add(_DOCUMENTS.sub("", view.entry.path.rpartition("/")[0]))
    return {folder.strip("/") for folder in found} - {WHOLE_PROJECT} or {WHOLE_PROJECT}


def _split(area: str, folders: Folders) -> dict[str, list[str]]:
    depth = area.count("/") + 1 if area else 0
    inner: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for id, own in folders.items():
        for folder in own:
            inner["/".join(folder.split("/")[: depth + 1])][id].add(folder)
    is_only_a_way_through = area not in inner and (len(inner) == 1 or area in _HOLDS_PACKAGES)
    if area and not is_only_a_way_through and (len(folders) <= _ROOMY or depth >= _MAX_DEPTH):
        return {area: list(folders)}
    areas: dict[str, list[str]] = {}
    stay = dict.fromkeys(inner.pop(area, ()))
    for name, inside in inner.items():
        if area and len(inside) < _FEWEST_TOGETHER and not is_only_a_way_through:
            stay |= dict.fromkeys(inside)
        else:
            areas |= _split(name, inside)
    return areas | ({area: list(stay)} if stay else {})
