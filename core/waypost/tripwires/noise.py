"""Telling a project's own code from its tests, documents, CI, manifests and generated files."""

import re

from waypost.repo.blobs import FileEdit
from waypost.text.languages import language_of
from waypost.tripwires.screen import is_watched

_TESTS = (
    r"(?i)(?:^|/)(?:_*(?:unit_?|e2e_?|integration_)?tests?_*|specs?|e2e)/"
    r"|(?:^|/)(?:test_[^/]*\.(?:py|rb|c|cc|cpp|lua|sh)|(?:tests?|conftest)\.\w+)$"
    r"|(?:[._-](?:tests?|spec)|(?-i:[a-z]Tests?))\.\w+$"
)
_SUPPORT = (
    r"(?i)(?:^|/)(?:\.[^/]+|test[-_]?data|_*fixtures_*|_*snapshots_*|__mocks__|docs?|documentation"
    r"|ci|bench(?:es|marks?)?|vendor|third[-_]party|deps|typeshed|generated)/|^examples?/"
    r"|(?:^|/)(?:\.[^/]*|setup\.py|[^/]*[._-]bench\.\w+|(?:gem|rake)file|build\.gradle\.kts)$"
    r"|^[^/]*\.config\.\w+$"
    r"|\.(?:json[c5]?|ya?ml|toml|cfg|conf|ini|xml|mod|txt|csv|po|properties|gradle|gemspec|csproj"
    r"|nix|gni?|cmake|mk|bzl|out|in|\d)$"
)
_GENERATED_NAMES = (
    r"(?i)(?:[.-]lock(?:\.(?:json|ya?ml|hcl)|b)?|(?:^|/)go\.(?:work\.)?sum|\.(?:min|bundle)\.\w+"
    r"|\.map|\.snap|\.svg|\.pb\.\w+|_pb2(?:_grpc)?\.pyi?|[._](?:auto)?gen(?:erated)?\.\w+)$"
)
_MEDIA = r"(?i)\.(?:png|jpe?g|gif|webp|avif|bmp|ico|tiff?|pdf|mp[34]|mov|webm|wav|woff2?|[ot]tf)$"
_GENERATED_HEADER = (
    r"(?im)^\W*(?:.{0,80}@generated|.{0,40}\bgenerated\b.{0,200}\bdo not (?:edit|modify)"
    r"|(?:this (?:file|code) (?:is|was) )?auto(?:matically |-)?generated (?:by|from|file|code))"
)
_HEADER_CHARS = 1_000
_MINIFIED_LINE = 1_000  # characters, on average


def is_product_path(path: str) -> bool:
    return _is_source(path) and not re.search(_TESTS, path)


def is_test_path(path: str) -> bool:
    return _is_source(path) and bool(language_of(path).grammar and re.search(_TESTS, path))


def is_asset_path(path: str) -> bool:
    """Whether its name says that nobody writes it by hand: an image, a lock file or a bundle."""
    return bool(re.search(_MEDIA, path) or re.search(_GENERATED_NAMES, path))


def is_generated(edit: FileEdit) -> bool:
    text = edit.after.text or edit.before.text
    is_minified = len(text) > _MINIFIED_LINE * (text.count("\n") + 1)
    return is_minified or bool(
        re.search(_GENERATED_NAMES, edit.path) or re.search(_GENERATED_HEADER, text[:_HEADER_CHARS])
    )


def _is_source(path: str) -> bool:
    has_suffix = "." in path.rpartition("/")[2]
    is_support = re.search(_SUPPORT, path) or re.search(_GENERATED_NAMES, path)
    return has_suffix and is_watched(path) and not is_support
