"""The places in one file that could be a pin's code, and how much of its signature each one has."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice

from waypost.pins.analysis.code import NEIGHBOURS, Code, Span
from waypost.pins.analysis.features import EVERY_RANK, MARK_BITS, OWN, Bag
from waypost.pins.anchor.signature import Signature

# With these, the true place is among the spans for 766 of the benchmark's 771 living pins.
_PEAKS = 5
_COMMON_LINES = 100  # a feature on more lines than this points nowhere
_NAMESAKE_LINES = 300
_MOST_COPIES = 200
_MOST_GROWTH = 6
_SHORT_BLOCK = 8
_BLOCK_BONUS, _EDGE_WORTH, _SIZE_WORTH = 0.15, 0.2, 0.1
_MOST_STEPS = 8
_STEPS = [
    *((step, 0) for step in range(-4, 5)),
    *((0, step) for step in range(-4, 5)),
    *((step, step) for step in range(-2, 3)),
]


class BagMatch:
    """One bag, looked for in one file."""

    def __init__(self, bag: Bag, code: Code) -> None:
        self._code = code
        self._limit = (bag.top_rank + 1) << MARK_BITS
        self._weights = {
            feature: weight
            for mark, weight in bag.weights.items()
            for feature in code.features_by_mark.get(mark, ())
            if feature < self._limit
        }
        self._is_whole = bag.top_rank == EVERY_RANK
        self.total = sum(bag.weights.values())
        self._own = sum(weight == OWN for weight in bag.weights.values())

    def likeness(self, lines: Iterable[int]) -> float:
        """How alike the lines are to the pinned ones.

        From 0 to 1. What the lines lack counts twice as much as what they have gained.
        """
        found = self._features(lines)
        if not self.total:
            return float(not found)
        shared = sum(map(self._weights.__getitem__, self._weights.keys() & found))
        gained = sum(map(self._code.weights.__getitem__, found.difference(self._weights)))
        return min(1, 3 * shared / (2 * self.total + shared + gained))

    def recall(self, lines: Iterable[int]) -> float:
        """The share of the bag that these lines have."""
        shared = self._weights.keys() & self._features(lines)
        return min(1, sum(map(self._weights.__getitem__, shared)) / (self.total or 1))

    def own(self, lines: Iterable[int]) -> float:
        """Their share of what nothing else in the pin's file had, less if that was little."""
        found = sum(self._weights.get(feature) == OWN for feature in self._features(lines))
        return min(1, found / (self._own + 2))

    def peaks(self, size: int, count: int) -> Iterator[Span]:
        """The runs of up to `size` lines that have the most of the bag, rare features first."""
        scores: dict[int, float] = {}
        for feature, weight in self._weights.items():
            lines = self._code.lines_with[feature]
            if len(lines) <= _COMMON_LINES:
                for line in lines:
                    scores[line] = scores.get(line, 0) + weight / len(lines) ** 0.5
        lines = sorted(scores)
        for _ in range(count):
            if not lines:
                return
            sums = [0, *accumulate(map(scores.__getitem__, lines))]
            ends = [bisect_left(lines, line + size) for line in lines]
            windows = [sums[end] - sums[at] for at, end in enumerate(ends)]
            best = windows.index(max(windows))
            yield Span(lines[best], lines[ends[best] - 1])
            del lines[best : ends[best]]

    def _features(self, lines: Iterable[int]) -> set[int]:
        found: set[int] = set().union(*map(self._code.features.__getitem__, lines))
        return found if self._is_whole else set(filter(self._limit.__gt__, found))


class Matches:
    """One signature, looked for in one file."""

    def __init__(self, signature: Signature, code: Code) -> None:
        self.signature = signature
        self.code = code
        self.body, self.comments, self.head, self.above, self.below, self.scope = (
            BagMatch(bag, code) for bag in signature.bags
        )
        self.copies = list(islice(code.copies(signature.checksum), _MOST_COPIES))
        self._fits: dict[Span, float] = {}

    def spans(self, hints: Iterable[Span] = ()) -> set[Span]:
        """Exact copies, and the best-fitting lines around each sign of the code."""
        found = set(self.copies)
        for seed in filter(None, map(self.code.trimmed, {*hints, *self._seeds()})):
            if not any(2 * seed.shared(copy) > seed.size for copy in self.copies):
                found.add(self._grown(seed))
        return found

    def _seeds(self) -> Iterator[Span]:
        size = self.signature.core.size
        yield from self.body.peaks(size, _PEAKS)
        if self.signature.shape.is_block:
            yield from self.head.peaks(1, _PEAKS)
        else:
            yield from (Span(s.last + 1, s.last + size) for s in self.above.peaks(NEIGHBOURS, 1))
            yield from (Span(s.first - size, s.first - 1) for s in self.below.peaks(NEIGHBOURS, 1))
        for heading in self.code.definitions.get(self.signature.name, ())[:_PEAKS]:
            namesake = self.code.block(heading)
            if self.signature.shape.is_block:
                yield namesake
            line = max(namesake.lines[:_NAMESAKE_LINES], key=lambda at: self.body.recall([at]))
            yield Span(line, line)

    def _grown(self, seed: Span) -> Span:
        """A block stays a block, unless it is short and plain lines fit clearly better."""
        blocks = self._blocks_around(seed) if self.signature.shape.is_block else []
        block = max(blocks, key=self._fit, default=None)
        if block and self.signature.core.size > _SHORT_BLOCK:
            return block
        lines = self._refined(seed)
        return block if block and self._fit(block) + _BLOCK_BONUS >= self._fit(lines) else lines

    def _blocks_around(self, seed: Span) -> list[Span]:
        outline = self.code.outline
        middle = (seed.first + seed.last) // 2
        headings = sorted({seed.first, *outline.around(seed.first), *outline.around(middle)})
        longest = _MOST_GROWTH * (self.signature.core.size + _SHORT_BLOCK)
        blocks = [block for block in map(self.code.block, headings) if 1 < block.size <= longest]
        if self.signature.shape.is_decorated:
            return [Span(outline.with_decorators(first), last) for first, last in blocks]
        return blocks

    def _refined(self, span: Span) -> Span:
        """Moves either end, or both, for as long as the span fits better."""
        tokens = self.code.tokens
        for _ in range(_MOST_STEPS):
            near = [
                Span(first, last)
                for first, last in ((span.first + a, span.last + b) for a, b in _STEPS)
                if 0 <= first <= last < len(tokens) and tokens[first] and tokens[last]
            ]
            best = max(near, key=self._fit)
            if self._fit(best) <= self._fit(span):
                break
            span = best
        return span

    def _fit(self, span: Span) -> float:
        """Chooses between overlapping spans. Whether one is the code at all is for `evidence`."""
        if span not in self._fits:
            code, sizes = self.code, (span.size, self.signature.core.size)
            above = self.above.likeness(code.above(span))
            below = self.below.likeness(code.below(span))
            edges = self.head.likeness([code.heading(span)]) + above + below + (above == below == 1)
            body = self.body.likeness(code.code_lines(span))
            self._fits[span] = body + _EDGE_WORTH * edges + _SIZE_WORTH * min(sizes) / max(sizes)
        return self._fits[span]
