"""Which decision record replaces which. Either of the two may say so."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from waypost.records.record import Status
from waypost.sources.adr import names
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.document import Document
from waypost.sources.adr.markup import LINE_CHARS, plain
from waypost.sources.adr.mentions import link_targets
from waypost.sources.adr.status import AdrStatus


class Succession:
    def __init__(self, documents: Sequence[Document], statuses: Mapping[str, AdrStatus]) -> None:
        self._documents = documents
        self._statuses = statuses
        self._by_name: dict[str, list[str]] = {}
        for document in documents:
            name = names.name_of(document.path)
            for key in {name.lower(), names.number_of(name) or name.lower()}:
                self._by_name.setdefault(key, []).append(document.path)

    def of_own_accord(self, document: Document) -> list[str]:
        """The successors that the record itself names."""
        status = self._statuses[document.path]
        texts = [text for f in document.labelled(words.SUCCESSOR_LABELS) for text in f.values[:5]]
        if status.value == Status.SUPERSEDED:
            texts += _after(words.STATUSES[Status.SUPERSEDED], status.written) or status.written[:1]
        found = self._resolved(texts, document)
        if status.value == Status.SUPERSEDED and not found:
            prose = [line.text for line in document.lines if not line.code]
            found = self._resolved(_after(words.SUCCESSOR_LABELS, prose), document)
        return found

    def predecessors(self, document: Document) -> list[str]:
        """A proposal replaces nothing yet."""
        if self._statuses[document.path].value in (Status.CANDIDATE, Status.REJECTED):
            return []
        fields = document.labelled(words.PREDECESSOR_LABELS)
        texts = [text for field in fields for text in field.values[:5]]
        texts += [
            text
            for field in document.labelled(f"{words.STATUS_LABELS}, links")
            for text in _after(words.PREDECESSOR_LABELS, field.values[:12])
            if not words.mentions(words.SUCCESSOR_LABELS, text)
        ]
        return self._resolved(texts, document)

    def _resolved(self, texts: Sequence[str], source: Document) -> list[str]:
        whole = (
            text[:LINE_CHARS] for text in texts if not words.mentions(words.IN_PART, plain(text))
        )
        found = (path for text in whole for path in self._named(text, source.path))
        return [path for path in dict.fromkeys(found) if path != source.path]

    def _named(self, text: str, source: str) -> Iterator[str]:
        """The records that a text names: by link if there is one, else by file name, else by
        number.
        """
        targets = list(link_targets(text, source))
        if linked := [path for path in targets if path in self._statuses]:
            yield from linked
            return
        tokens = [*map(posixpath.basename, targets), *re.findall(r"[\w+-]+", text)]
        stems = [token.lower().partition(".")[0] for token in tokens if not token.isdigit()]
        keys = [stem for stem in stems if stem in self._by_name and re.search(r"[-_\d]", stem)]
        for key in keys or _numbers(plain(text)):
            paths = self._by_name.get(key, [])
            near = [p for p in paths if posixpath.dirname(p) == posixpath.dirname(source)]
            if len(near or paths) == 1:
                yield (near or paths)[0]


def _after(labels: str, lines: Sequence[str]) -> list[str]:
    """Each line that has one of the labels, and the next where the sentence runs on."""
    return [
        f"{line} {following}" if re.search(r"(?:\bby|:)\W*$", line[-20:]) else line
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
        if words.mentions(labels, line[:LINE_CHARS])
    ]


def _numbers(text: str) -> list[str]:
    """The numbers of records in a text, and not of dates, versions or pull requests."""
    text = re.sub(r"\d+[-./]\d+[-./]\d+|\S+://\S+|(?i:(?:PR|issue) *#?\d+)", " ", text)
    numbers = re.findall(r"(?i)adr[-_ #]*(?:[a-z]+-)?(\d+)", text)
    bare = r"(?:^\W*|\b(?:by|and|supersedes|replaces) \W*|, )(\d+)(?![\w-]|\.\d)"
    return [number.lstrip("0") or "0" for number in numbers or re.findall(bare, text, re.I)]
