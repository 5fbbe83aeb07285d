"""Text as people really save it, read as clean lines."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import compress, count
from json import detect_encoding
from operator import ne
from typing import TYPE_CHECKING

from waypost.errors import InputError
from waypost.text.digests import digest

if TYPE_CHECKING:
    from waypost.text.tokens import TokenLine

# Git calls a file binary if it has a NUL this near its start.
_SNIFFED_CHARS = 8000
_STEP_LINES = 256


class NotText(InputError):
    """Bytes that are neither UTF-8 nor UTF-16, with the line of the first."""

    def __init__(self, name: str, error: UnicodeDecodeError) -> None:
        self.line = (decode(error.object[: error.start]) or "").count("\n") + 1
        self.fault = f"Byte 0x{error.object[error.start]:02X} is not {error.encoding.upper()}."
        cause = f"{name}, line {self.line}: {self.fault}"
        super().__init__("not-text", cause, "Save it as UTF-8, then try again.")


def decode(data: bytes) -> str | None:
    """Text to read, with `\\n` line ends and U+FFFD for each faulty byte. None if it is binary."""
    text = data.decode(detect_encoding(data), "replace")
    return None if "\0" in text[:_SNIFFED_CHARS] else unix_lines(text)


def decode_exactly(data: bytes, name: str) -> str:
    """Text that will be stored or saved again, and so may lose nothing. Raises `NotText`."""
    try:
        return unix_lines(data.decode(detect_encoding(data)))
    except UnicodeDecodeError as error:
        raise NotText(name, error) from None


def fault_in(data: bytes, name: str) -> NotText | None:
    """What `decode` had to replace, if anything."""
    try:
        decode_exactly(data, name)
    except NotText as fault:
        return fault
    return None


def encode_like(original: bytes, text: str) -> bytes:
    """The changed text of a file, with the encoding, mark and line ends that the file had."""
    encoding = detect_encoding(original)
    parts = re.split(r"(\r\n?|\n)", original.decode(encoding))
    usual = max(("\n", "\r\n", "\r"), key=parts.count)
    old_lines, old_ends = parts[:-1:2], parts[1::2]
    *lines, last = text.split("\n")
    ends = [usual] * len(lines)
    for old, new in _same_lines(old_lines, lines) if len(set(old_ends)) > 1 else ():
        ends[new] = old_ends[old]
    text = "".join(line + end for line, end in zip(lines, ends, strict=True)) + last
    if original.startswith(b"\xfe\xff"):  # Python would write the machine's own byte order
        return f"\ufeff{text}".encode("utf-16-be")
    return text.encode(encoding)


def _same_lines(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """The number on both sides of each line that was kept or changed where it stands."""
    from waypost.text.line_diff import hunks, line_map

    # The last item of a list gains a comma when another follows it.
    before, after = ([line.replace(",", "") for line in lines] for lines in (old, new))
    yield from line_map(before, after).items()
    for removed, added in hunks(before, after):
        yield from zip(removed, added, strict=False)


def common_start(one: list[str], other: list[str]) -> int:
    """How many lines two texts start with that are the same."""
    most = min(len(one), len(other))
    steps = range(0, most, _STEP_LINES)  # comparing slices is several times quicker
    at = next((n for n in steps if one[n : n + _STEP_LINES] != other[n : n + _STEP_LINES]), most)
    return next(
        compress(count(at), map(ne, one[at : at + _STEP_LINES], other[at : at + _STEP_LINES])), most
    )


def unix_lines(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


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
    def tokens(self) -> "list[TokenLine]":
        """The tokens of each line, without comments and white space."""
        from waypost.text.tokens import tokenize

        return tokenize(self.path, self.lines)

    @cached_property
    def safe_lines(self) -> list[str]:
        """The same lines without their secrets. Whatever is quoted from a file comes from these."""
        from waypost.privacy.display import printable
        from waypost.privacy.secrets import redact_file

        return printable(redact_file(self.path, self.text)).split("\n")[: len(self.lines)]

    @cached_property
    def digest(self) -> str:
        return digest(self.text, 12).hex()
