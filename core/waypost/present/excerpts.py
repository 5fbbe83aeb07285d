"""What is quoted of a long record: its decision, and the passages that match. Pure."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import log
from typing import NamedTuple

# The heading of the part of a document that says what was decided.
OUTCOME = r"(?im)^#+ +(?:decision|outcome|decision outcome) *$"

_PASSAGE_CHARS = 360
# The characters of the decision, and the number of passages that match, in each larger excerpt.
_SIZES = ((0, 1), (600, 1), (1_200, 3))
# An excerpt that is more of the body than this saves too little.
_MOST_OF_THE_BODY = 0.75
# Where a paragraph is best cut: before an item or a row, after a sentence, between lines or words.
_CUTS = (r"\n(?= *(?:[-*+|]|\d+\.) )|(?<=[.!?])\s|(?<=。)", r"\n", r" ")
# A passage that names the file outweighs a few shared words.
_NAMES_THE_FILE = 10


class Occasion(NamedTuple):
    """Why records are being given."""

    words: Sequence[str] = ()  # the stems of a query's content words
    paths: Sequence[str] = ()


class Excerpts(NamedTuple):
    texts: list[str]  # from the shortest
    has_match: bool


class _Passage(NamedTuple):
    heading: str
    text: str


def excerpts(title: str, body: str, occasion: Occasion) -> Excerpts:
    """A short body has none."""
    if len(body) <= 2 * _PASSAGE_CHARS:
        return Excerpts([], False)
    passages = list(_passages(body))
    start = next((n for n, p in enumerate(passages) if re.fullmatch(OUTCOME, p.heading)), 0)
    lengths = list(accumulate(len(passage.text) for passage in passages[start:]))
    matching = _matching(passages, title, occasion)
    fewest = 2 if any(p.text.endswith(":") for p in passages[start : start + 1]) else 1
    texts = []
    for chars, count in _SIZES if matching else _SIZES[1:2]:
        decision = range(start, start + max(sum(length <= chars for length in lengths), fewest))
        texts.append(_joined(passages, {*decision, *matching[:count]}))
    texts = [text for text in dict.fromkeys(texts) if len(text) <= _MOST_OF_THE_BODY * len(body)]
    return Excerpts(texts, bool(matching and texts))


def _passages(body: str) -> Iterator[_Passage]:
    """Paragraphs, and parts of long ones. Code is quoted without its fences."""
    heading, lines, is_code = "", list[str](), False
    for line in (*body.split("\n"), ""):
        is_fence = line.lstrip().startswith(("```", "~~~"))
        is_heading = not is_code and bool(re.match(r"#{1,6} ", line))
        if line.strip() and not (is_fence or is_heading):
            lines.append(line)
            continue
        yield from (_Passage(heading, part) for part in _parts("\n".join(lines)))
        heading, lines, is_code = line.strip() if is_heading else heading, [], is_code != is_fence


def _parts(text: str) -> Iterator[str]:
    at = 0
    while len(text) - at > _PASSAGE_CHARS:
        window = text[at : at + _PASSAGE_CHARS]
        cuts = ([found.end() for found in re.finditer(cut, window)] for cut in _CUTS)
        end = next((ends[-1] for ends in cuts if ends), _PASSAGE_CHARS)
        yield window[:end].rstrip()
        at += end
    if text[at:]:
        yield text[at:]


def _matching(passages: Sequence[_Passage], title: str, occasion: Occasion) -> list[int]:
    """The best first. A word counts for more the fewer passages have it."""
    asked, paths = occasion
    names = {path.rpartition("/")[2] for path in paths if "." in path}
    scores = [float(_NAMES_THE_FILE * any(name in p.text for name in names)) for p in passages]
    if asked:
        from waypost.text.words import words

        shared = [set(words(f"{p.heading} {p.text}")).intersection(asked) for p in passages]
        having, titled = Counter(word for found in shared for word in found), set(words(title))
        for number, found in enumerate(shared):
            if len(found) > 1 or found - titled:
                scores[number] += sum(log(1 + len(shared) / having[w]) for w in sorted(found))
    floor = max(scores, default=0) / 2
    return sorted((n for n, score in enumerate(scores) if score > floor), key=lambda n: -scores[n])


def _joined(passages: Sequence[_Passage], chosen: set[int]) -> str:
    """In the document's order, each under its heading, with a mark for each gap."""
    lines, heading, expected = list[str](), "", 0
    for number, passage in enumerate(passages):
        if number in chosen:
            lines += ["…"] if lines and number != expected else []
            lines += [passage.heading] if passage.heading != heading else []
            lines.append(passage.text)
            heading, expected = passage.heading, number + 1
    return "\n".join(lines)
