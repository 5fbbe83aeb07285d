"""The paths and symbols that a decision record names."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from waypost.privacy.secrets import redact
from waypost.repo.git.grep import whole_words
from waypost.repo.worktree import Worktree
from waypost.sources.adr.document import Document
from waypost.sources.adr.names import DOCS
from waypost.text.languages import language_of
from waypost.text.source import SourceText
from waypost.text.symbols import Symbol, symbols_of
from waypost.tripwires.noise import is_product_path
from waypost.values.pin import Place
from waypost.values.record import Record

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

# These bound one `show` to one `git grep` and a few dozen parsed files.
_NAMES = 20
_FILES_OF_A_NAME = 30
_PARSED_FILES = 40
_SUGGESTIONS = 5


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


def suggested_pins(record: Record, tree: Worktree) -> list[Place]:
    """The symbols that a record names, if no ordinary word could be the name and one file defines
    it.
    """
    names = _identifiers(f"{record.title}\n{record.body}")
    files = _files_with({name.rpartition(".")[2] for name in names}, tree)
    pinned = {pin.place for pin in record.pins}
    defined: dict[str, list[Symbol]] = {}
    found: list[Place] = []
    for name in names:
        last = name.rpartition(".")[2]
        if len(files[last]) > _FILES_OF_A_NAME:
            continue
        texts = [text for text in map(tree.read, files[last]) if text and _may_define(text, name)]
        if len(defined.keys() | {text.path for text in texts}) > _PARSED_FILES:
            continue
        defined |= {text.path: symbols_of(text) for text in texts if text.path not in defined}
        places = {
            Place(text.path, symbol.name)
            for text in texts
            for symbol in defined[text.path]
            if f".{symbol.name}".endswith(f".{name}")
        }
        if len(places) == 1:
            found += places - pinned
    return list(dict.fromkeys(found))[:_SUGGESTIONS]


def _identifiers(text: str) -> list[str]:
    """The most often named first. Outside backticks, `GitHub` and `PostgreSQL` look like code."""
    prose = re.sub(r"(?s)```.*?(?:```|\Z)", "", text)
    quoted = re.findall(r"`([A-Za-z_]\w{0,80}(?:(?:\.|::)[A-Za-z_]\w{0,80})?)(\(\))?`", prose)
    names = [
        name.replace("::", ".")
        for name, call in quoted
        if len(name) > 4 and (call or re.search(r"[a-z\d][A-Z]|\w_\w|[A-Z]\w+[.:]+\w", name))
    ]
    return sorted(dict.fromkeys(names), key=names.count, reverse=True)[:_NAMES]


def _files_with(words: set[str], tree: Worktree) -> dict[str, list[str]]:
    files: dict[str, list[str]] = defaultdict(list)
    for path, word in whole_words(tree.git, words):
        if language_of(path).grammar and is_product_path(path):
            files[word].append(path)
    return files


def _may_define(text: SourceText, name: str) -> bool:
    """Spares parsing a file that only calls or imports the name."""
    start = r"(?m)^(?![ \t]*(?:import|from|use|return)\b)[^=\n]{0,200}(?<![.\w])"
    return all(re.search(rf"{start}{part}\b", text.text) for part in name.split("."))
