"""Waypost's own tokenizer. Stored hashes come from it, so golden vectors freeze it.

It drops comments, docstrings and white space, and gives every string the same quote. It works
a line at a time and remembers lines, so that an edit to a long file costs only the changed ones.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from waypost.text.languages import PYTHON, SCRIPT_GRAMMARS, Language, language_of

TokenLine = tuple[str, ...]

# What a line inherits: the delimiter that would close an open comment or string, whether that
# text is dropped, and whether the last token leaves an expression open (so no docstring follows).
State = tuple[str, bool, bool]
START: State = ("", False, False)
_Memo = dict[tuple[State, str], tuple[TokenLine, State]]

_OPEN_EXPRESSION = frozenset("([{,=+%\\")
_REMEMBERED_LINES = 30_000
# A longer line is minified or data. Looking for its strings could take quadratic time.
_LONGEST_LINE = 2_000
# A quote or `/*` inside a regular expression would otherwise swallow the rest of the file.
_REGEX_LITERAL = (
    r"(?:(?<=[(,=:!&|?\[])|(?<=[(,=:&|?] )|(?<=return )|(?<=  )|(?<=\t)|^)"
    r"/(?![/* ])(?:\\.|\[(?:\\.|[^\]\\])*+\]|[^/\\\[])++/(?![/*])"
)


def tokenize(path: str, lines: Iterable[str]) -> list[TokenLine]:
    """Each line's words, numbers, punctuation marks and strings. A string starts with `"`."""
    return [tokens for tokens, _ in scan_from(path, lines)]


def scan_from(
    path: str, lines: Iterable[str], state: State = START
) -> Iterator[tuple[TokenLine, State]]:
    """Each line's tokens, and the state that the next line inherits."""
    language = language_of(path)
    memo = _memo(language)
    if len(memo) > _REMEMBERED_LINES:
        memo.clear()
    for line in lines:
        known = memo.get((state, line))
        if known is None:
            known = memo[state, line] = _scan(language, state, line)
        state = known[1]
        yield known


def token_set(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


@cache
def _memo(_language: Language) -> _Memo:
    return {}


@cache
def _scanner(language: Language) -> re.Pattern[str]:
    """Matches one token, or from the opener of a comment or long string to the end of the line."""
    block = language.block_comment[:1] if language.block_comment else ()
    openers = [re.escape(opener) for opener in (*block, *language.long_quotes)]
    # In a shell, `$#` and `a#b` start no comment.
    hash_mark = {"python": "#", "php": r"#(?!\[)"}.get(language.grammar or "", r"(?<!\S)#")
    openers += [hash_mark if mark == "#" else re.escape(mark) for mark in language.line_comments]
    strings = [rf"{quote}(?:[^{quote}\\]|\\.)*+{quote}" for quote in language.quotes]
    if language.quotes == '"':
        strings.append(r"'(?:[^'\\]|\\.)'")
    if language.grammar in SCRIPT_GRAMMARS:
        strings.append(_REGEX_LITERAL)
    rest = [f"(?:{'|'.join(openers)}).*"] if openers else []
    return re.compile("|".join([r"\w+", *rest, *strings, r"\S"]))


def _scan(language: Language, state: State, line: str) -> tuple[TokenLine, State]:
    if len(line) > _LONGEST_LINE:
        return tuple(re.findall(r"\w+|[^\s\"']", line)), state
    closer, dropped, is_open = state
    tokens: list[str] = []
    while line:
        if closer:
            inside, line, closed = _until(closer, line, escapes=language.grammar != "go")
            if not dropped and inside.strip():
                tokens.append(_string(inside.strip()))
            if not closed:
                break
            closer, dropped = "", False
        found = _scanner(language).findall(line)
        line = ""
        if found and (opened := _opened(language, found[-1])):
            opener, closer, dropped = opened
            line = found.pop()[len(opener) :] if closer else found.pop()[:0]
            if language is PYTHON and closer and not (tokens or is_open) and found in ([], ["r"]):
                found, dropped = [], True
        tokens += [_string(t[1:-1]) if t[0] in "\"'" and len(t) > 1 else t for t in found]
    if tokens:
        is_open = language is PYTHON and tokens[-1] in _OPEN_EXPRESSION
    return tuple(tokens), (closer, dropped and bool(closer), is_open)


def _opened(language: Language, last: str) -> tuple[str, str, bool] | None:
    """The opener that `last` starts with, its closer, and whether the text inside is dropped."""
    if language.block_comment and last.startswith(language.block_comment[0]):
        return (*language.block_comment, True)
    if last.startswith(language.line_comments):
        return "", "", True
    quote = next((quote for quote in language.long_quotes if last.startswith(quote)), None)
    return (quote, quote, False) if quote else None


def _until(closer: str, line: str, *, escapes: bool) -> tuple[str, str, bool]:
    at = line.find(closer)
    while escapes and at > 0 and closer[0] in "\"'`" and _is_escaped(line, at):
        at = line.find(closer, at + 1)
    return (line, "", False) if at < 0 else (line[:at], line[at + len(closer) :], True)


def _is_escaped(line: str, at: int) -> bool:
    start = at
    while start and line[start - 1] == "\\":
        start -= 1
    return (at - start) % 2 == 1


def _string(content: str) -> str:
    return '"' + content.replace("\\'", "'").replace('\\"', '"')
