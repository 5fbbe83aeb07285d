"""Text as people really save it, read as clean lines."""

import codecs
from functools import cached_property

from waypost.repo.digests import digest
from waypost.repo.text.tokens import TokenLine, tokenize

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str | None:
    """The text of a file with `\\n` line ends, or None if it is binary."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data[:8000]:
        encoding = _unmarked_utf16(data[:200])
        if encoding is None:
            return None
    try:
        text = data.decode(encoding or "utf-8", errors="replace" if encoding else "strict")
    except UnicodeDecodeError:
        text = _legacy(data)
    return unix_lines(text)


def unix_lines(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _unmarked_utf16(head: bytes) -> str | None:
    for encoding, high, low in (("le", head[1::2], head[::2]), ("be", head[::2], head[1::2])):
        if high.count(0) > 0.8 * len(high) > 1 and min(low) >= ord("\t"):
            return f"utf-16-{encoding}"
    return None


def _legacy(data: bytes) -> str:
    """Windows' Western code page, which agrees with Latin-1 on every letter."""
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return data.decode("latin-1")


class SourceText:
    """One file's text, saved or not. `lines[0]` is line 1."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = unix_lines(text)

    @cached_property
    def lines(self) -> list[str]:
        # Not `splitlines`: editors and git do not break a line at a form feed or U+2028.
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @cached_property
    def tokens(self) -> list[TokenLine]:
        """The tokens of each line, without comments and white space."""
        return tokenize(self.path, self.lines)

    @cached_property
    def digest(self) -> str:
        return digest(self.text, 12).hex()
