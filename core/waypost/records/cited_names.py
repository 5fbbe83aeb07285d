"""The words of a comment that could name a record."""

import re
from functools import lru_cache

DOCUMENT_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc")
# A name from its first hyphen on. A pattern that starts with a fixed character is found fastest.
TAIL = r"-(?<=\w-)\w[\w-]*"
_BETWEEN_NAMES = str.maketrans("()[]{}<>`'\"*,;:#|=!?@\\\u2011", f"{' ' * 21}/-")


@lru_cache(maxsize=4096)
def cited_names(text: str) -> frozenset[str]:
    """What in the text could be an id, or the number or file of an ADR."""
    names: set[str] = set()
    prose = []
    for word in text.translate(_BETWEEN_NAMES).split():
        *folders, name = word.lower().strip("./").split("/")
        if name.endswith(DOCUMENT_SUFFIXES):
            stem = name.rpartition(".")[0]
            names.update((stem, "/".join((*folders[-1:], name))))
        elif word.startswith("//") and "/" in word.lstrip("/"):
            names.add(name)  # in an address, a mere number may be another project's
        else:
            names.update(part for part in (*folders, name) if "-" in part or "." in part)
            prose.append(word)
    if "adr" in text.lower():
        names.update(map(adr_name, _adr_numbers(" ".join(prose))))
    return frozenset(names)


def lines_with(text: str, parts: list[str]) -> list[int]:
    """The lines, from 0, that have one of these lower-case parts of a name.

    It runs for every hook and keystroke, so Python looks at no line that has none.
    """
    text, found = text.lower() if parts else "", set()
    for part in parts:
        line = 0
        for before in text.split(part)[:-1]:
            found.add(line := line + before.count("\n"))
    return sorted(found)


def adr_name(number: str) -> str:
    return f"adr {number.lstrip('0')}"


def _adr_numbers(text: str) -> list[str]:
    """Those of `ADR-7`, `adr/0007` and `ADRs 003, 004 and 009`. In `adr 4`, it is an address."""
    number = r"\d+(?:-\d+\b)*(?![^\W_])"
    first = rf"(?<![\w-])(?:ADRs?[-_/ ]?|(?i:adr(?:[-_/]| ?(?=0))))({number})"
    runs = re.findall(rf"{first}((?:(?:/|(?: and| &)? (?=0)){number})*)", text)
    return [found for run in runs for found in re.findall(number, " ".join(run))]
