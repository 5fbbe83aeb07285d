"""Symbols that a record names. One match in five is the wrong code, so a person makes the pin."""

import re
from collections import defaultdict

from waypost.pins.pin import Place
from waypost.records.record import Record
from waypost.repo.git.grep import whole_words
from waypost.repo.text.languages import language_of
from waypost.repo.text.source import SourceText
from waypost.repo.text.symbols import Symbol, symbols_of
from waypost.repo.worktree import Worktree
from waypost.tripwires.noise import is_product_path

# These bound one `show` to one `git grep` and a few dozen parsed files.
_NAMES = 20
_FILES_OF_A_NAME = 30
_PARSED_FILES = 40
_SUGGESTIONS = 5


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
