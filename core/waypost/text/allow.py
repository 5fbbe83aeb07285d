"""`waypost: allow ID reason`: a comment that lets a dead end's code stand in one place."""

import re

from waypost.privacy.display import one_line
from waypost.text.languages import comment_marks, language_of
from waypost.text.source import SourceText

_MARK = "waypost: allow"

# A passage may start a line or two into the statement that the comment was put above.
_CODE_LINES_ABOVE = 2


def allow_line(path: str, id: str, reason: str, indent: str = "") -> str | None:
    """The comment in the file's own syntax, with no line end. None where there are no comments."""
    marks = comment_marks(language_of(path))
    return marks and indent + _comment(id, reason, *marks)


def _comment(id: str, reason: str, opener: str, closer: str) -> str:
    text = one_line(f"{_MARK} {id} {reason}").rstrip("\\ ")
    if closer:
        return f"{opener} {text.replace(closer, ' '.join(closer))} {closer}"
    return f"{opener} {text.replace('?>', '? >')}"


def allow_above(text: SourceText, id: str, reason: str, line: int) -> tuple[int, str] | None:
    """The comment that allows the code on a line, and the line above which it changes nothing."""
    from waypost.text.comments import spot_above

    spot = spot_above(text, line)
    return spot and (spot.line, spot.indent + _comment(id, reason, spot.opener, spot.closer))


def is_allowed(text: SourceText, id: str, start: int, end: int, *, exact: bool = True) -> bool:
    """Whether the comment is on those lines, just above them, or above their statement."""
    if id not in text.text:
        return False
    if _has_comment(text, id, start, end, 0 if exact else _CODE_LINES_ABOVE):
        return True
    from waypost.text.comments import spot_above

    spot = spot_above(text, start)
    return spot is not None and _has_comment(text, id, spot.line, spot.line, 0)


def _has_comment(text: SourceText, id: str, start: int, end: int, slack: int) -> bool:
    """On the lines, or among the comments above them, past at most `slack` lines of code."""
    first = start - 1
    while first and (slack or not text.tokens[first - 1] or _is_alone(text.lines[first - 1])):
        first -= 1
        slack -= bool(slack and text.tokens[first])
    comment = rf"(?i)waypost:\s*allow\s+{re.escape(id)}(?![\w-]|\.\w)"
    return any(re.search(comment, line) for line in text.lines[first:end])


def _is_alone(line: str) -> bool:
    """Whether the line is such a comment. In HTML's scripts the tokenizer takes it for code."""
    return bool(re.match(rf"\W*{_MARK}", line))
