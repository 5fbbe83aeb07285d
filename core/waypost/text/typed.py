"""A text that someone is typing in. Each version reuses what was worked out for the last."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from waypost.text.source import SourceText, common_start
from waypost.text.tokens import START, State, TokenLine, scan_from


class TypedText(SourceText):
    """`lines` are an editor's: the last is empty if the text ends with a line end."""

    def __init__(self, path: str, lines: Sequence[str], last: "TypedText | None" = None) -> None:
        super().__init__(path, "\n".join(lines))
        if not lines[0].startswith("\ufeff"):
            self.lines = list(lines if lines[-1] else lines[:-1])
        self._scanned: tuple[list[str], list[TokenLine], list[State]] = (
            last._scanned if last and last.path == path else ([], [], [])
        )

    @cached_property
    def tokens(self) -> list[TokenLine]:
        """Scanned from the first changed line, until a line after the last is entered as before."""
        old_lines, old_tokens, old_states = self._scanned
        head = common_start(self.lines, old_lines)
        tail = common_start(self.lines[head:][::-1], old_lines[head:][::-1])
        tokens, states = old_tokens[:head], old_states[:head]
        rest = islice(self.lines, head, None)
        for line_tokens, state in scan_from(self.path, rest, states[-1] if head else START):
            tokens.append(line_tokens)
            states.append(state)
            left = len(self.lines) - len(tokens)
            if 0 < left < tail and old_states[-left - 1] == state:
                tokens += old_tokens[-left:]
                states += old_states[-left:]
                break
        self._scanned = self.lines, tokens, states
        return tokens
