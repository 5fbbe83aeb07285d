"""A record's status and title, where a small file beside its document holds them."""

import posixpath
import re
from collections.abc import Iterable

from waypost.repo.text.source import SourceText
from waypost.sources.adr import names
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.document import LabelledValue, values_of
from waypost.sources.parsing.headers import read_data

_DATA = r"(?i).*\.(?:ya?ml|json|toml)|(?:.*[./])?status(?:\.txt)?"
# A larger file is data, and would be slow to parse.
_METADATA_CHARS = 20_000


def may_describe(path: str) -> bool:
    return bool(re.fullmatch(_DATA, path))


def files_beside(path: str, neighbours: Iterable[str]) -> list[str]:
    """Those of the document's own name or, if it has a folder to itself, any there."""
    stem = posixpath.splitext(path)[0]
    has_the_folder = names.name_of(path) != posixpath.basename(stem)
    return [other for other in neighbours if has_the_folder or other.startswith(f"{stem}.")]


def values_in(file: SourceText) -> list[LabelledValue]:
    """Nothing, unless it gives a status as text: an example's `status` is a mapping."""
    if not re.search(r"(?i)\.(?:ya?ml|json|toml)$", file.path):
        return [LabelledValue("status", tuple(file.lines), 1)]
    if len(file.text) > _METADATA_CHARS:
        return []
    header = read_data(file.path, file.text)
    statuses = (v for key, v in header.values.items() if words.is_one_of(words.STATUS_LABELS, key))
    is_about_it = any(isinstance(status, str) for status in statuses)
    return [value._replace(line=1) for value in values_of(header)] if is_about_it else []
