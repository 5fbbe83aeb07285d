"""Code in normal form: without what a formatter may add or take away. Golden vectors freeze it.

Joined into one string, it lets a pin's code be found again by its length and digest.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from waypost.pins.analysis.outline import indent_of, is_word
from waypost.text.languages import PYTHON, SCRIPT_GRAMMARS, language_of
from waypost.text.source import SourceText
from waypost.text.tokens import TokenLine, token_set

INDENT, DEDENT = "\2", "\3"
_STRING_GOES_ON = "\4"

DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
# A formatter may put parentheses round the whole expression that follows one of these.
_WRAPS = token_set(", ( [ = => return")
_PYTHON_WRAPS = _WRAPS | token_set(": if elif while assert import with yield")
_WRAPS_LISTS = frozenset({"=", "return", "import", "with"})
_ENDS_EXPRESSION = token_set(", ; : ) ] }")


class NormalLine(NamedTuple):
    joint: str  # what ties it to the line before: a comma, or steps in meaningful indentation
    tokens: TokenLine


def canonical_lines(source: SourceText) -> list[NormalLine]:
    language, tokens = language_of(source.path), source.tokens
    flat = [token for line in tokens for token in line]
    kept = _without_wrapping(flat, tokens, is_python=language is PYTHON)
    _drop_optional(flat, kept, is_script=language.grammar in (*SCRIPT_GRAMMARS, "kotlin"))
    is_indented = language is PYTHON or source.path.endswith((".yml", ".yaml"))
    steps = _steps(source.lines, tokens) if is_indented else {}
    lines, offset, joint = [], 0, ""
    for at, line in enumerate(tokens):
        words = tuple(filter(None, kept[offset : offset + len(line)]))
        offset += len(line)
        joint += steps.get(at, "")
        last = words[-1] if words else ""
        words = words[:-1] if last in (",", "\\") else words
        lines.append(NormalLine(joint if words else "", words))
        joint = ("" if words else joint) + ("," if last == "," else "")
    return lines


def joined_tokens(tokens: Iterable[str]) -> str:
    """Spellings join up: that of several lines is that of their tokens on one line."""
    return "\0".join(("", *tokens)).replace("\0" + _STRING_GOES_ON, "")


def flatten(lines: Sequence[NormalLine]) -> list[str]:
    """The tokens of these lines, and the joints between them."""
    flat: list[str] = []
    for joint, tokens in lines:
        flat += (*joint, *tokens) if flat else tokens
    return flat


def _without_wrapping(
    flat: list[str], tokens: Sequence[TokenLine], *, is_python: bool
) -> list[str]:
    """Blanks out trailing commas, and parentheses that only let an expression span lines."""
    padded = [*flat, "", ""]
    kept, line_ends, offset = list(flat), set(), -1
    for line in tokens:
        line_ends.add(offset := offset + len(line))
    opened: list[list[int]] = []  # each open bracket's place, and the commas in it
    for at in [at for at, token in enumerate(flat) if token in DEPTH or token == ","]:
        token, after = flat[at], padded[at + 1]
        if DEPTH.get(token) == 1:
            opened.append([at, 0])
        elif token == "," and opened:
            first, commas = opened[-1]
            is_tuple = is_python and not commas and _starts_tuple(padded, first)
            if after in (")", "]", "}", ">") and not is_tuple:
                kept[at] = ""
            else:
                opened[-1][1] += 1
        elif opened:
            first, commas = opened.pop()
            if token == ")" and _only_wraps(padded, first, at, commas, at in line_ends, is_python):
                kept[first] = kept[at] = ""
    return kept


def _starts_tuple(flat: list[str], at: int) -> bool:
    before = flat[at - 1] or "="
    is_call = before in ")]" or (is_word(before) and before not in ("in", "return", "yield"))
    return flat[at] == "(" and not is_call


def _only_wraps(
    flat: list[str], first: int, last: int, commas: int, ends_line: bool, is_python: bool
) -> bool:
    before, after = flat[first - 1], flat[last + 1]
    if last == first + 2 and flat[last + 1 : last + 3] == ["=", ">"]:
        return True
    if before in "=>" and flat[first - 2] in ("=", "!", "<", ">"):
        before = flat[first - 2] + before
    if last == first + 1 or before not in (_PYTHON_WRAPS if is_python else _WRAPS):
        return False
    if commas and not (is_python and before in _WRAPS_LISTS):
        return False
    return after in _ENDS_EXPRESSION or (ends_line and (after in "@" or is_word(after)))


def _drop_optional(flat: list[str], kept: list[str], *, is_script: bool) -> None:
    """Blanks out a script's semicolons and a union's first bar, and joins split strings."""
    before = " "
    for at, token in enumerate(flat):
        if token[0] == '"':
            if before[0] == '"':
                kept[at] = _STRING_GOES_ON + token[1:]
        elif is_script and (token == ";" or (token == "|" and before in "=:")):
            kept[at] = ""
        before = token


def _steps(lines: Sequence[str], tokens: Sequence[TokenLine]) -> dict[int, str]:
    """Where a statement goes deeper than the one before it, or comes back out."""
    steps, indents, depth, continued = {}, [0], 0, False
    for at, line in enumerate(tokens):
        if not line:
            continue
        # A bracket left open by a half-made edit must not reach the definitions below it.
        depth = 0 if line[0] in ("def", "class") else depth
        if not (depth or continued or line[0][0] == '"'):
            indent, before = indent_of(lines[at]), len(indents)
            while indent < indents[-1]:
                indents.pop()
            steps[at] = DEDENT * (before - len(indents))
            if indent > indents[-1]:
                indents.append(indent)
                steps[at] += INDENT
        depth = max(0, depth + sum([DEPTH[token] for token in line if token in DEPTH]))
        continued = line[-1] == "\\"
    return steps


# Only a long pin in a file of near-identical lines comes close. It is 40 ms of hashing.
_MOST_HASHED_CHARS = 20_000_000
_LONGEST_FRAGMENT_SEARCH = 5_000
_OPENING_CHARS = 8


class Checksum(NamedTuple):
    """A digest of some code that finds it again, however it is laid out."""

    length: int
    opening: int  # one byte from its first characters, which rules out most lines at no cost
    digest: bytes


def digest_of(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=6).digest()


def checksum_of(lines: Sequence[NormalLine]) -> Checksum:
    text = joined_tokens(flatten(lines))
    return Checksum(len(text), _opening(text, 0), digest_of(text))


def holds_fragment(lines: Sequence[NormalLine], wanted: Checksum) -> bool:
    """Whether the code is here as whole items of a list, on lines shared with other items."""
    text = joined_tokens(flatten(lines))[:_LONGEST_FRAGMENT_SEARCH]
    for start in (0, *(mark.end() for mark in re.finditer(r"\0[(\[{,]", text))):
        end = start + wanted.length
        is_whole = text[end + 1 : end + 2] in ",)]}" or text[end - 1 : end] in "([{"
        if is_whole and digest_of(text[start:end]) == wanted.digest:
            return True
    return False


class NormalText:
    def __init__(self, lines: Sequence[NormalLine]) -> None:
        joined_lines = [joined_tokens((*joint, *tokens)) for joint, tokens in lines]
        self._text = "".join(joined_lines)
        self._starts: dict[int, int] = {}
        self._ends: dict[int, int] = {}
        for at, end in enumerate(accumulate(map(len, joined_lines))):
            if lines[at].tokens:
                self._starts[end - len(joined_lines[at]) + len(joined_tokens(lines[at].joint))] = at
                self._ends[end] = at
        self._by_opening: dict[int, list[int]] = {}
        for start in self._starts:
            self._by_opening.setdefault(_opening(self._text, start), []).append(start)

    def find(self, wanted: Checksum) -> Iterator[tuple[int, int]]:
        """The first and last line of each place where whole lines spell it."""
        length, ends = wanted.length, self._ends
        opening = (
            self._by_opening.get(wanted.opening, []) if length >= _OPENING_CHARS else self._starts
        )
        starts = [start for start in opening if start + length in ends]
        for start in starts[: _MOST_HASHED_CHARS // (length or 1)]:
            if digest_of(self._text[start : start + length]) == wanted.digest:
                yield self._starts[start], ends[start + length]


def _opening(text: str, start: int) -> int:
    return crc32(text[start : start + _OPENING_CHARS].encode(errors="replace")) & 0xFF
