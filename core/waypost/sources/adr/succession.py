"""Which decision record replaces which. Either of the two may say so."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from waypost.sources.adr import names
from waypost.sources.adr import vocabulary as words
from waypost.sources.adr.document import Document, LabelledValue
from waypost.sources.adr.markup import LINE_CHARS, plain
from waypost.sources.adr.mentions import link_targets
from waypost.sources.adr.status import AdrStatus
from waypost.values.record import Status

_IN_PROSE = (
    r"(?i)^\W*(?:this (?:adr|decision|record|entry) )?(?:supersedes|replaces)\W+(?=adr|\w{0,4}-?\d)"
)
_PARTLY_IN_PROSE = (
    r"(?i)\W*(?:this (?:adr |decision |record |entry )?)?"
    r"(?:(?:partly|partially) (?:supersedes|replaces)|(?:supersedes|replaces)\b.*\b(?:adr|d)\W?\d)"
)
_WHOLE = (
    r"(?:the |all )?(?:whole |entire |previous |earlier |original |old |former )?"
    r"(?:all|decisions?|adrs?|records?|documents?|proposals?|entry|approach|design|whole|entirety)"
)
# On folded text: `supersedes the sandbox in ADR 3`, `ADR 3 for mobile` and `ADR 3, point 2`.
_LIMITED = (
    rf"\b(?:supersedes|replaces) (?!adr ?\d|{_WHOLE} (?:[a-z]+ )?(?:in|of|from) )"
    r"(?:\w+ ){1,9}?(?:in|of|from) (?:the )?(?:adr|d|dec|decision) ?\d"
    r"|\d (?:(?:for(?!.* reasons?\b)|regarding|where|when) \w|(?:decision|point|item|step|rule) \d)"
)
_IS_ONLY_FORESEEN = r"(?i)\b(?:may|might|will|could|would|to be|if|once|until)\b"
_SUCCEEDED_IN_PROSE = r"(?i)\W{0,6}superseded by\W{1,6}(?:adr|\d)"


class Settled(NamedTuple):
    """Each is by a record's key."""

    statuses: dict[str, Status]  # once successors are counted
    replaces: dict[str, list[str]]
    amends: dict[str, list[str]]  # what it replaces only in part


def settle(documents: Sequence[Document], stated: Mapping[str, AdrStatus]) -> Settled:
    succession = _Succession(documents, stated)
    statuses = {key: status.value for key, status in stated.items()}
    named = [(new, d.key) for d in documents for new in succession.of_own_accord(d)]
    claimed = [(d.key, old) for d in documents for old in succession.predecessors(d)]
    # A record that says which part of it was replaced knows better than its successor's one line.
    in_part = [(new, d.key) for d in documents for new in succession.successors_in_part(d)]
    claimed = [pair for pair in claimed if pair not in in_part]
    in_part += [(d.key, old) for d in documents for old in succession.predecessors(d, in_part=True)]
    replaces: dict[str, list[str]] = {}
    replaced: set[str] = set()
    for new, old in dict.fromkeys(named + claimed):
        replaces.setdefault(new, []).append(old)
        if new in replaced and _has_a_cycle(replaces):
            replaces[new].pop()
            continue
        replaced.add(old)
        gives_way = (Status.VERIFIED, Status.RETIRED) if (new, old) in named else (Status.VERIFIED,)
        took_over = stated[new].value not in (Status.CANDIDATE, Status.REJECTED)
        if statuses[old] in gives_way and took_over:
            statuses[old] = Status.SUPERSEDED
    for document in documents:
        if statuses[document.key] == Status.VERIFIED and succession.has_left(document):
            statuses[document.key] = Status.SUPERSEDED
    amends: dict[str, list[str]] = {}
    for new, old in dict.fromkeys(in_part):
        if old not in replaces.get(new, ()):
            amends.setdefault(new, []).append(old)
    return Settled(statuses, replaces, amends)


def _has_a_cycle(replaces: dict[str, list[str]]) -> bool:
    try:
        TopologicalSorter(replaces).prepare()
    except CycleError:
        return True
    return False


