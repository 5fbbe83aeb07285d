"""Files whose changes are seldom the attempt itself: tests, documents, CI, manifests, output."""

import re

from waypost.repo.edits import Edit
from waypost.repo.languages import language_of
from waypost.tripwires.screen import is_watched

_SUPPORT_FOLDERS = (
    r"(?:^|/)(?:\.[^/]+|_*(?:unit_?|e2e_?|integration_)?tests?_*|test[-_]?data|testing|specs?|e2e"
    r"|_*fixtures_*|_*snapshots_*|__mocks__|docs?|documentation|examples?|ci|bench(?:es|marks?)?"
    r"|vendor|third[-_]party|deps|typeshed|generated)/"
)
_SUPPORT_NAMES = (
    r"(?:^|/)(?:\.[^/]*|(?:test_[^/]*|tests?|conftest|setup|[^/]*[._-](?:tests?|spec|bench))\.\w+"
    r"|(?-i:[^/]*[a-z]Tests?)\.\w+|[^/]*\.config\.\w+|gemfile|[^/]*\.gemspec|build\.gradle\.kts)$"
)
_GENERATED_NAMES = (
    r"(?:[.-]lock(?:\.\w+|b)?|(?:^|/)go\.(?:work\.)?sum|\.min\.\w+|\.map|\.snap|\.svg|\.pb\.\w+"
    r"|_pb2(?:_grpc)?\.pyi?|[._-](?:auto)?gen(?:erated)?\.\w+)$"
)
_GENERATED_HEADER = (
    r"(?i)@generated|\bgenerated\b.{0,200}\bdo not (?:edit|modify)|auto-?generated (?:by|file|code)"
)
_DATA = (
    ".json .jsonc .json5 .yml .yaml .toml .cfg .conf .ini .xml .mod .txt .csv .po .properties"
    " .gradle .csproj .nix .out .in .1"
)


def is_product_path(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return (
        is_watched(path)
        and ("." in name or language_of(path).grammar is not None)
        and not name.endswith(tuple(_DATA.split()))
        and not re.search(f"(?i){_SUPPORT_FOLDERS}|{_SUPPORT_NAMES}|{_GENERATED_NAMES}", path)
    )


def is_product_code(edit: Edit) -> bool:
    return is_product_path(edit.path) and not is_generated(edit)


def is_generated(edit: Edit) -> bool:
    head = (edit.after.text or edit.before.text)[:1000]
    return bool(
        re.search(_GENERATED_NAMES, edit.path.lower()) or re.search(_GENERATED_HEADER, head)
    )
