"""The terms by which a commit is found, each with its BM25F weight baked in. A pure function."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from waypost.history.index.tables import term
from waypost.history.reverts import story_names
from waypost.repo.git.log import Commit
from waypost.text.words import words

# A larger commit is found by its message alone.
MOST_FILES = 30
_HUNK_BYTES, _MOST_NAMES = 20_000, 200
# Chosen on the cases of `benchmarks/precedents.py`. Typical lengths are constants, so that a
# commit's weights never depend on what else is indexed.
_SATURATION, _LENGTH_PENALTY = 1.2, 0.4
_SUBJECT, _BODY, _PATHS, _CHANGES = (2.0, 7), (1.0, 25), (1.0, 10), (0.6, 50)
_NO_PROSE = re.compile(r"(?im)^[\w-]+-(?:by|id|sha\d+):.*|https?://\S+|\b[0-9a-f]{12,}\b")
_CHANGED_LINE = re.compile(rb"\n[+-](.*)")
_NAME = re.compile(rb"[A-Za-z_]\w{2,59}")


def terms_of(commit: Commit, paths: Sequence[str], hunks: Sequence[bytes]) -> dict[int, int]:
    fields = (
        (_SUBJECT, words("" if commit.is_merge else commit.subject)),
        (_BODY, words(_NO_PROSE.sub("", commit.body))),
        (_PATHS, list(set(words(" ".join(paths).replace("/", " "))))),
        (_CHANGES, _changed_words(hunks)),
    )
    counts: dict[str, float] = {}
    for (weight, typical), found in fields:
        each = weight / (1 + _LENGTH_PENALTY * (len(found) / typical - 1))
        for word in found:
            counts[word] = counts.get(word, 0) + each
    terms = {term(word): int(254 * n / (n + _SATURATION)) + 1 for word, n in counts.items()}
    return terms | dict.fromkeys(map(term, [*story_names(commit), *map(path_name, paths)]), 1)


def _changed_words(hunks: Sequence[bytes]) -> list[str]:
    """Each word of the identifiers that the changed lines use most, once."""
    lines = b" ".join(line for text in hunks for line in _CHANGED_LINE.findall(text[:_HUNK_BYTES]))
    names = Counter(_NAME.findall(lines)).most_common(_MOST_NAMES)
    return list({word for name, _ in names for word in _words_of(name)})


@lru_cache(maxsize=50_000)
def _words_of(name: bytes) -> list[str]:
    return words(name.decode())


def path_name(path: str) -> str:
    return f"path {path}"
