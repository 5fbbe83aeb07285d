"""Fitting pieces of text into a budget. Pure: the same pieces give the same choice."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

_PLAIN = b"abcdefghijklmnopqrstuvwxyz "
_UNLIMITED = 1 << 60
# Of a section's share, titles may take this much before any reason is given.
_TITLES_FIRST = 0.7
# A piece may always grow this long, however little room a more relevant one has.
_SHORT_PIECE = 800


class Piece(NamedTuple):
    section: str
    id: str
    forms: Sequence[str]  # each whole in itself, from the shortest
    worth: float | None = None  # its relevance, if it is ranked against other pieces
    reason: int = 1  # the form that first shows why it is offered


def estimate_tokens(text: str) -> int:
    return -(-_thirds(text) // 3)


def _thirds(text: str) -> int:
    """A third of a token for a small letter or a space, and a whole one for any other ASCII
    character. Beyond ASCII, two thirds for each UTF-8 byte: a Chinese character counts two."""
    data = text.encode(errors="replace")
    ascii_bytes = len(text.encode("ascii", errors="ignore"))
    plain = len(data) - len(data.translate(None, _PLAIN))
    return plain + 3 * (ascii_bytes - plain) + 2 * (len(data) - ascii_bytes)


class Budget(NamedTuple):
    chars: int
    thirds: int = _UNLIMITED  # of tokens

    @classmethod
    def of(cls, max_chars: int, max_tokens: int | None) -> "Budget":
        return cls(max_chars) if max_tokens is None else cls(max_chars, 3 * max_tokens)

    @property
    def overdrawn(self) -> bool:
        return min(self) < 0

    def less(self, text: str, refund: str = "") -> "Budget":
        return self.spend(*self.price(text, refund))

    def price(self, text: str, refund: str = "") -> tuple[int, int]:
        counts_tokens = self.thirds < _UNLIMITED >> 20
        return len(text) - len(refund), _thirds(text) - _thirds(refund) if counts_tokens else 0

    def covers(self, chars: int, thirds: int) -> bool:
        return chars <= self.chars and thirds <= self.thirds

    def spend(self, chars: int, thirds: int) -> "Budget":
        return Budget(self.chars - chars, self.thirds - thirds)

    def part(self, share: float) -> "Budget":
        return Budget(int(self.chars * share), int(self.thirds * share))


def fit(
    pieces: Sequence[Piece], shares: Mapping[str, int], headings: Mapping[str, str], budget: Budget
) -> dict[int, str]:
    """The form chosen for each piece that fits, by its position. Earlier pieces matter more.

    Each section first spends its own share: on titles, its first piece's reason, and summaries.
    What is left goes to more titles and summaries, wherever they are. Ranked pieces then grow in
    proportion to their worth, and none outgrows a better one that is cut short.
    """
    filling = _Filling(pieces, headings, budget)
    sections = dict.fromkeys(piece.section for piece in pieces)
    total = sum(shares[section] for section in sections) or 1
    for section in sections:
        own = [number for number, piece in enumerate(pieces) if piece.section == section]
        share = shares[section] / total
        spare = filling.grow(own, 0, budget.part(share * _TITLES_FIRST))
        rest = budget.part(share * (1 - _TITLES_FIRST))
        spare = Budget(spare.chars + rest.chars, spare.thirds + rest.thirds)
        for level in range(1, pieces[own[0]].reason + 1):
            spare = filling.grow(own[:1], level, spare)
        filling.grow(own, 0, filling.grow(own, 1, spare))
    steps = sorted(
        (len(form) / piece.worth if piece.worth and level > 1 else level, number, level)
        for number, piece in enumerate(pieces)
        for level, form in enumerate(piece.forms)
    )
    before = None
    while before != filling.room:  # a piece that is whole at last lets lesser ones grow
        before = filling.room
        for _, number, level in steps:
            if filling.levels.get(number, -1) == level - 1:
                filling.grow([number], level, filling.room)
    return {
        number: pieces[number].forms[filling.levels[number]] for number in sorted(filling.levels)
    }


class _Filling:
    def __init__(self, pieces: Sequence[Piece], headings: Mapping[str, str], room: Budget) -> None:
        self._pieces = pieces
        self._unpaid = dict(headings)
        self.room = room
        self.levels: dict[int, int] = {}

    def grow(self, numbers: Iterable[int], level: int, allowance: Budget) -> Budget:
        """Raise each piece from the level below while it fits. Returns what is not spent."""
        for number in numbers:
            section, _, forms, _, _ = self._pieces[number]
            if self.levels.get(number, -1) != level - 1 or level >= len(forms):
                continue
            if level > 1 and self._outgrows_a_better(number, len(forms[level])):
                continue
            text, refund = self._unpaid[section] + forms[level], forms[level - 1] if level else ""
            chars, thirds = self.room.price(text, refund)
            if allowance.covers(chars, thirds) and self.room.covers(chars, thirds):
                allowance = allowance.spend(chars, thirds)
                self.room = self.room.spend(chars, thirds)
                self._unpaid[section], self.levels[number] = "", level
        return allowance

    def _outgrows_a_better(self, number: int, chars: int) -> bool:
        worth = self._pieces[number].worth
        if worth is None or chars <= _SHORT_PIECE:
            return False
        return any(
            chars * max(better.worth, worth) > len(better.forms[level]) * worth
            for at, better in enumerate(self._pieces[:number])
            if better.worth and (level := self.levels.get(at, -1)) in range(len(better.forms) - 1)
        )
