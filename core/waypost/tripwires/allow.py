"""`waypost: allow ID reason`: a comment that lets a dead end's code stand in one place."""

import re

from waypost.privacy.display import one_line
from waypost.repo.text.languages import language_of
from waypost.repo.text.source import SourceText

_MARK = "waypost: allow"
# A passage may start a line or two into the statement that the comment was put above.
_CODE_LINES_ABOVE = 2


def allow_line(path: str, id: str, reason: str, indent: str = "") -> str | None:
    """The comment in the file's own syntax, with no line end. None where there are no comments."""
    language = language_of(path)
    text = one_line(f"{_MARK} {id} {reason}").rstrip("\\ ")
    if language.line_comments:
        return f"{indent}{language.line_comments[0]} {text.replace('?>', '? >')}"
    if language.block_comment:
        opener, closer = language.block_comment
        return f"{indent}{opener} {text.replace(closer, ' '.join(closer))} {closer}"
    return None


def is_allowed(text: SourceText, id: str, start: int, end: int, *, exact: bool = True) -> bool:
    """Whether the comment is on those lines, or among the comments just above them."""
    if id not in text.text:
        return False
    first, slack = start - 1, 0 if exact else _CODE_LINES_ABOVE
    while first and (slack or not text.tokens[first - 1]):
        first -= 1
        slack -= bool(text.tokens[first])
    comment = rf"(?i)waypost:\s*allow\s+{re.escape(id)}(?![\w-]|\.\w)"
    return any(re.search(comment, line) for line in text.lines[first:end])
