"""Finding other copies of a passage cheaply: by its names first, and by its grams only then."""

from typing import NamedTuple

from waypost.repo.text.source import SourceText
from waypost.tripwires.fingerprint import Part
from waypost.tripwires.grams import is_name
from waypost.tripwires.matching import Passage

_RARE_NAMES = 2
# A file with half of the grams has at least about half of the names.
_NAME_SHARE = 0.5
_MARGIN = 25


class Sample(NamedTuple):
    """A part, and the names on some lines that match it, the longest first."""

    part: Part
    names: list[str]

    @classmethod
    def of(cls, part: Part, text: SourceText, found: list[Passage]) -> "Sample":
        names: set[str] = set()
        for passage in found:
            lines = text.tokens[passage.start - 1 : passage.end]
            for line, grams in zip(lines, part.grams.by_line(lines), strict=True):
                if not passage.grams.isdisjoint(grams):
                    names.update(w for w in part.grams.words(line) if w.isidentifier())
        significant = [name for name in names if is_name(name)] or [
            name for name in names if name != "_"
        ]
        return cls(part, sorted(significant, key=lambda name: (-len(name), name)))

    @property
    def rare_names(self) -> list[str]:
        """What to search a repository for."""
        return self.names[:_RARE_NAMES]

    def share_in(self, text: SourceText) -> float:
        """How many of the names a file has, if the part applies to it."""
        found = sum(name in text.text for name in self.names) / len(self.names) if self.names else 1
        return found * self.part.applies_to(text.path)

    def could_be_in(self, text: SourceText) -> bool:
        return self.share_in(text) >= _NAME_SHARE

    def excerpt(self, text: SourceText) -> SourceText | None:
        """The lines of a file that could hold a copy. None if it plainly has none."""
        if not self.could_be_in(text):
            return None
        present = [name for name in self.names if name in text.text]
        if not present:
            return text
        reach, rarest = self.part.lines + _MARGIN, min(present[:5], key=text.text.count)
        near: set[int] = set()
        for at, line in enumerate(text.lines):
            if rarest in line:
                near.update(range(max(at - reach, 0), min(at + reach, len(text.lines))))
        if 2 * len(near) > len(text.lines):
            return text
        return SourceText(text.path, "\n".join(text.lines[at] for at in sorted(near)))
