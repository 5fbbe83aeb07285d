"""Records of realistic text, pinned to real code.

The code is flask's. The text is sentences from the docstrings of Python's standard library, and
one record in ten is a dead end with the fingerprint of one of its functions.
"""

import ast
import random
import re
import sysconfig
import textwrap
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

HOT_FILE = "src/flask/config.py"
_KINDS = ("deadend", *["decision"] * 4, *["knowledge"] * 4, "risk")


class Note(NamedTuple):
    id: str
    kind: str
    title: str
    body: str
    path: str
    start: int
    end: int


def _functions(file: Path) -> list[ast.FunctionDef]:
    nodes = ast.walk(ast.parse(file.read_bytes()))
    return [node for node in nodes if isinstance(node, ast.FunctionDef)]


@cache
def library() -> tuple[list[str], list[str]]:
    """Its sentences, and the source of its functions of middling length."""
    sentences, sources = [], []
    root = Path(sysconfig.get_path("stdlib"))
    folders = (".", "asyncio", "email", "http", "logging", "multiprocessing", "unittest", "urllib")
    for file in sorted(file for folder in folders for file in (root / folder).glob("*.py")):
        lines = file.read_text(encoding="utf-8").split("\n")
        for function in _functions(file):
            prose = " ".join((ast.get_docstring(function) or "").split())
            sentences += re.findall(r"[A-Z][\w ,'()-]{30,160}\.", prose)
            if 12 <= function.end_lineno - function.lineno <= 60:
                sources.append(dedent("\n".join(lines[function.lineno - 1 : function.end_lineno])))
    return sorted(set(sentences)), sources


def notes(code: Path, how_many: int) -> list[Note]:
    rng, sentences = random.Random(1), library()[0]
    spans = [
        (file.relative_to(code).as_posix(), function.lineno, function.end_lineno)
        for file in sorted((code / "src").rglob("*.py"))
        for function in _functions(file)
    ]
    made = []
    for number in range(how_many):
        path, start, end = rng.choice(spans)
        if number % 3:  # some lines of the function, so that pins differ
            start = rng.randint(start, end)
            end = min(end, start + rng.randint(1, 8))
        title, body = rng.choice(sentences)[:-1], " ".join(rng.choices(sentences, k=5))
        made.append(Note(f"note-{number:06}", _KINDS[number % 10], title, body, path, start, end))
    return made


def common_words(made: list[Note], how_many: int = 40) -> list[str]:
    """Words that about one record in thirteen has."""
    texts = (f"{note.title} {note.body}".lower() for note in made[:1000])
    shares = Counter(word for text in texts for word in set(re.findall(r"[a-z]{6,}", text)))
    for word in ("should", "before", "because", "change", "another", "without"):
        del shares[word]
    return sorted(shares, key=lambda word: (abs(shares[word] - 75), word))[:how_many]


def function_spans(source: str) -> list[tuple[int, int]]:
    """The lines of each function of 4 to 40 lines, in text that may end in the middle of one."""
    starts = [found.start() for found in re.finditer(r"(?m)^ *def ", source)]
    spans = []
    for start, end in pairwise(starts):
        first, text = source.count("\n", 0, start) + 1, source[start:end]
        with suppress(SyntaxError):
            lines = ast.parse(textwrap.dedent(text)).body[0].end_lineno or 0
            spans += [(first, first + lines - 1)] if 4 <= lines <= 40 else []
    return spans
