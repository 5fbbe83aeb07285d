"""The terms by which a commit is found, each with its BM25F weight baked in. A pure function."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from waypost.history.index.tables import term
from waypost.history.reverts import story_names
from waypost.repo.git.log import Commit
from waypost.text.words import words

# A larger commit is found by its message alone.
MOST_FILES = 30
_HUNK_BYTES, _MOST_NAMES, _PHRASED_WORDS = 20_000, 200, 100
_NO_PROSE = r"(?im)^[\w-]+-(?:by|id|sha\d+):.*|https?://\S+|\b[0-9a-f]{12,}\b"
_CHANGED_LINE, _NAME = rb"\n[+-](.*)", rb"[A-Za-z_]\w{2,59}"


class _Field(NamedTuple):
    weight: float
    length_penalty: float
    typical_words: int  # a constant, so that no commit's weights depend on what else is indexed


# Chosen on the cases of `benchmarks/precedents.py`.
_SUBJECT, _BODY = _Field(1.6, 0.4, 7), _Field(1.1, 0.15, 25)
_PATHS, _CHANGES = _Field(0.8, 0.4, 10), _Field(0.75, 0.1, 50)
_SATURATION = 1.2


def terms_of(commit: Commit, paths: Sequence[str], hunks: Sequence[bytes]) -> dict[int, int]:
    """A weight is odd if the message or a path has the word, and even if only changed lines do."""
    subject = words("" if commit.is_merge else commit.subject)
    body = words(re.sub(_NO_PROSE, "", commit.body))
    places = list(set(words(" ".join(paths).replace("/", " "))))
    fields = {_SUBJECT: subject, _BODY: body, _PATHS: places, _CHANGES: _changed_words(hunks)}
    counts: dict[str, float] = {}
    for (weight, penalty, typical), found in fields.items():
        each = weight / (1 + penalty * (len(found) / typical - 1))
        for word in found:
            counts[word] = counts.get(word, 0) + each
    said = {*subject, *body, *places}
    phrases = map(phrase_name, chain(pairwise(subject), pairwise(body[:_PHRASED_WORDS])))
    names = [*phrases, *story_names(commit), *map(path_name, paths)]
    return dict.fromkeys(map(term, names), 1) | {
        term(word): 2 * int(128 * n / (n + _SATURATION)) + (word in said)
        for word, n in counts.items()
    }


def path_name(path: str) -> str:
    return f"path {path}"


def phrase_name(pair: tuple[str, str]) -> str:
    return "+".join(pair)


def _changed_words(hunks: Sequence[bytes]) -> list[str]:
    """Each word of the identifiers that the changed lines use most, once."""
    lines = re.findall(_CHANGED_LINE, b"".join(text[:_HUNK_BYTES] for text in hunks))
    names = Counter(re.findall(_NAME, b" ".join(lines))).most_common(_MOST_NAMES)
    return list({word for name, _ in names for word in _words_of(name)})


@lru_cache(maxsize=50_000)
def _words_of(name: bytes) -> list[str]:
    return words(name.decode())
