import random

import pytest
from lsprotocol.types import Position, Range, TextDocumentContentChangePartial

from waypost_server.lsp.text import Text

PIECES = ["a", " ", "é", "€", "😀", "\f", "\u2028", "\x85", "\n", "\n"]


@pytest.mark.parametrize(
    ("encoding", "codec", "width"),
    [("utf-8", "utf-8", 1), ("utf-16", "utf-16-le", 2), ("utf-32", "utf-32-le", 4)],
)
def test_the_servers_copy_stays_equal_to_the_editors(encoding, codec, width):
    def position(before):
        return Position(before.count("\n"), len(before.rpartition("\n")[2].encode(codec)) // width)

    chance, theirs, ours = random.Random(3), "", Text.of("", encoding)
    for _ in range(2000):
        start = chance.randint(0, len(theirs))
        end = min(len(theirs), start + chance.randint(0, 5))
        typed = "".join(chance.choices(PIECES, k=chance.randint(0, 5)))
        sent = typed.replace("\n", chance.choice(["\n", "\r\n"]))
        replaced = Range(position(theirs[:start]), position(theirs[:end]))

        ours = ours.edited(TextDocumentContentChangePartial(replaced, sent))
        theirs = theirs[:start] + typed + theirs[end:]

        assert "\n".join(ours.lines) == theirs


def test_a_position_past_an_end_means_that_end():
    text = Text.of("é\nb", "utf-16")

    assert [text.locate(Position(*at)) for at in [(0, 9), (7, 0)]] == [(0, 1), (1, 1)]
