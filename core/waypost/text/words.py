"""Text as the words that search matches: split, folded and stemmed. Records and queries alike."""

import re
from functools import cache
from typing import Any

from waypost.privacy.token_formats import NAME_PART

# Kana, Han and Hangul are written without spaces, so they match by pairs of characters.
_PAIRED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff"
# So are Thai, Lao, Myanmar and Khmer. They are alphabets, in which it takes three to say as much.
_TRIPLED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3"
UNSPACED = _PAIRED + _TRIPLED
# What people leave out when they type: accents, Hebrew and Arabic vowels, and strokes.
_MARKS = "[\u0300-\u036f\u0591-\u05bd\u064b-\u0652]"
_UNSTROKED = str.maketrans("łŁøØđĐðÐħĦŧŦ\u0131", "lLoOdDdDhHtTi") | str.maketrans(
    {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "ß": "ss", "þ": "th", "Þ": "Th"}
)
# The vowel signs of India's scripts are part of a word, though `\w` leaves them out.
_NAME = r"\w[\w\u0900-\u0963\u0970-\u0dff]*(?:\+\+|#(?!\w)|(?:\.\w+)*)"
_LONGEST_WORD = 60
_REMEMBERED_CHUNKS = 30_000

_STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being but by can
    could d did do does doing for from had has have he her here him his how i if in into is it its
    just ll m me more most my of on or our out re s she should so some such t than that the their
    them then there these they this those to too up us ve very was we were what when where which
    while who why will with would you your""".split()  # noqa: SIM905
)


class _Chunks(dict[str, tuple[str, ...]]):
    """The words in what stands between two spaces. `lru_cache` takes half as long again."""

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        if len(self) >= _REMEMBERED_CHUNKS:
            self.clear()
        return self.setdefault(chunk, _words_in(chunk))


_chunks = _Chunks()


def words(text: str) -> list[str]:
    """`getHTTP_url` gives `gethttpurl`, `get`, `http` and `url`, so each style finds the other."""
    found: list[str] = []
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFKC", text)
        for script, size in ((_PAIRED, 2), (_TRIPLED, 3)):
            for run in re.findall(f"[{script}]+", text):
                found += [run[at : at + size] for at in range(max(len(run) - size + 1, 1))]
        apart = unicodedata.normalize("NFD", re.sub(f"[{UNSPACED}]+", " ", text))
        text = unicodedata.normalize("NFC", re.sub(_MARKS, "", apart)).translate(_UNSTROKED)
    for chunk in text.split():
        found += _chunks[chunk]
    return found


def is_fragment(word: str) -> bool:
    """Whether it is one of the several overlapping pieces of a word in kana or in Thai."""
    return not word.isascii() and bool(re.search(f"[\u3040-\u30ff{_TRIPLED}]", word))


def characters(text: str) -> list[str]:
    """The Han characters of a text, each of which can be a word by itself."""
    return [] if text.isascii() else re.findall("[\u4e00-\u9fff]", text)


def spellings(text: str) -> dict[str, str]:
    """For each of the text's words, how the text first wrote it."""
    written = {form: name for name in re.findall(_NAME, text)[::-1] for form in _forms(name)}
    return {word: written.get(word, word) for word in words(text)}


def _words_in(chunk: str) -> tuple[str, ...]:
    if chunk.isalpha() and chunk.islower() and chunk.isascii() and len(chunk) <= _LONGEST_WORD:
        return () if chunk in _STOP_WORDS else (_stemmer().stemWord(chunk),)  # most of any prose
    return tuple(form for name in re.findall(_NAME, chunk) for form in _forms(name))


def _forms(name: str) -> tuple[str, ...]:
    if len(name) > _LONGEST_WORD:
        return ()
    if name[-1] in "+#":
        return (name.lower(),)
    if "." in name:
        dotted = name.replace("_", "").lower()
        return (dotted, *(form for part in name.split(".") for form in _forms(part)))
    parts = re.findall(NAME_PART, name) if name.isascii() else list(filter(None, name.split("_")))
    forms = [part.casefold() for part in (["".join(parts), *parts] if len(parts) > 1 else parts)]
    return tuple(_stemmer().stemWords([form for form in forms if form not in _STOP_WORDS]))


@cache
def _stemmer() -> Any:
    import Stemmer

    return Stemmer.Stemmer("english", 0)
