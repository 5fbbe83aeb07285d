"""A file's blocks, read from its indentation, so that it works in any language and in code
that does not parse."""

from collections.abc import Iterator

from waypost.text.languages import language_of
from waypost.text.source import SourceText
from waypost.text.tokens import TokenLine, token_set

# At the depth of an open block, these go on with it rather than start another.
_CONTINUING = token_set(") ] } { > end else elif elsif except finally catch rescue where")
_CONTROL = token_set(
    "if else elif elsif unless for foreach while until do loop switch case default match when "
    "try catch except finally with using return yield throw raise await defer go select new "
    "assert @ . ( [ {"
)
FUNCTION_WORDS = token_set("def fn fun func function")
TYPE_WORDS = token_set(
    "class struct enum union interface trait impl type module mod namespace object record"
)
_DECLARING = FUNCTION_WORDS | TYPE_WORDS
_BINDING = token_set("const let var val")
_NO_NAME = _DECLARING | _BINDING | {"async", "pub", "mut"}


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(8))


def is_word(token: str) -> bool:
    return token[0].isalpha() or token[0] == "_"


def defined_name(tokens: TokenLine) -> str | None:
    """The name that a block's first line defines, if it looks like a definition."""
    if not tokens or tokens[0] in _CONTROL:
        return None
    if tokens[:2] == ("func", "(") and ")" in tokens:
        tokens = tokens[tokens.index(")") + 1 :]
    for before, token, after in zip(("", *tokens), tokens, (*tokens[1:], ""), strict=False):
        if not is_word(token) or token in _NO_NAME:
            continue
        if (before in _DECLARING and after not in (".", "*")) or before in _BINDING:
            return token
        if after in ("(", "=", "[") or (after == ":" and not before):
            return token
    return next((token for token in tokens if is_word(token) and token not in _NO_NAME), None)


class Outline:
    """Lines count from 0. A block is a line, the deeper lines below it, and its closer."""

    def __init__(self, source: SourceText) -> None:
        self._tokens = tokens = source.tokens
        self._names: dict[int, str | None] = {}
        self.parent = [-1] * len(tokens)
        self.last = list(range(len(tokens)))
        language = language_of(source.path)
        has_labels = "//" in language.line_comments
        opened: list[tuple[int, int]] = []
        previous = 0
        for at, (line, words) in enumerate(zip(source.lines, tokens, strict=True)):
            if words and not (opened and _ignores_indentation(line, words, has_labels)):
                depth = indent_of(line)
                continues = words[0] in _CONTINUING
                while opened and opened[-1][0] >= depth + continues:
                    self.last[opened.pop()[1]] = previous
                self.parent[at] = opened[-1][1] if opened else -1
                if not (opened and opened[-1][0] == depth):
                    opened.append((depth, at))
            elif opened:
                self.parent[at] = opened[-1][1]
            previous = at if words else previous
        for _, first in opened:
            self.last[first] = previous

    def around(self, line: int) -> Iterator[int]:
        """The first lines of the blocks that hold this line, from the inside out."""
        while (line := self.parent[line]) >= 0:
            yield line

    def name_at(self, line: int) -> str | None:
        if self.last[line] > line and line not in self._names:
            self._names[line] = defined_name(self._tokens[line])
        return self._names.get(line)

    def definitions_around(self, line: int) -> list[int]:
        return [first for first in self.around(line) if self.name_at(first)]

    def past_decorators(self, line: int, limit: int) -> int:
        """The heading that the decorators at this line lead to, if it is within the limit."""
        at = line
        while at <= limit and (not self._tokens[at] or self._is_decorator(at)):
            at = self.last[at] + 1
        return at if at <= limit else line

    def with_decorators(self, heading: int) -> int:
        first = heading
        for at in range(heading - 1, -1, -1):
            if self._tokens[at] and self.parent[at] <= self.parent[heading]:
                if not self._is_decorator(at):
                    break
                first = at
        return first

    def _is_decorator(self, line: int) -> bool:
        tokens = self._tokens[line]
        return tokens[0] == "@" or tokens[:2] == ("#", "[")


def _ignores_indentation(line: str, tokens: TokenLine, has_labels: bool) -> bool:
    """Preprocessor lines, labels and the inside of long strings sit at the margin."""
    if tokens[0][0] == '"':
        return line.lstrip()[0] not in "\"'" or line.lstrip().startswith('"""')
    is_label = has_labels and tokens[1:] == (":",)
    return is_label or (tokens[0] == "#" and tokens[1:2] != ("[",))
