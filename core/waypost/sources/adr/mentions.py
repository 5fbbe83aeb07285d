"""The paths that a decision record names. Whether they exist is asked when it is shown."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from waypost.privacy.secrets import redact
from waypost.sources.adr.document import Document
from waypost.sources.adr.names import DOCS

MAX_PATHS = 60

_PATH = r"(?:\.{0,2}/)*[\w.@+-]{1,100}(?:/[\w.@+-]{1,100}){0,20}/?"
_LINK = (
    r"\]\(<?([^()\s<>]{1,300})|^\s*\[[^\]]{1,100}\]: *(\S+)"  # Markdown
    r"|\b(?:link|xref):([^\s\[]+)"  # AsciiDoc
    r"|<([^\s<>]+)>`_"  # reStructuredText
)
_HOSTED = r"https?://[^/\s]+/[^\s()]{1,200}?/(?:blob|tree)/[^/\s]+/([\w./@+-]+)"
_NOT_CODE = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".pdf", ".drawio")
_WITHOUT_EXTENSION = ("Makefile", "Dockerfile", "Jenkinsfile", "Gemfile", "Procfile", "CODEOWNERS")


def link_targets(text: str, source: str) -> Iterator[str]:
    """Where the text's relative links lead, from the root."""
    for groups in re.findall(_LINK, text) if re.search(r"[\]>:]", text) else ():
        target = unquote("".join(groups)).partition("#")[0].partition("?")[0]
        if target and ":" not in target:
            yield posixpath.normpath(posixpath.join(posixpath.dirname(source), target)).lstrip("/")


def named_paths(document: Document) -> list[str]:
    """The paths that the prose names. Code blocks are full of paths that are examples."""
    found: dict[str, None] = {}
    bases = ["", *_package_of(document.path)]
    for line in document.lines:
        if line.code or not re.search(r"[./`]", line.text):
            continue
        text = redact(line.text[:5000])
        paths = [*link_targets(text, document.path), *re.findall(_HOSTED, text)]
        for written in _in_prose(text):
            near = [posixpath.dirname(document.path)] if written.startswith("../") else bases
            paths += [posixpath.join(base, written.lstrip("/")) for base in near]
        found |= dict.fromkeys(map(posixpath.normpath, paths))
    return [path for path in found if _may_be_code(path, document.path)][:MAX_PATHS]


def _in_prose(text: str) -> Iterator[str]:
    text = re.sub(r"\b[a-z]{2,10}://\S+|\]\([^()\s]*\)", " ", text)
    for quoted in re.findall(r"`([^`\s]{1,300})`", text):
        path = re.sub(r"(?:::.*|[:#]L?\d[\dL:-]*|(?<=/)\*+)$", "", quoted.replace("\\", "/"))
        if re.fullmatch(_PATH, path) and ("/" in path or _is_file(path)):
            yield path
    for word in (w for w in text.split() if "/" in w or "." in w[:-1] or w in _WITHOUT_EXTENSION):
        word = word.strip("()[]\"'*,;:!?").rstrip(".")
        is_path = _is_file(word) or word.count("/") > 1
        if is_path and re.fullmatch(_PATH, word) and not re.fullmatch(r"(?:\w\.)+\w", word):
            yield word


def _is_file(path: str) -> bool:
    return path in _WITHOUT_EXTENSION or bool(re.search(r"\.[a-z][a-z0-9]{0,11}$", path[-13:]))


def _package_of(path: str) -> list[str]:
    """The folder that a record's paths start from.

    In a monorepo, `packages/web/docs/adr` names paths from `packages/web`.
    """
    parts = path.split("/")
    depth = next((n for n, part in enumerate(parts) if part.lower() in DOCS), 0)
    return ["/".join(parts[:depth])] if depth else []


def _may_be_code(path: str, source: str) -> bool:
    """Whether a path could be code: not a picture, the record's own folder or one above, or
    outside.
    """
    holds_it = path == "." or f"{source}/".startswith(f"{path}/")
    is_outside = path.split("/")[0] in ("..", "")
    return not (holds_it or is_outside or path.lower().endswith(_NOT_CODE)) and path.isprintable()