class _Succession:
    def __init__(self, documents: Sequence[Document], statuses: Mapping[str, AdrStatus]) -> None:
        self._statuses = statuses
        self._by_name: dict[str, list[Document]] = {}
        for document in documents:
            name = document.name.lower()
            for key in {name, names.unpadded(name), document.number or name}:
                self._by_name.setdefault(key, []).append(document)

    def of_own_accord(self, document: Document) -> list[str]:
        """The successors that the record itself names."""
        status, texts = self._statuses[document.key], _successor_fields(document)
        if status.value == Status.SUPERSEDED:
            texts += _after(words.STATUSES[Status.SUPERSEDED], status.written) or status.written[:1]
        found = self._resolved(texts, document)
        if status.value == Status.SUPERSEDED and not found:
            found = self._resolved(_after(words.SUCCESSOR_LABELS, _prose(document)), document)
        return found

    def successors_in_part(self, document: Document) -> list[str]:
        """Those that a record in force names as replacing a part of it."""
        status = self._statuses[document.key]
        if status.value != Status.VERIFIED:
            return []
        # Its status has a successor in it, and yet does not withdraw it.
        said = _after(words.STATUSES[Status.SUPERSEDED], status.written)
        lines = [line for line in said if _is_in_passing(plain(line))]
        lines += [line for line in _successor_fields(document) if words.is_in_part(plain(line))]
        lines += [f"{f.label} {f.values[0]}" for f in document.fields if _is_partly_by(f)]
        return self._all_named(lines, document)

    def has_left(self, document: Document) -> bool:
        """Whether it names a successor that is not among the records."""
        texts = [plain(text) for text in _successor_fields(document)]
        whole = [text for text in texts if not words.is_in_part(text)]
        numbers = {n for text in whole for n in _numbers(_until_others(text))} - {"0"}
        return bool(numbers) and not self._resolved(texts, document)

    def predecessors(self, document: Document, *, in_part: bool = False) -> list[str]:
        """A proposal replaces nothing yet."""
        if self._statuses[document.key].value in (Status.CANDIDATE, Status.REJECTED):
            return []
        claims = (text for text, is_part in _claims(document) if is_part == in_part)
        return self._all_named(list(map(_until_others, claims)), document)

    def _resolved(self, texts: Sequence[str], source: Document) -> list[str]:
        return self._all_named([t for t in texts if not words.is_in_part(plain(t))], source)

    def _all_named(self, texts: Sequence[str], source: Document) -> list[str]:
        found = (key for text in texts for key in self._named(text[:LINE_CHARS], source.path))
        return [key for key in dict.fromkeys(found) if key != source.key]

    def _named(self, text: str, source: str) -> Iterator[str]:
        """The records that a text names: by link if there is one, else by name, else by number."""
        targets = list(link_targets(text, source))
        if linked := [path for path in targets if path in self._statuses]:
            yield from linked
            return
        tokens = [*map(posixpath.basename, targets), *re.findall(r"[\w+-]+", text)]
        stems = [token.lower().partition(".")[0] for token in tokens if not token.isdigit()]
        keys = [stem for stem in stems if stem in self._by_name and re.search(r"[-_\d]", stem)]
        for key in keys or _numbers(plain(text)):
            found = self._by_name.get(key, [])
            in_log = [document for document in found if document.path == source]
            near = [d for d in found if posixpath.dirname(d.path) == posixpath.dirname(source)]
            if len(meant := in_log or near or found) == 1:
                yield meant[0].key


def _claims(document: Document) -> Iterator[tuple[str, bool]]:
    """Each text that says what the record replaces, and whether that is only a part."""
    for field in document.labelled(words.PREDECESSOR_LABELS):
        stands = any(words.says_the_rest_stands(plain(text)) for text in field.values[:5])
        for text in field.values[:5]:
            yield text, stands or _is_limited(f"{field.label} {_until_others(text)}")
    for field in document.labelled(f"{words.STATUS_LABELS}, links"):
        stands = words.says_the_rest_stands(plain(" ".join(field.values[:12])))
        for text in _after(words.PREDECESSOR_LABELS, field.values[:12]):
            if not words.names_a_successor(text):
                claim = text[len(words.before_any(words.PREDECESSOR_LABELS, text)) :]
                yield claim, stands or _is_limited(text)
    for text, following in pairwise([*_prose(document), ""]):
        if re.match(_IN_PROSE, text[:100]):
            stands = words.says_the_rest_stands(plain(f"{text} {following}"))
            yield text, stands or _is_limited(_until_others(text))
        elif re.match(_PARTLY_IN_PROSE, text[:200]) and _is_limited(text):
            yield text, True


def _is_in_passing(line: str) -> bool:
    """As in `Accepted (the sandbox is superseded by 9)` and `Superseded in part by 9`."""
    is_by_another = words.names_a_successor(line) or words.status_at_start(line)
    is_a_claim = words.mentions(words.PREDECESSOR_LABELS, line) and not words.names_a_successor(
        line
    )
    return bool(is_by_another) and not (is_a_claim or re.search(_IS_ONLY_FORESEEN, line))


def _is_partly_by(field: LabelledValue) -> bool:
    is_named = bool(field.values) and words.mentions(words.SUCCESSOR_LABELS, field.label)
    return is_named and words.is_in_part(field.label)


def _is_limited(claim: str) -> bool:
    """A linked title's own words do not count."""
    text = plain(re.sub(r"\[[^\[\]]*\]\([^()]*\)", "ADR-0", claim[:LINE_CHARS]))
    return words.is_in_part(text) or bool(re.search(_LIMITED, words.folded(text)))


def _successor_fields(document: Document) -> list[str]:
    """Among them the lines, as under MADR's `Links`, that say nothing else."""
    fields = [text for f in document.labelled(words.SUCCESSOR_LABELS) for text in f.values[:5]]
    return fields + [text for text in _prose(document) if re.match(_SUCCEEDED_IN_PROSE, text)]


def _prose(document: Document) -> list[str]:
    return [line.text for line in document.lines if not line.code]


def _until_others(text: str) -> str:
    """`Supersedes 3, and amends 5` says nothing of 5. A link's own words do not count."""
    masked = re.sub(r"\[[^\[\]]*\]", lambda link: "_" * len(link[0]), text[:LINE_CHARS])
    return text[: len(words.before_any(words.OTHER_RELATIONS, masked))]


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
    numbers = re.findall(r"(?i)adr[-_ #]*(?:[a-z]+-)?(\d+)", text) or [
        found[0]
        for found in re.finditer(r"(?<![A-Za-z0-9.-])[0-9]+(?![A-Za-z0-9-]|\.\d)", text)
        if _leads_to_a_record(text[: found.start()])
    ]
    return [number.lstrip("0") or "0" for number in numbers]


def _leads_to_a_record(before: str) -> bool:
    lead = words.folded(before[-40:]).split()
    if not lead or before.rstrip().endswith((",", "#", "№", "被", "由", "第")):
        return True
    known = f"{words.BY},{words.SUCCESSOR_LABELS},{words.PREDECESSOR_LABELS},{words.PARTLY}"
    return any(words.is_one_of(known, " ".join(lead[-size:])) for size in (1, 2))
