"""One line of a `.gitignore` as a regular expression that matches just what git matches.

pathspec differs from git on classes, escapes and folders, and its expressions can take exponential
time. Here every wildcard but the last is atomic, so a cloned rule needs no limit on its length.
"""

import re
from typing import NamedTuple

# A folder's path is matched with this after it.
FOLDER_MARK = b"\0"

_TOKEN = rb"(?s)\*+|\\.|\[[!^]?+\]?+(?:\[:[^\]]*:\]|\\.|[^\]\\])*+\]|."
_MEMBER = rb"(?s)\[:([^\]]*):\]|\\?(.)(?:-\\?(.))?"
_CLASSES = {
    b"alnum": rb"a-zA-Z0-9",
    b"alpha": rb"a-zA-Z",
    b"blank": rb" \t",
    b"cntrl": rb"\x01-\x1f\x7f",
    b"digit": rb"0-9",
    b"graph": rb"!-~",
    b"lower": rb"a-z",
    b"print": rb" -~",
    b"punct": rb"!-/:-@\[-`{-~",
    b"space": rb" \t\n\r",
    b"upper": rb"A-Z",
    b"xdigit": rb"0-9a-fA-F",
}
_CHARACTER, _FOLDERS = rb"[^/\0]", rb"(?:[^/]*/)"


class Rule(NamedTuple):
    regex: bytes  # for `fullmatch` on the UTF-8 of a path from the root
    ignores: bool  # false for a `!` line


def rule_of(line: str) -> Rule:
    """The line is no comment. Raises `ValueError` for a line that git passes over."""
    glob = line.rstrip(" ")
    if glob != line and (len(glob) - len(glob.rstrip("\\"))) % 2:
        glob += " "  # the first of the spaces was escaped
    ignores, is_folder = glob[0] != "!", glob[-1] == "/"
    glob = glob.removeprefix("!").removesuffix("/")
    anchored = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
    regex = _path_regex(anchored.encode(errors="replace"))
    return Rule(regex + (rb"\0" if is_folder else rb"\0?"), ignores)


def _path_regex(glob: bytes) -> bytes:
    names: list[list[bytes]] = [[]]
    for token in re.findall(_TOKEN, glob):
        if token in (b"/", rb"\/"):
            names.append([])
        else:
            names[-1].append(token)
    if not all(names):
        raise ValueError("a name in it is empty")
    runs = [b""]  # of names, between one `**` and the next
    for name in names:
        if len(name) == 1 and name[0].startswith(b"**"):
            runs.append(b"")
        else:
            runs[-1] += _name_regex(name) + b"/"
    runs[-1] = runs[-1][:-1] or _CHARACTER + b"+"
    return _with_gaps(runs, _FOLDERS)


def _name_regex(tokens: list[bytes]) -> bytes:
    runs = [b""]
    for token in tokens:
        if token.startswith(b"*"):
            runs.append(b"")
        else:
            runs[-1] += _character_regex(token)
    return _with_gaps(runs, _CHARACTER)


def _with_gaps(runs: list[bytes], filler: bytes) -> bytes:
    """The runs with any amount of filler between. The earliest place for each is always best."""
    if len(runs) == 1:
        return runs[0]
    middle = b"".join(b"(?>%b*?%b)" % (filler, run) for run in runs[1:-1])
    return b"%b%b%b*%b" % (runs[0], middle, filler, runs[-1])


def _character_regex(token: bytes) -> bytes:
    if token in (b"[", b"\\"):
        raise ValueError("it ends in a backslash" if token == b"\\" else "a `[` is never closed")
    if token == b"?":
        return _CHARACTER
    if token[:1] != b"[":
        return re.escape(token[-1:])
    is_negated = token[1:2] in b"!^"
    members = b"".join(map(_member_regex, re.finditer(_MEMBER, token[1 + is_negated : -1])))
    return rb"(?![/\0])(?-i:[%b%b])" % (b"^" if is_negated else b"", members)


def _member_regex(member: re.Match[bytes]) -> bytes:
    name, first, last = member.groups()
    if name is None:
        return rb"\x%02x-\x%02x" % (ord(first), ord(max(first, last or first)))
    if name not in _CLASSES:
        raise ValueError("it names a class of characters that git does not have")
    return _CLASSES[name]
